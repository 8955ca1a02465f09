"""Places of public texts, with our labels for them."""
