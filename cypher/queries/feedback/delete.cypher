// Before the nodes, since one venue's may be too many for a transaction.
MATCH (:User)-[pair:FEEDBACK|SHOWN]->(:Venue) USING SCAN pair:FEEDBACK|SHOWN
WITH pair LIMIT $most
DELETE pair
RETURN count(*) AS deleted
