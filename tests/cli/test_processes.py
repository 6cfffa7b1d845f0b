"""What only a process of its own can show: signals, pipes, hash seeds and imports."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from basketry.cli.commands import NAMES
from basketry.cli.working import FIRST_RUN

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and devices")

PROGRAM = [sys.executable, "-m", "basketry"]
#: Two million rules, which take a while to write.
LONG = ["mine", "wide.dat", "--top-items", "1500", "--quiet"]


@pytest.fixture
def wide(folder):
    (folder / "wide.dat").write_text(" ".join(map(str, range(1500))) + "\n")


def finished(*arguments, environment=(), **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run([*PROGRAM, *arguments], env=os.environ | dict(environment), **streams)


def test_help_imports_nothing_heavy():
    script = (
        "import sys; from basketry.cli import run\n"
        f"assert not any(run([*name, '--help']) for name in [[], *([n] for n in {NAMES})])\n"
        "assert not {'polars', 'numba', 'scipy', 'numpy'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True, stdout=subprocess.DEVNULL)


@pytest.mark.parametrize("form", ["table", "json"])
def test_output_ignores_row_order_hash_seed_and_threads(folder, sample, form):
    outputs = set()
    for seed in "1", "2":
        sample.sample(fraction=1, shuffle=True, seed=int(seed)).write_csv(folder / "orders.csv")
        flags = f"--top-items 40 --max-size 3 --threads {int(seed) ** 2} --format {form}".split()
        done = finished("mine", "orders.csv", *flags, environment={"PYTHONHASHSEED": seed})
        assert done.returncode == 0
        outputs.add(done.stdout)
    assert len(outputs) == 1


def test_any_label_prints_in_any_locale(folder):
    orders = "order,item\n1,café\n1,茶\n".encode()
    narrow = {"PYTHONIOENCODING": "ascii"}
    assert rb"\u8336" in finished("mine", "-", input=orders, environment=narrow).stdout
    as_csv = finished("mine", "-", "--format", "csv", input=orders, environment=narrow)
    assert "café,茶,1" in as_csv.stdout.decode()


@posix
def test_redirected_input_is_not_written_over(folder):
    with (folder / "tea.csv").open() as file:
        done = finished("mine", "-", "-o", "tea.csv", stdin=file)
    assert (done.returncode, b"is an input" in done.stderr) == (2, True)


@posix
@pytest.mark.parametrize(
    ("number", "name", "status"),
    [
        ("SIGINT", "rules.xlsx", 130),
        ("SIGINT", "rules.parquet", 130),
        ("SIGTERM", "rules.json", 143),
        ("SIGKILL", "rules.csv", -9),
    ],
)
def test_a_signal_while_writing_keeps_the_earlier_file(folder, wide, number, name, status):
    (folder / name).write_text("earlier")
    with subprocess.Popen(
        [*PROGRAM, *LONG, "--limit", "1000000", "-o", name],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not list(folder.glob(".basketry-*")):
            time.sleep(0.005)
        process.send_signal(getattr(signal, number))
        assert (process.stderr.read(), process.wait()) == (b"", status)
    assert (folder / name).read_text() == "earlier"
    assert number == "SIGKILL" or not list(folder.glob(".basketry-*"))


@posix
def test_a_closed_pipe_ends_quietly(wide):
    with subprocess.Popen(
        [*PROGRAM, *LONG, "--format", "csv"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert process.stdout.readline().startswith(b"antecedent,")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_behind_a_stream(folder):
    with Path("/dev/full").open("w") as full:
        done = finished("mine", "tea.csv", "-q", stdout=full)
        assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)
        assert b"No space left" in done.stderr
        assert finished("mine", "tea.csv", "-o", "rules.csv", stderr=full).returncode == 0


def test_only_a_first_run_says_that_it_compiles(folder):
    fresh = {"NUMBA_CACHE_DIR": str(folder / "cache")}
    runs = [finished("itemsets", "tea.csv", "--top-items", "2", environment=fresh) for _ in "12"]
    assert [run.stderr.decode().count(FIRST_RUN) for run in runs] == [1, 0]
