"""From bytes to the rows and names of delimited text."""
