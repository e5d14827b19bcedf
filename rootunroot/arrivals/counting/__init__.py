"""Sums by day and time of day, and the time in which they were observed."""
