"""Whether lists lead to visits: conversions, and A/B experiments between strategies, options and screens."""
