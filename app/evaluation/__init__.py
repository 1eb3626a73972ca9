"""Offline evaluation: hide the latest visits, serve the rest from a scratch database, and compare."""
