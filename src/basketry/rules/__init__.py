"""Split frequent sets into rules."""
