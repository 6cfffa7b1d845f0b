"""From baskets to decisions: the shortlist, bundles, comparisons and the backtest.

The first three start from ``links``: the pairs that chance and basket size do not explain.
"""
