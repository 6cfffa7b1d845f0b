"""Decide which values are the same item or basket, and read numbers and dates as people write."""
