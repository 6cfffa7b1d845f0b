from pathlib import Path

import pytest

from basketry.cli import reference
from basketry.cli.commands import NAMES
from basketry.cli.program import named


def test_the_page_is_current():
    page = Path(__file__).parents[2] / "docs/commands.md"
    assert page.read_text(encoding="utf-8") == reference.page(), (
        "Run: python -m basketry.cli.reference > docs/commands.md"
    )


@pytest.mark.parametrize("name", NAMES)
def test_help_explains_every_flag(basketry, name):
    page = basketry(f"{name} --help").out
    assert page == basketry(f"help {name}").out
    assert f"\n  {name} " in basketry("").out
    for _, flags in named(name).groups():
        for flag in flags:
            assert flag.help.strip()[:1].isalpha(), flag.names
            assert flag.names[0] in page
