// `feedback_applied` are the rules that every stored pair is known to follow.
MATCH (rules:VenuerecRules)
SET rules.feedback = $text, rules.feedback_applied = CASE WHEN $applied THEN $text ELSE 'in part' END
