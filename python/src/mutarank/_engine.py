"""Runs one command of the Java engine, on files in a folder of its own."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from mutarank._errors import BadInputError, MutarankError, MutarankWarning, UnavailableError

ERRORS_BY_EXIT_CODE = {2: BadInputError, 3: UnavailableError}

Option = str | float | os.PathLike[str] | Iterable[Any] | None
"""A flag's value: True for a switch, a list for several, and a dict for NAME=VALUE pairs."""


class Job:
    """Use it in a `with` block, whose end removes the folder."""

    def __init__(self, command: str, quiet: bool, keywords: Mapping[str, str] | None = None):
        """`keywords` names the arguments that stand for a flag of another name."""
        self._command = command
        self._quiet = quiet
        self._keywords = keywords or {}
        self.folder = Path(tempfile.mkdtemp(prefix="mutarank-"))
        self.summary = ""

    def __enter__(self) -> "Job":
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self.folder)

    def run(self, options: Mapping[str, Option], **own: Option) -> None:
        """Shows the engine's progress, and turns its warnings and errors into Python's."""
        for name in options:
            if name in own and name not in ("column", "label_column"):
                raise BadInputError(f"this function sets `{name}` itself; leave it out")
        words = [word for item in {**options, **own}.items() for word in _flags(*item)]
        with tempfile.TemporaryFile("w+", encoding="utf-8") as printed:
            with subprocess.Popen(
                [*_launcher(), self._command, *words],
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
            ) as engine:
                try:
                    said = list(self._relay(engine.stderr or ()))
                except BaseException:
                    engine.terminate()
                    raise
            printed.seek(0)
            self.summary = "\n".join(self._in_python_terms(printed))
        for line in said:
            if line.startswith("warning: "):
                warnings.warn(line.removeprefix("warning: "), MutarankWarning, stacklevel=3)
        if engine.returncode != 0:
            raise _error(engine.returncode, said)

    def _relay(self, lines: Iterable[str]) -> Iterator[str]:
        for line in self._in_python_terms(lines):
            if not self._quiet and not line.startswith(("warning: ", "error: ", "    ")):
                print(line, file=sys.stderr, flush=True)
            yield line

    def _in_python_terms(self, lines: Iterable[str]) -> Iterator[str]:
        """Our files take the names of their arguments, and flags those of their keywords."""
        own_file = re.compile(re.escape(f"{self.folder}{os.sep}") + r"(\w+)(\.csv|\.npy)?")
        for line in lines:
            if not (line.startswith("Wrote ") and own_file.search(line)):
                named = own_file.sub(r"\1", line.rstrip()).replace("'train:", "'")
                yield re.sub(r"(?<![\w-])--(?!help)([a-z][a-z-]+)", self._keyword, named)

    def _keyword(self, flag: re.Match[str]) -> str:
        name = flag[1].replace("-", "_")
        return f"`{self._keywords.get(name, name)}`"


def own_launcher() -> list[str] | None:
    """That of the wheel, or else of the checkout that holds this source."""
    here = Path(__file__).resolve().parent
    if (here / "engine/bin/mutarank").exists():
        return ["bash", str(here / "engine/bin/mutarank")]
    checkout = here.parent.parent.parent
    return [str(checkout / "mutarank")] if (checkout / "release/start").exists() else None


def _launcher() -> list[str]:
    found = own_launcher() or [shutil.which("mutarank") or ""]
    if not found[0]:
        raise MutarankError(
            "this copy of the package has no jars; install a wheel, or put mutarank on the PATH"
        )
    return found


def _flags(name: str, value: Option) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if value is None or isinstance(value, bool):
        return [flag] if value else []
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [f"{flag}={value}"]
    if isinstance(value, Mapping):
        pairs = [f"{key}={one}" for key, one in value.items()]
        return [f"{flag}={pair}" for pair in ([",".join(pairs)] if name == "costs" else pairs)]
    items = [str(one) for one in value]
    for item in items:
        if "," in item:
            raise BadInputError(f"{name} has {item!r}, but a comma parts its names; rename that")
    return [f"{flag}={item}" for item in items]


def _error(code: int, said: list[str]) -> MutarankError:
    _, found, message = "\n".join(["", *said]).partition("\nerror: ")
    if not found:
        message = "\n".join([f"the engine ended with the code {code}", *said[-5:]])
    message = re.sub(r"Unknown options?: '(`\w+`).*", r"there is no argument \1", message)
    return ERRORS_BY_EXIT_CODE.get(code, MutarankError)(message)
