"""What a command says on standard error."""

import sys

from basketry.wording import harmless


def say(*lines: str) -> None:
    for line in lines:
        print(harmless(line), file=sys.stderr, flush=True)
