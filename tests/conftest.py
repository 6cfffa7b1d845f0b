import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a cluster or a browser go to one process, so that it starts once."""
    for item in items:
        if (area := item.path.parent.name) in ("spark", "explorer"):
            item.add_marker(pytest.mark.xdist_group(area))


@pytest.fixture(scope="session")
def shared():
    """The folder of public data and expected results, which is not part of the project."""
    default = Path(__file__).resolve().parents[2] / "shared"
    folder = Path(os.environ.get("BASKETRY_PUBLIC_DATA", default))
    if not (folder / "data").is_dir():
        pytest.skip("the public data sets are absent; point BASKETRY_PUBLIC_DATA at them")
    return folder


@pytest.fixture(autouse=True)
def no_terminal_width(monkeypatch):
    """Tables wrap to ``COLUMNS``, which a shell or the test runner may have set."""
    monkeypatch.delenv("COLUMNS", raising=False)
