"""Rows that are not arrivals of their own: legs, steps, outgoing calls and repeats."""
