"""Many sets of items in a few integer arrays: how they are stored, found again and listed."""
