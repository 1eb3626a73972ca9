// Dismissals have no index, so this reads every user.
RETURN COLLECT { MATCH (:Venue {id: $venue})<-[:VISITED|FEEDBACK|SHOWN]-(user) RETURN DISTINCT user.id } AS users,
       COLLECT { MATCH (user:User) WHERE $venue IN user.dismissed RETURN user.id } AS dismissing
