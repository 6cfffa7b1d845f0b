"""Baskets that stay on a Spark cluster, whose executors run the same kernels.

``reading`` and ``files`` have the executors turn rows into ``blocks``, and ``assembly`` adds their
``tallies`` up to a ``catalogue`` of items. A ``searcher`` deals the roots of a search into
``groups``, ``routing`` sends each group the baskets that it needs, and ``rounds`` fetch the sets.
``frames`` keeps a result on the cluster. Data moves only by the DataFrame API.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from basketry.errors import require

require("pyspark", "spark")
require("pyarrow", "spark")

if TYPE_CHECKING:
    from basketry.spark.baskets import SparkBaskets
    from basketry.spark.frames import itemsets_frame, rules_frame

# Loaded on first use, so that an executor imports only what its task needs.
_HOMES = {"SparkBaskets": "baskets", "itemsets_frame": "frames", "rules_frame": "frames"}

__all__ = ["SparkBaskets", "itemsets_frame", "rules_frame"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'basketry.spark' has no attribute {name!r}")
    return getattr(import_module(f"basketry.spark.{_HOMES[name]}"), name)
