UNWIND $ids AS id
MATCH (:Venue {id: id})<-[:VISITED|FEEDBACK]-(user:User)
RETURN collect(DISTINCT user.id) AS users
