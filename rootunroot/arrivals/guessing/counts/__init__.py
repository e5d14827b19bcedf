"""Whether rows are intervals, and what each of them counts."""
