"""One-line answers to everyday questions, each resting on a release's record or on an entry's own words."""
