"""Files as people really save them, turned into the checked tables of `loaders.tables`."""
