"""Join a template, styles and scripts into one page that may load nothing else."""

import base64
import functools
import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

HERE = Path(__file__).parent
_IMPORT = re.compile(r'^import [^;]+ from "([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def assemble(template: Path, styles: Sequence[Path], allowed: str = "", **values: Any) -> str:
    """The page, with the ``scripts/main.js`` of its package. ``allowed`` widens its policy."""
    style = "\n".join(path.read_text("utf-8") for path in styles)
    script = _with_imports(template.parent.parent / "scripts" / "main.js", set())
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; "
        f"img-src data:; base-uri 'none'; form-action 'none'; {allowed}"
    )
    return (
        _templates(template.parent)
        .get_template(template.name)
        .render(values, style=Markup(style), script=Markup(script), policy=policy)
    )


@functools.cache
def _templates(folder: Path) -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([folder, HERE / "templates"]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"allow_nan": False, "separators": (",", ":")}
    return templates


def _with_imports(module: Path, seen: set[Path]) -> str:
    """A module after all that it imports. They share one scope, so their names must differ."""
    if (module := module.resolve()) in seen:
        return ""
    seen.add(module)
    source = module.read_text("utf-8")
    imported = [_with_imports(module.parent / name, seen) for name in _IMPORT.findall(source)]
    return "".join([*imported, _EXPORT.sub("", _IMPORT.sub("", source))])


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
