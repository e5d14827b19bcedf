"""Figures of what callers got."""
