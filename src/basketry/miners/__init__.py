"""Find the frequent sets of the watched items. ``search`` is the one way in."""
