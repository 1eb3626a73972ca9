"""A portable file of the source facts, and the way back from it."""
