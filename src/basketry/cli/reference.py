"""The page docs/commands.md. Run ``python -m basketry.cli.reference > docs/commands.md``."""

import sys
import textwrap
from collections.abc import Iterator

from basketry.cli.commands import NAMES
from basketry.cli.flags import Flag, flags_of
from basketry.cli.frame import ANY_LIMIT, SHARED, Command
from basketry.cli.program import named

_INTRODUCTION = """\
# Commands

<!-- Generated from the commands by: python -m basketry.cli.reference > docs/commands.md -->

`basketry COMMAND FILE... [OPTIONS]`. Results go to standard output, and everything else to standard
error. [Output](output.md) describes the formats and the exit statuses. The examples run on the
generated sample, which `python -m basketry.synthetic orders.csv` writes.
"""


def page() -> str:
    commands = {name: named(name) for name in NAMES}
    lines = [_INTRODUCTION, "| command | job |", "| --- | --- |"]
    for name, command in commands.items():
        lines.append(f"| [`{name}`](#{name}) | {command.description.splitlines()[0]} |")
    described = {each: "mine" for own in commands["mine"].flags.values() for each in own}
    for name, command in commands.items():
        lines += ["", f"## {name}", "", *_section(name, command, described)]
    for kind, title in SHARED.items():
        lines += ["", f"## {title} options", "", *_table([_row(each) for each in flags_of(kind)])]
    return "\n".join(lines) + "\n"


def examples(command: Command) -> list[str]:
    return textwrap.dedent(command.description.partition("Examples:\n")[2]).splitlines()


def _section(name: str, command: Command, described: dict[Flag, str]) -> Iterator[str]:
    """A flag is described under ``mine``, or else under the first command that has it."""
    yield command.description.partition("Examples:\n")[0].strip()
    if lines := examples(command):
        yield from ("", "```sh", *lines, "```")
    groups = dict(command.groups())
    rows = [("`FILE`", command.source)]
    earlier: dict[str, list[str]] = {}
    for each in groups.pop("Options", ()):
        if (home := described.setdefault(each, name)) == name:
            rows.append(_row(each))
        else:
            earlier.setdefault(home, []).append(f"`{each.names[0]}`")
    rows += [(", ".join(names), f"As in [`{home}`](#{home}).") for home, names in earlier.items()]
    rows += [(f"`{ANY_LIMIT[0]}`", ANY_LIMIT[1])] * command.limits
    yield from ("", *_table(rows), "")
    links = (f"[{title.lower()}](#{title.lower()}-options)" for title in groups)
    yield f"It also takes the options for {', '.join(links)}."
    flags = (each for own in groups.values() for each in own)
    if renamed := [f"`{each.names[0]}`" for each in flags if each.names[0].endswith("-column")]:
        yield f"Here the reading options that share a name with its own are {', '.join(renamed)}."


def _row(flag: Flag) -> tuple[str, str]:
    spellings = [f"{name} {flag.metavar}" if flag.metavar else name for name in flag.names]
    return ", ".join(f"`{each}`" for each in (*spellings, flag.off) if each), flag.help


def _table(rows: list[tuple[str, str]]) -> list[str]:
    cells = ([cell.replace("|", "\\|") for cell in row] for row in rows)
    return ["| option | meaning |", "| --- | --- |", *(f"| {a} | {b} |" for a, b in cells)]


if __name__ == "__main__":
    sys.stdout.write(page())
