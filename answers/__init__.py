"""What users ask of the graph."""
