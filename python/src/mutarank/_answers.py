"""Writes what is said about inputs: their labels, and a model's predictions."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mutarank._alignment import align
from mutarank._errors import BadInputError
from mutarank._inputs import File, Inputs, as_array, counts_rows, write_table
from mutarank._models import predictions_of
from mutarank._names import Classes, spell_ids

_LONE_COLUMNS = ("predicted", "score", "logit")

Answers = pd.DataFrame | ArrayLike | Mapping[Any, Any] | File
"""Labels or predictions: by index or key, in the order of the inputs, or as a file."""


def is_file(given: object) -> bool:
    return isinstance(given, str | os.PathLike)


class AnswerFiles:
    """Writes them into a folder, and remembers the classes that they show."""

    def __init__(self, folder: Path, known: Classes | None = None, task: object = None):
        self._folder = folder
        self._task = task
        self.classes = Classes(known)

    def aligned_labels(
        self, given: Answers, inputs: Inputs | None, argument: str
    ) -> "pd.Series[Any]":
        """By id, and without gaps."""
        table = align(given, inputs, argument, tags=self._task == "multi-label")
        if self._task == "multi-label" and "label" not in table.columns and table.shape[1] > 1:
            return self._tag_lists(table, argument)
        if "label" not in table.columns and table.shape[1] != 1:
            raise BadInputError(
                f"{argument} has {table.shape[1]} columns, and none is 'label';"
                " give one class, number or list of tags for each input"
            )
        return (table["label"] if "label" in table.columns else table.iloc[:, 0]).dropna()

    def labels(self, given: Answers | None, inputs: Inputs | None, argument: str) -> Path | None:
        if given is None:
            return None
        if isinstance(given, str | os.PathLike):
            if inputs and inputs.prefix:
                raise BadInputError(
                    f"{argument} is a file, and train and new share ids; give each its own"
                )
            return Path(given)
        labels = self.aligned_labels(given, inputs, argument)
        self.learn(labels)
        ids = (inputs.spelled_ids if inputs else spell_ids)(labels.index, argument)
        return write_table(labels.set_axis(ids).to_frame("label"), self._folder / argument)

    def predictions(self, given: Answers, inputs: Inputs | None, argument: str) -> Path:
        if isinstance(given, str | os.PathLike):
            return Path(given)
        table = align(given, inputs, argument, tags=self._task == "multi-label")
        if not isinstance(given, pd.DataFrame) and table.shape[1] == 1:
            table = table.set_axis([self._name_for(table.iloc[:, 0])], axis=1)
        elif not isinstance(given, pd.DataFrame) and table.shape[1] == len(self.classes.order):
            table = table.set_axis(self.classes.order, axis=1)
        self.learn(table.get("predicted", table.columns.to_series()))
        ids = spell_ids(table.index, argument)
        return write_table(table.set_axis(ids), self._folder / argument)

    def of_model(self, model: Any, all_inputs: list[Inputs], label: str, argument: str) -> Path:
        tags = self.classes.order if self._task == "multi-label" else None
        if tags is None and hasattr(model, "classes_"):
            self.classes.order = list(model.classes_)
            self.learn(pd.Series(self.classes.order, dtype=object))
        parts = [predictions_of(model, inputs, label, tags) for inputs in all_inputs]
        if len({"predicted" in part for part in parts}) > 1:
            parts = [one.assign(predicted=one.get("predicted", _likeliest(one))) for one in parts]
        return write_table(pd.concat(parts), self._folder / argument)

    def _tag_lists(self, marks: pd.DataFrame, argument: str) -> "pd.Series[Any]":
        """Columns that only count are the tags in their order. A row of gaps is no label."""
        marks = marks.dropna(how="all")
        order = self.classes.order = self.classes.order or list(marks.columns)
        names = order if counts_rows(marks.columns) else list(marks.columns)
        if len(names) != marks.shape[1] or not marks.isin([0, 1]).all(axis=None):
            raise BadInputError(
                f"{argument} needs a column of zeros and ones for each tag, or lists of tags"
            )
        tags = np.array([str(name) for name in names], dtype=object)
        return pd.Series([list(tags[row]) for row in marks.to_numpy(bool)], marks.index)

    def _name_for(self, cells: "pd.Series[Any]") -> str:
        """Fractions are probabilities, unless the model gives numbers."""
        if self._task != "regression" and cells.name in _LONE_COLUMNS:
            return str(cells.name)
        has_fractions = cells.dtype.kind == "f" and (cells.dropna() % 1 != 0).any()
        return "score" if has_fractions and self._task != "regression" else "predicted"

    def take_order(self, labels: "pd.Series[Any]") -> None:
        """That of scikit-learn, which sorts "10" before "2"."""
        if self._task != "regression" and not self.classes.order:
            values = labels.dropna().explode().dropna().drop_duplicates().tolist()
            if len({isinstance(one, str) for one in values}) == 1:
                self.classes.order = sorted(values)

    def learn(self, values: "pd.Series[Any]") -> None:
        if all(pd.api.types.is_scalar(one) for one in values):
            self.classes.add(values.dropna().drop_duplicates().tolist())


def _likeliest(probabilities: pd.DataFrame) -> "pd.Series[Any]":
    return probabilities.drop(columns="predicted", errors="ignore").idxmax(axis=1)


def labels_of_graph(graph: Any, mask: str) -> "pd.Series[Any] | None":
    """The nodes' `y` under a mask. A negative one is no label."""
    y, chosen = getattr(graph, "y", None), getattr(graph, mask, None)
    if y is None or (chosen is None and mask != "train_mask"):
        return None
    if any(np.size(as_array(one)) != len(graph.x) for one in (y, chosen) if one is not None):
        raise BadInputError(f"y or {mask} has not one value for each node; give labels=")
    labels = pd.Series(as_array(y).ravel()).rename_axis("id")
    labels = labels if chosen is None else labels[as_array(chosen).ravel().astype(bool)]
    return labels[labels >= 0]
