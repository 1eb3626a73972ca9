// The text can be large, so it is sent only to a caller who does not hold it already.
MATCH (rules:VenuerecRules)
RETURN rules.token AS token, CASE WHEN rules.token <> $held THEN rules.text END AS text
