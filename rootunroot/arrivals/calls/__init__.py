"""The one table of calls, its filters and its receipt."""
