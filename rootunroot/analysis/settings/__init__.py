"""What a user can set, declared once; and those settings as a file and as a link."""
