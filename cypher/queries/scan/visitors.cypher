// A row for each venue, not each visit: the driver spends more on a row than on a list's items.
UNWIND $batch.ids AS id
MATCH (:Venue {id: id})<-[visit:VISITED]-(user:User)
RETURN id, collect([user.id, visit.count, visit.last]) AS visitors
