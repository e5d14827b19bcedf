"""Figures as plain dicts, each a function of a result."""
