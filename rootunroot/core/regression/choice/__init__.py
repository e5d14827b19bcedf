"""Choosing the bandwidth and the degree along x."""
