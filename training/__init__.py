"""The labels, and the scripts that fit the weights in `data/`. None of this is installed."""
