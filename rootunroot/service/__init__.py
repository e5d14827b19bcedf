"""What callers got: service level, abandonment, waits, patience and handle time."""
