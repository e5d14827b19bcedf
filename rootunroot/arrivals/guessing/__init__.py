"""Which reading of a table is meant, and the doubts."""
