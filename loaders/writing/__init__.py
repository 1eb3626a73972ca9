"""Checked tables into the graph."""
