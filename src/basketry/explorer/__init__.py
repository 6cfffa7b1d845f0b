"""A result as one HTML file, which works offline.

``report`` gathers what the page holds from ``ranks``, ``columns``, ``findings`` and ``wording``.
``page`` joins it with ``templates``, ``styles`` and ``scripts``, which only filter and draw.
"""

from basketry.errors import require

require("jinja2", "charts")

from basketry.explorer.report import render  # noqa: E402

__all__ = ["render"]
