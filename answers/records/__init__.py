"""What the answers return. These modules import nothing heavy, so that a renderer can name them."""
