"""Measures of interest, each one formula over a rule's 2x2 table."""
