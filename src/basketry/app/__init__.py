"""The local app: from a dropped file to the explorer and the workbook, with no code.

``server`` listens, ``guard`` turns strangers away, and ``routes`` answers. A file is kept by
``uploads``, and each of the ``steps`` on it runs as one of the ``jobs``.
"""

from basketry.errors import require

for _library in "jinja2", "starlette", "uvicorn":
    require(_library, "app")

from basketry.app.server import serve, serving  # noqa: E402

__all__ = ["serve", "serving"]
