"""What the parts share: timing processes, the peers' environment, and tables."""
