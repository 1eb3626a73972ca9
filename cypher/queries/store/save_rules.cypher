MATCH (rules:VenuerecRules)
SET rules.text = $text, rules.token = randomUUID()
