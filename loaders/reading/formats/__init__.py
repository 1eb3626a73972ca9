"""One module for each file format. Each gives a `TableStream` of text cells."""
