"""The graph: the connection, the schema, every query, and typed functions that run them."""
