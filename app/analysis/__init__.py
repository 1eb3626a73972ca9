"""Pictures of similarity: maps of any table, and the walk-through."""
