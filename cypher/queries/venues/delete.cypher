MATCH (venue:Venue {id: $id})
DETACH DELETE venue
RETURN count(*) AS deleted
