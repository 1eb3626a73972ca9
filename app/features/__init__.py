"""How alike the rows of a table are, by their numbers, tags and labels."""
