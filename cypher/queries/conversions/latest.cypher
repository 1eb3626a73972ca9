MATCH ()-[shown:SHOWN]->()
RETURN max(shown.times[-1]) AS time
