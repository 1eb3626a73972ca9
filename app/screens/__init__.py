"""An app's screens: lists for a place and an hour, built on the recommendations."""
