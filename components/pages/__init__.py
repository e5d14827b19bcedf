"""A folder a page, each with its `PAGE`."""
