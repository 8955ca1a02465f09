"""Results as people read them. Imported only when JSON is not asked for."""
