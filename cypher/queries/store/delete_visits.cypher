// Visits go first, since one venue's may be too many for a transaction.
MATCH (:User)-[visit:VISITED]->(:Venue) USING SCAN visit:VISITED
WITH visit LIMIT $most
DELETE visit
RETURN count(*) AS deleted
