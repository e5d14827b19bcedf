"""Which columns say what became of the calls, and how long they waited and took."""
