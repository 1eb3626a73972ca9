MATCH (rules:VenuerecRules)
SET rules.feedback = $text
