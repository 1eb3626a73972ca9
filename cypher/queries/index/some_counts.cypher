// For each venue, the counts of a few of its visitors.
UNWIND $batch.ids AS id
RETURN collect(COLLECT {
  MATCH (:Venue {id: id})<-[visit:VISITED]-() RETURN coalesce(visit.count, 0) LIMIT $most
}) AS counts
