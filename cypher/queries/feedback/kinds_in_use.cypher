MATCH ()-[pair:FEEDBACK|SHOWN]->()
WITH pair.kinds AS kinds, pair.values AS values
UNWIND range(0, size(kinds) - 1) AS i
RETURN kinds[i] AS kind, count(*) AS stored, min(values[i]) AS lowest, max(values[i]) AS highest
