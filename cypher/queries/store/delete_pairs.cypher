// Relationships go first, since one venue's may be too many for a transaction.
CALL () {
  MATCH (:User)-[pair:VISITED]->(:Venue) USING SCAN pair:VISITED RETURN pair
  UNION ALL
  MATCH (:User)-[pair:FEEDBACK]->(:Venue) USING SCAN pair:FEEDBACK RETURN pair
  UNION ALL
  MATCH (:User)-[pair:SHOWN]->(:Venue) USING SCAN pair:SHOWN RETURN pair
}
WITH pair LIMIT $most
DELETE pair
RETURN count(*) AS deleted
