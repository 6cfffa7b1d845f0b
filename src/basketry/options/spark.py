"""Where a command's search runs."""

import re
from dataclasses import dataclass, field

from basketry.errors import BasketryError, option

_MASTER = r"yarn|local(\[(\*|[1-9]\d*)(, *\d+)?\])?|local-cluster\[[\d, ]+\]|(spark|k8s|sc)://\S+"


@dataclass(frozen=True, kw_only=True)
class SparkOptions:
    spark: str | None = field(default=None, metadata={"metavar": "MASTER"})
    """Read and search on a Spark cluster: local[4], spark://HOST:7077, yarn or sc://HOST."""

    def __post_init__(self) -> None:
        # Java would answer with a stack trace.
        if self.spark is not None and not re.fullmatch(_MASTER, self.spark):
            raise BasketryError(
                f"{option('spark', self.spark)} names no cluster. Give local[4], "
                "spark://HOST:7077, k8s://ADDRESS, yarn, or sc://HOST for Spark Connect."
            )
