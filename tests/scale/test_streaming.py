"""Results that are written as they are found."""

import shutil
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import basketry as bk
from basketry.cli import program
from basketry.mining import in_frames
from basketry.output import streaming
from basketry.planning import run
from tests import cases, oracle

#: Each of 12 baskets lacks one item, so there are 2^12 - 2 sets and some 500,000 rules.
DENSE = [[item for item in range(12) if item != absent] for absent in range(12)]


@pytest.fixture
def cramped(monkeypatch):
    monkeypatch.setattr(in_frames, "FRAME_ROWS", 90)
    monkeypatch.setattr(in_frames, "HELD_ROWS", 200)
    monkeypatch.setattr(streaming, "SAMPLE_ROWS", 3)


def free_space(monkeypatch, *readings):
    """The disk reports these numbers of usable bytes in turn, and then the last."""
    left = list(readings)

    def usage(_):
        return SimpleNamespace(free=streaming.SPARE_BYTES + (left.pop(0) if left[1:] else left[0]))

    monkeypatch.setattr(shutil, "disk_usage", usage)


@pytest.mark.parametrize(
    ("write", "mine", "options_of"),
    [
        (bk.write_rules, bk.mine, cases.rule_options),
        (bk.write_itemsets, bk.itemsets, cases.itemset_options),
    ],
    ids=["rules", "itemsets"],
)
def test_the_file_is_the_mined_result(write, mine, options_of, tmp_path, cramped):
    path = tmp_path / "result.parquet"
    for seed in range(120):
        data = cases.baskets(seed)
        options, baskets = options_of(seed, data), bk.read(data)
        summary, expected = write(baskets, path, **options), mine(baskets, **options)
        loaded = bk.load(path)
        assert_frame_equal(loaded.to_polars(), expected.to_polars())
        assert summary == expected.summary == loaded.summary, (seed, options)


def test_rules_that_memory_refuses_are_all_written(tmp_path, monkeypatch):
    data = [[item for item in range(9) if item != absent] for absent in range(9)]
    monkeypatch.setattr(run, "BYTES_PER_ROW", run.memory.available() // 2000)
    monkeypatch.setattr(in_frames, "HELD_ROWS", 500)
    with pytest.raises(bk.TooManyResults):
        bk.mine(data, min_count=1)
    bk.write_rules(data, tmp_path / "rules.parquet", min_count=1)
    assert oracle.rules_of(bk.load(tmp_path / "rules.parquet")) == oracle.rules(data, min_count=1)


def test_the_command_line_streams_what_memory_refuses(tmp_path, monkeypatch, capsys):
    pl.DataFrame({"items": DENSE}).write_parquet(orders := tmp_path / "orders.parquet")
    monkeypatch.setattr(run, "BYTES_PER_ROW", run.memory.available() // 3000)
    command = ["itemsets", str(orders), "--min-count", "1", "-o"]
    assert program.run([*command, str(tmp_path / "sets.csv")]) == 2
    assert ".parquet" in capsys.readouterr().err
    assert program.run([*command, str(tmp_path / "sets.parquet")]) == 0
    assert "Wrote 4,094 itemsets" in capsys.readouterr().err
    found = oracle.itemsets_of(bk.load(tmp_path / "sets.parquet"))
    assert found == oracle.itemsets(DENSE, min_count=1)


def test_a_streamed_file_serves_a_forecast(tmp_path):
    bk.write_rules(DENSE, path := tmp_path / "rules.parquet", top_items=5)
    assert bk.forecast(DENSE, top_items=6, previous=[path], exact=False).lower >= 20


def test_too_little_disk_is_refused_and_the_old_file_stays(tmp_path, monkeypatch):
    (path := tmp_path / "rules.parquet").write_text("old")
    free_space(monkeypatch, 100_000)
    with pytest.raises(bk.TooManyResults, match=r"rules\. At about \d+ bytes .* Nothing was"):
        bk.write_rules(DENSE, path, min_count=1)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_result_that_no_disk_holds_is_refused(tmp_path):
    with pytest.raises(bk.TooManyResults, match="Nothing was written"):
        bk.write_itemsets([range(200)], tmp_path / "sets.parquet", min_count=1)
    assert not list(tmp_path.iterdir())


def test_a_disk_that_fills_up_leaves_no_file(tmp_path, monkeypatch, cramped):
    free_space(monkeypatch, 10**12, 10**6, 0)
    with pytest.raises(bk.TooManyResults, match=r"nearly full after [\d,]+ of 4,094 rows"):
        bk.write_itemsets(DENSE, tmp_path / "sets.parquet", min_count=1)
    assert not list(tmp_path.iterdir())


def test_what_cannot_be_streamed_is_refused_by_name(tmp_path):
    with pytest.raises(bk.BasketryError, match=r"must end in \.parquet"):
        bk.write_rules(DENSE, tmp_path / "rules.csv")
    with pytest.raises(bk.BasketryError, match="algorithm='apriori'"):
        bk.write_rules(DENSE, tmp_path / "rules.parquet", algorithm="apriori")
    pl.DataFrame({"items": DENSE}).write_parquet(orders := tmp_path / "orders.parquet")
    with pytest.raises(bk.BasketryError, match="is an input"):
        bk.write_rules(orders, orders)
    assert len(bk.read(orders)) == 12


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "killed"])
def test_an_interrupted_run_leaves_nothing_that_looks_whole(how, tmp_path):
    script = """
import signal
import basketry as bk
signal.signal(signal.SIGINT, signal.default_int_handler)
bk.write_rules([set(range(16)) - {n} for n in range(16)], "rules.parquet", min_count=1)
"""
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not any(f.stat().st_size for f in tmp_path.iterdir()):
            time.sleep(0.01)
        process.send_signal(how)
        errors = process.communicate()[1]
    assert process.returncode == -how, errors
    left = list(tmp_path.iterdir())
    assert [file.suffix for file in left] == ([".tmp"] if how == signal.SIGKILL else [])
    for file in left:
        with pytest.raises(bk.BasketryError, match="cut short"):
            bk.load(file)
