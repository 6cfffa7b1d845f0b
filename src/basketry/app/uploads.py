"""The app's copies of files, and what is made from them. Requests name them by key, never path."""

import re
import secrets
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from basketry.baskets import Baskets
from basketry.errors import BasketryError

_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|]')
_NAME_BYTES = 200


@dataclass
class Upload:
    key: str
    #: The copy keeps the file's name, which tells its format and appears in messages.
    path: Path
    #: The latest reading, so that moving on a step does not read the file again.
    baskets: Baskets | None = None
    #: The explorers and workbooks, by key.
    made: dict[str, Path] = field(default_factory=dict)


class Uploads:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._by_key: dict[str, Upload] = {}

    def add(self, name: str) -> Upload:
        """A place for a file, in a folder of its own."""
        ending = _NOT_IN_A_NAME.sub("_", name).encode()[-_NAME_BYTES:].decode(errors="ignore")
        key = new_key()
        (self._folder / key).mkdir()
        self._by_key[key] = Upload(key, self._folder / key / (ending.strip(". ") or "orders"))
        return self._by_key[key]

    def __getitem__(self, key: str) -> Upload:
        if key not in self._by_key:
            raise BasketryError("The app no longer has this file. Choose it again.")
        return self._by_key[key]

    def remove(self, key: str) -> None:
        if upload := self._by_key.pop(key, None):
            shutil.rmtree(upload.path.parent, ignore_errors=True)


def new_key() -> str:
    """Other users of this computer can reach the port, so a key cannot be guessed."""
    return secrets.token_hex(16)
