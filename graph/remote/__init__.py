"""A graph in someone else's triple store: publishing to it, and querying it."""
