"""The command line.

``program`` parses and dispatches, ``flags`` turns options dataclasses into flags, ``frame`` gives
every command its source and its output, and ``commands`` has one module for each command. Nothing
heavy is imported until a command runs, so that help is instant.
"""

from basketry.cli.program import main, run

__all__ = ["main", "run"]
