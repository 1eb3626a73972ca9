"""The explorer: pages that use only the public API, and the Python that serves or saves them."""
