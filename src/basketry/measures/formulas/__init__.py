"""Each measure as one formula, with what the docs say of it."""
