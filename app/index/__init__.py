"""The graph in memory: what every list is computed from, kept current by the change feed."""
