"""A/B experiments: who gets which strategy, and which of them leads to more visits."""
