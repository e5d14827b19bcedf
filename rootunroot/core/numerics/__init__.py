"""Banded solves, kernels and local fits, which the smoothers share."""
