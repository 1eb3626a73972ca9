"""Records, errors and rules that need no database and print nothing."""
