"""The examples in the docs run, and their links lead somewhere."""

import doctest
import importlib
import re
import shlex
import shutil
from pathlib import Path

import pytest

import basketry
from basketry import synthetic
from basketry.cli.program import run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
#: The tests of each command's help run the examples that this page repeats.
GENERATED = {"commands.md"}
WITH_DOCTESTS = [
    ".".join(path.relative_to(ROOT / "src").with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "src").rglob("*.py"))
    if ">>> " in path.read_text()
]


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "orders.csv"
    synthetic.orders().write_csv(path)
    return path


@pytest.mark.parametrize(
    "page", [p for p in PAGES if p.name not in GENERATED], ids=lambda p: p.name
)
def test_examples_run(page, sample, tmp_path, monkeypatch):
    shutil.copy(sample, tmp_path)
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.S | re.M):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif language == "sh":
            for line in code.replace("\\\n", " ").splitlines():
                words = shlex.split(line, comments=True)
                if words[:1] == ["basketry"] and words[1] != "app":  # The app runs until stopped.
                    assert run(words[1:]) == 0, line


@pytest.mark.parametrize("module", WITH_DOCTESTS)
def test_docstring_examples_hold(module):
    failed, attempted = doctest.testmod(importlib.import_module(module))
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_python_reference_lists_every_exported_name():
    listed = set(re.findall(r"`bk\.(\w+)", (ROOT / "docs/api.md").read_text()))
    assert listed == set(basketry.__all__)
