"""How many results a setting gives, found by the same miners, counting instead of listing."""
