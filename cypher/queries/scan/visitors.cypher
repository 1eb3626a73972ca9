// A row for each venue, not each visit: the driver spends more on a row than on a list's items.
UNWIND $batch.ids AS id
MATCH (:Venue {id: id})<-[visit:VISITED]-(user:User)
WITH id, [user.id, visit.count, visit.last] AS row
WHERE row[0] IS NOT NULL AND row[1] IS NOT NULL  // or else it was deleted as we read it
RETURN id, collect(row) AS visitors
