"""What the times of check-ins say of the next one, with nothing trained."""
