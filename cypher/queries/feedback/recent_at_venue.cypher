MATCH (:Venue {id: $id})<-[pair:FEEDBACK|SHOWN]-(user:User) WHERE last(pair.times) > $since
RETURN user.id AS user, properties(pair) AS properties
