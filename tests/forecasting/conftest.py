import pytest

from basketry.miners import search
from basketry.runtime import memory


@pytest.fixture
def tiny_pieces(monkeypatch):
    """Small inputs take the paths of large ones: many pieces, and tasks that are cut short."""
    monkeypatch.setattr(search, "PIECE_NODES", 3)


@pytest.fixture
def free_memory(monkeypatch):
    """Sets the bytes that mining finds free."""
    return lambda size: monkeypatch.setattr(memory, "available", lambda: size)
