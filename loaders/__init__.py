"""Files in, checked tables out, then written through `cypher`."""
