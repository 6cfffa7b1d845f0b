"""The command line.

``program`` picks a command, ``frame`` parses the ``flags`` that its options dataclasses declare,
and the command's module in ``commands`` gets a ``request``, whose result goes to a
``destination``. Nothing heavy is imported until a command runs, so that help is instant.
"""

from basketry.cli.program import main, run

__all__ = ["main", "run"]
