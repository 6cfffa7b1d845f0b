"""What a command says on standard error."""

import sys
from contextlib import suppress

from basketry.wording import harmless


def say(*lines: str) -> None:
    """Nobody may be listening, and that must not cost the result."""
    if sys.stderr is not None:
        with suppress(OSError):
            for line in lines:
                sys.stderr.write(f"{harmless(line)}\n")  # In one piece, as threads talk too.
