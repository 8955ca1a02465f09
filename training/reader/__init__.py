"""Fits and scores the reader in `ingest/extraction/reader/`."""
