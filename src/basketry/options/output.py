"""Where a command's result goes, and in what form."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from basketry.errors import BasketryError
from basketry.options.checks import one_of, whole_number

Format = Literal["table", "csv", "json"]


@dataclass(frozen=True, kw_only=True)
class OutputOptions:
    format: Format | None = None
    """The form of standard output. Only a table, the default, is ever shortened."""
    output: str | None = field(default=None, metadata={"aliases": ["-o"], "metavar": "FILE"})
    """Write the whole result to a .csv, .json, .parquet, .xlsx or .html file instead."""
    rows: int = 20
    """The rows that a table shows."""
    quiet: bool = field(default=False, metadata={"aliases": ["-q"]})
    """Print nothing but errors on standard error."""

    def __post_init__(self) -> None:
        if (wanted := str(self.format)) in ("parquet", "xlsx", "excel", "html"):
            raise BasketryError(
                f"{wanted} is a format for files. Use -o FILE.{wanted.replace('excel', 'xlsx')}."
            )
        one_of("format", self.format or "table", get_args(Format))
        object.__setattr__(self, "rows", whole_number("rows", self.rows))
