"""How many agents a load takes."""
