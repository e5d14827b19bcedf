"""From files to tables, from tables to arrivals, and from arrivals to counts."""
