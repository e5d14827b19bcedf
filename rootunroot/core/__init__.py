"""Arrays in, frozen results out. Nothing here knows about files, labels or plots."""
