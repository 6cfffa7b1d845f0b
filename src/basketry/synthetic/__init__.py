"""Generated data, the same for the same seed. None of it comes from a real shop."""

from basketry.synthetic.chain import supermarket
from basketry.synthetic.sample import BUNDLES, STORES, Bundle, orders

__all__ = ["BUNDLES", "STORES", "Bundle", "orders", "supermarket"]
