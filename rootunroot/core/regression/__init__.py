"""Einbeck's design-weighted local polynomials, for any y on x."""
