"""From options and baskets to a search: which items, which threshold, and where it runs."""
