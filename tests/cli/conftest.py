import csv
import io
import json
import shlex
from typing import NamedTuple

import pytest

from basketry import synthetic
from basketry.cli import run


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def rows(self):
        assert self.status == 0, self.err
        return list(csv.DictReader(io.StringIO(self.out)))


@pytest.fixture(scope="session")
def sample():
    return synthetic.orders()


@pytest.fixture
def folder(sample, tmp_path, monkeypatch):
    """The working folder, with the sample in orders.csv and six small orders in tea.csv."""
    sample.write_csv(tmp_path / "orders.csv")
    baskets = ["tea jam"] * 2 + ["tea oat jam"] * 2 + ["oat"] * 2
    lines = (f"{n},{item}\n" for n, basket in enumerate(baskets, 1) for item in basket.split())
    (tmp_path / "tea.csv").write_text("order,item\n" + "".join(lines))
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("COLUMNS", raising=False)
    return tmp_path


@pytest.fixture
def basketry(folder, capsys):
    """Run a command line in this process."""

    def command(line):
        status = run(shlex.split(line))
        return Outcome(status, *capsys.readouterr())

    return command
