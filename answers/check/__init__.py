"""From a lock file to a verdict on each package that moved."""
