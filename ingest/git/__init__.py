"""A git repository becomes sources: one for each commit, and one for the repository itself."""
