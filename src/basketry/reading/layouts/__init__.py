"""Turn a table of each layout into batches of (basket, item) entries."""
