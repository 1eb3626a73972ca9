"""The product: command line, settings, local Neo4j, API, strategies and pages."""
