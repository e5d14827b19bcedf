"""What a column holds, and the SQL that parses it."""
