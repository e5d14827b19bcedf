"""Simulated data and the talks' experiments, as numbers."""
