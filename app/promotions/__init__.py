"""Boosts and pins in the feed. Users know them as rules, a word that the code uses for other things."""
