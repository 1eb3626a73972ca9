MATCH (venue:Venue)
UNWIND [key IN keys(venue) WHERE key STARTS WITH $prefix] AS key
RETURN key, collect(DISTINCT split(split(valueType(venue[key]), ' ')[0], '<')[0]) AS types ORDER BY key
