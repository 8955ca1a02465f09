"""The workspace: a folder of immutable generations, built by one writer at a time."""
