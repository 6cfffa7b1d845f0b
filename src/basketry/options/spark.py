"""Where a command's search runs."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class SparkOptions:
    spark: str | None = field(default=None, metadata={"metavar": "MASTER"})
    """Read and search on a Spark cluster: local[4], spark://HOST:7077, yarn or sc://HOST."""
