"""Fitting the classifier that tells which fact a question asks for."""
