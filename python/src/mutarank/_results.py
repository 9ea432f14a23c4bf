"""Reads the engine's files back, as DataFrames and reports."""

import html
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from mutarank._engine import Job
from mutarank._inputs import File
from mutarank._names import Classes, restore_ids, unescape

_NUMBERS = {"rank", "score", "expected_cost"}
_NUMBERS_OF_SLICES = {"rank", "inputs", "error_rate", "rest_error_rate", "mistakes", "number"}
_CLASSES = {"predicted", "suggested", "label"}


@dataclass(frozen=True)
class Report:
    """A page that loads nothing else. A notebook shows it."""

    html: str = field(repr=False)

    def save(self, path: File) -> None:
        Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and the notebook's apart.
        return (
            f'<iframe sandbox title="mutarank report" srcdoc="{html.escape(self.html)}"'
            ' style="width: 100%; height: 860px; border: 0"></iframe>'
        )


class Result(pd.DataFrame):
    """A DataFrame with the rest of a command's answer. What is derived from it is a plain one."""

    _metadata = ["report", "summary", "details"]  # noqa: RUF012

    report: Report | None
    """The page, which a ranking by another `method` lacks."""
    summary: str
    """What the command prints."""
    details: dict[str, Any]
    """The report's JSON, if it has one."""


def result_of(table: pd.DataFrame, job: Job) -> Result:
    result = Result(table)
    pages = [Report(page.read_text("utf-8")) for page in job.folder.glob("report/*.html")]
    result.report = pages[0] if pages else None
    result.summary = job.summary
    result.details = read_details(job)
    return result


def read_details(job: Job) -> dict[str, Any]:
    files = list(job.folder.glob("report/*.json"))
    return dict(json.loads(files[0].read_bytes())) if files else {}


def read_table(file: Path, ids: pd.Index | None, classes: Classes | None) -> pd.DataFrame:
    """Without `classes`, the answers are numbers."""
    table = pd.read_csv(file, dtype=str, keep_default_na=False)
    numbers = _NUMBERS if "id" in table else _NUMBERS_OF_SLICES
    for name in table.columns:
        cells = table[name].map(unescape)
        if name in numbers or (name in _CLASSES and classes is None):
            table[name] = pd.to_numeric(cells.mask(cells == ""))
        else:
            table[name] = classes.restore(cells) if classes and name in _CLASSES else cells
    return table.set_axis(restore_ids(table.pop("id"), ids)) if "id" in table else table
