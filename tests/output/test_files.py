import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

import basketry as bk
from basketry.output import slices

resource = pytest.importorskip("resource", reason="these tests need POSIX limits and permissions")

EXTENSIONS = ["csv", "json", "parquet", "xlsx", "html"]


@contextmanager
def room_for(size):
    """A limit on the size of files fails a write just as a full disk does."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def without_privileges():
    if os.getuid():
        yield
        return
    os.setresuid(65534, 65534, 0)
    try:
        yield
    finally:
        os.setresuid(0, 0, 0)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("share", [0, 0.5, 0.999])
def test_a_full_disk_loses_nothing(tmp_path, extension, share):
    many = bk.mine([range(40), range(20)], top_items=40)
    many.write(path := tmp_path / f"rules.{extension}")
    before = contents(tmp_path)
    size = int(path.stat().st_size * share)
    with pytest.raises(bk.BasketryError, match="could not be written"), room_for(size):
        many.write(path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("extension", EXTENSIONS[:4])
def test_ctrl_c_while_writing_loses_nothing(rules, tmp_path, small_slices, monkeypatch, extension):
    def interrupted(*arguments):
        yield next(rendered(*arguments))
        raise KeyboardInterrupt

    rendered = slices.rendered
    monkeypatch.setattr(slices, "rendered", interrupted)
    (path := tmp_path / f"rules.{extension}").write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        rules.write(path)
    assert contents(tmp_path) == {path.name: b"earlier"}


def test_what_may_not_be_written_is_refused(rules):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rules.write(folder / "kept.csv")
        (folder / "kept.csv").chmod(0o444)
        before = contents(folder)
        for mode, file, message in (
            (0o555, "new", "may not be written"),
            (0o777, "kept", "read-only"),
        ):
            folder.chmod(mode)
            with pytest.raises(bk.BasketryError, match=message), without_privileges():
                rules.head(1).write(folder / f"{file}.csv")
        assert contents(folder) == before


def test_no_name_for_the_input_writes_over_it(tmp_path):
    (orders := tmp_path / "orders.csv").write_text("order,item\n1,tea\n1,jam\n")
    (tmp_path / "soft.csv").symlink_to(orders)
    (tmp_path / "hard.csv").hardlink_to(orders)
    rules = bk.mine(orders, top_items=2).sort("lift")
    for name in "orders.csv", "soft.csv", "hard.csv", f"../{tmp_path.name}/orders.csv":
        with pytest.raises(bk.BasketryError, match="is an input"):
            rules.write(tmp_path / name)
    assert orders.read_text() == "order,item\n1,tea\n1,jam\n"


def test_a_replaced_file_keeps_its_permissions_and_its_links(rules, tmp_path):
    (private := tmp_path / "private.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(private)
    rules.write(link)
    assert link.is_symlink()
    assert private.read_text().startswith("antecedent,")
    assert private.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("rules.txt", "names no format"),
        ("rules", "names no format"),
        ("absent/rules.csv", "no folder"),
        (".", "is a folder"),
        ("x" * 300 + ".csv", "too long"),
    ],
)
def test_a_bad_name_is_refused(rules, tmp_path, name, message):
    with pytest.raises(bk.BasketryError, match=message):
        rules.write(tmp_path / name)
    assert contents(tmp_path) == {}
