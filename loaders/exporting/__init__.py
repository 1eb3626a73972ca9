"""Data out, as tables for other programs."""
