"""Answering the browser: its actions, its uploads, and requests that fail or are refused."""
