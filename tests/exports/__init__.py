"""Simulated calls, exported in many ways, each with its right answer."""
