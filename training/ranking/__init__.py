"""Fits the weights by which `ask` ranks and declines, and by which `trace` chooses its steps."""
