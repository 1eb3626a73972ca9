// Visits go first, since one venue's may be too many for a transaction.
MATCH (:User)-[visit:VISITED]->(:Venue)
CALL (visit) { DELETE visit } IN TRANSACTIONS OF 10000 ROWS
