"""A knowledge graph of software change."""
