"""Where a command's result goes: a file, or standard output in one of three formats."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from basketry.cli import messages
from basketry.errors import BasketryError
from basketry.options.mining import RunOptions
from basketry.options.output import OutputOptions
from basketry.output import files
from basketry.output.wording import amount, headline
from basketry.output.writing import checked_target, write

if TYPE_CHECKING:
    from basketry.results.base import Result


class Destination:
    """A bad destination is refused here, before any work is done."""

    def __init__(self, options: OutputOptions) -> None:
        self.options = options
        self.path = None if options.output in (None, "-") else checked_target(options.output)
        if self.path and options.format not in (None, self.path.suffix.lower()[1:]):
            raise BasketryError(
                f"--format {options.format} is for standard output, and a file's extension sets "
                f"its format. Leave out either --format or -o."
            )

    @property
    def is_table(self) -> bool:
        return self.path is None and self.options.format in (None, "table")

    def protect(self, *inputs: str | Path) -> None:
        """Refuse to go on if the result would replace one of these files."""
        if self.path:
            files.refuse_inputs(self.path, inputs)

    def say(self, *lines: str) -> None:
        if not self.options.quiet:
            messages.say(*lines)

    @contextmanager
    def working(self, how: RunOptions) -> Iterator[None]:
        """Run with one progress bar, and explain the pause of a first run even without a bar."""
        from basketry.runtime.parallel import running

        with ExitStack() as stack:
            stack.enter_context(running(how.threads, False if self.options.quiet else how.progress))
            yield

    def emit(self, result: "Result") -> None:
        self.say(*headline(result.noun, len(result), result.summary))
        if self.path:
            write(result, self.path)
            self.say(f"Wrote {amount(len(result), result.noun)} to {self.options.output}.")
        else:
            self._print(result)
        if hint := result.summary.get("hint"):
            self.say(hint)

    def _print(self, result: "Result") -> None:
        from basketry.output import terminal, text

        with standard_output():
            if self.is_table:
                sys.stdout.write(terminal.table(result, self.options.rows))
            elif self.options.format == "csv":
                text.write_csv(result, sys.stdout.buffer)
            else:
                text.write_json(result, sys.stdout.buffer)


@contextmanager
def standard_output() -> Iterator[None]:
    """Printing can fail like any other writing, such as on a full disk."""
    with files.explained("Standard output"):
        yield
        sys.stdout.flush()
