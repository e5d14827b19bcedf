"""The parts of the model: what is open, the volumes, the shapes and the holidays."""
