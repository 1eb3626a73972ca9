"""Recommendations: strategies rank candidates, and one shared step filters, fills and explains."""
