"""Shifts that cover a need with the fewest paid hours."""
