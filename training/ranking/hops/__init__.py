"""Questions that describe one change and ask for another, and the weights that answer them."""
