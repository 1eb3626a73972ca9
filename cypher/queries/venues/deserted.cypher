// Those at which nobody has a check-in or any feedback.
UNWIND $batch.ids AS id
MATCH (venue:Venue {id: id}) WHERE NOT EXISTS { (venue)<-[:VISITED|FEEDBACK|SHOWN]-() }
RETURN collect(id) AS ids
