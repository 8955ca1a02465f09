"""`suspects`: the changes that probably introduced what a fix repairs."""
