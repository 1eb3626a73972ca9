MATCH (rules:VenuerecRules)
RETURN rules.feedback AS text
