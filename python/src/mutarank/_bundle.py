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

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    def save(self, path: File) -> None:
        """Copies the file, for `mutarank run` or another day."""
        shutil.copyfile(self.path, path)

    def _read(self, part: str, field: str) -> object:
        try:
            with ZipFile(self.path) as parts:
                return json.loads(parts.read(part))[field]
        except (OSError, BadZipFile, KeyError, ValueError):
            return None  # If the file is at fault, the engine says how.
