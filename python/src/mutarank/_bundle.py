"""A prepared model."""

import json
import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from mutarank._inputs import File
from mutarank._names import Classes


@dataclass(frozen=True)
class Bundle:
    """The file that `prepare` wrote, with the Python model that the file cannot hold."""

    path: Path
    model: Any = field(default=None, repr=False)
    _classes: Classes = field(default_factory=Classes, repr=False)
    _label_column: str = field(default="label", repr=False)
    _gives_numbers: bool = field(default=False, repr=False)

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    def save(self, path: File) -> None:
        """Copies the file, for `mutarank run` or another day."""
        shutil.copyfile(self.path, path)

    def _takes_embeddings(self) -> bool:
        try:
            with ZipFile(self.path) as parts:
                return bool(json.loads(parts.read("bundle.json"))["kind"] == "embedding")
        except (OSError, BadZipFile, KeyError, ValueError):
            return False  # The engine says what is wrong with the file.
