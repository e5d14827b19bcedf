"""Real calls, run through a roster."""
