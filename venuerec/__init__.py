"""Venue recommendations from check-ins, answered live from Neo4j."""
