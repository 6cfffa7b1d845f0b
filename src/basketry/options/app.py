"""The options of the local app."""

from dataclasses import dataclass, field

from basketry.errors import BasketryError, option
from basketry.options.checks import whole_number
from basketry.options.mining import RunOptions

_LAST_PORT = 65535


@dataclass(frozen=True, kw_only=True)
class AppOptions(RunOptions):
    """Where the app listens, and what it accepts."""

    port: int | None = None
    """The port to listen on, on this computer only. Default: any that is free."""
    browser: bool = True
    """Open the page in the default browser."""
    upload_limit: int = field(default=2000, metadata={"metavar": "MB"})
    """The largest file that the page accepts, in megabytes."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check(whole_number, "port", "upload_limit")
        if self.port and self.port > _LAST_PORT:
            raise BasketryError(f"{option('port')} must be at most {_LAST_PORT}, not {self.port}.")
