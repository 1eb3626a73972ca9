"""An invented city to try the product on, at any size."""
