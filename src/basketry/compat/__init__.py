"""mlxtend's functions on basketry's engine: a script moves over by changing its imports."""

from basketry.compat.association import association_rules
from basketry.compat.encoder import TransactionEncoder
from basketry.compat.frequent import apriori, fpgrowth, fpmax, hmine

__all__ = ["TransactionEncoder", "apriori", "association_rules", "fpgrowth", "fpmax", "hmine"]
