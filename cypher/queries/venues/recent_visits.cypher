MATCH (:Venue {id: $id})<-[visit:VISITED]-(user:User) WHERE visit.last > $since
RETURN user.id AS user, properties(visit) AS properties
