"""Uploads on disk, and the data sets that a browser makes of them."""
