"""Sources become passages, and passages become claims."""
