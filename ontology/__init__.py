"""The vocabulary, its keys and the records that pass between stages."""
