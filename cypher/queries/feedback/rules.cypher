MATCH (rules:VenuerecRules)
RETURN rules.feedback AS text, coalesce(rules.feedback, '') = coalesce(rules.feedback_applied, '') AS applied
