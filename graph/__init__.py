"""Claims resolved into one graph, and the ways to query it."""
