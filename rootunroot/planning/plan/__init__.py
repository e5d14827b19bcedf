"""From calls to agents and shifts, and the check of that plan."""
