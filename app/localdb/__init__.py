"""A real Neo4j with no set-up: fetched on first use, and run as a separate process on loopback."""
