"""Each thread's working arrays. A kernel cannot allocate, so it asks for larger ones."""

import threading
from collections.abc import Callable
from typing import Any

from basketry.miners.index import Index
from basketry.miners.neighbours import NO_ROOM, new_stack

#: About the depth of search that the first arrays allow.
FIRST_ROOM = 16


class Workspace:
    """``new_state(index, room)`` makes the arrays that are particular to a miner."""

    def __init__(self, index: Index, new_state: Callable[[Index, int], Any]) -> None:
        self._index, self._new_state, self._local = index, new_state, threading.local()

    def run(self, kernel: Callable[..., int], *arguments: Any) -> int:
        """``kernel(state, index, stack, *arguments)``, with as much room as it needs."""
        local = self._local
        if not hasattr(local, "room"):
            self._make_room(FIRST_ROOM)
        while (result := kernel(local.state, self._index, local.stack, *arguments)) == NO_ROOM:
            self._make_room(4 * local.room)
        return result

    def _make_room(self, room: int) -> None:
        local = self._local
        local.room, local.state = room, self._new_state(self._index, room)
        local.stack = new_stack(len(self._index.item_counts), room)
