"""Turns a function's arguments into the files and flags of its command."""

from collections.abc import Iterable, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd

from mutarank._answers import AnswerFiles, Answers, is_file, labels_of_graph
from mutarank._bundle import Bundle
from mutarank._engine import Job, Option
from mutarank._errors import BadInputError
from mutarank._inputs import Data, File, Inputs, is_graph, read_inputs
from mutarank._models import Model, is_fitted
from mutarank._names import restore_ids, spell
from mutarank._results import read_table

Flags = dict[str, Option]


class Arguments:
    """Labels go first, since they name the column that a model must not see."""

    def __init__(self, job: Job, options: Mapping[str, Option], bundle: Bundle | File = ""):
        self._folder = job.folder
        self._options = options
        self._bundle = bundle if isinstance(bundle, Bundle) else Bundle(Path(bundle))
        self._task = options.get("task") or self._bundle._read("task.json", "name")
        self._files = AnswerFiles(job.folder, self._bundle._classes, self._task)
        classes = options.get("classes")
        if isinstance(classes, Iterable):
            self._files.classes.order = list(
                classes.split(",") if isinstance(classes, str) else classes
            )
        self._label_column = str(options.get("label_column") or self._bundle._label_column)

    def inputs(self, given: Data, argument: str) -> Inputs:
        kind = self._options.get("kind") or self._bundle._read("bundle.json", "kind")
        inputs = read_inputs(given, argument, embeddings=kind == "embedding")
        if "id_column" in self._options and inputs.ids is not None:
            raise BadInputError(f"the index of {argument} is the id; use set_index, not id_column")
        return inputs

    def training(self, data: Inputs, labels: Answers | None, held_out: Answers | None) -> Flags:
        if labels is None and is_graph(data.given):
            labels = labels_of_graph(data.given, "train_mask")
            held_out = labels_of_graph(data.given, "val_mask") if held_out is None else held_out
        own = self._own_labels(labels, data)
        in_column = own is not None and (labels is None or isinstance(labels, str))
        if own is not None:
            self._files.learn(own)
        elif "label_column" in self._options and data.has_own_ids():
            raise BadInputError(f"{data.argument} has no column {self._label_column!r}")
        if own is not None and in_column:
            self._files.take_order(own)
        elif labels is not None and not is_file(labels):
            self._files.take_order(self._files.aligned_labels(labels, data, "labels"))
        return {
            "labels": None if in_column else self._files.labels(labels, data, "labels"),
            "held_out": self._files.labels(held_out, data, "held_out"),
            "label_column": self._label_flag(data),
            "column": self._column_types(data),
            "data": data.write(self._folder),
        }

    def scoring(
        self,
        new: Data | None,
        labels: Answers | None,
        model: Model | None,
        predictions: Answers | None,
        own_labels: bool = False,
    ) -> tuple[Inputs | None, Flags]:
        """With `own_labels`, those in `new` count if none are given."""
        inputs = None if new is None else self.inputs(new, "new")
        if labels is None and own_labels and inputs:
            graph = is_graph(new)
            labels = labels_of_graph(new, "test_mask") if graph else self._own_labels(None, inputs)
        flags: Flags = {"bundle": self._bundle.path, "labels": self.labels(labels, inputs)}
        if model is None and predictions is None:
            model = self._bundle.model
        flags |= self.model(model, predictions, [inputs] if inputs else [], may_be_file=False)
        flags["inputs"] = inputs.write(self._folder) if inputs else None
        flags["label_column"] = self._label_flag(inputs)
        return inputs, flags

    def labels(self, given: Answers | None, inputs: Inputs | None) -> Path | None:
        own = self._own_labels(given, inputs)
        named = own is not None and isinstance(given, str)
        return self._files.labels(own if named else given, inputs, "labels")

    def model(
        self, model: Model | None, predictions: Answers | None, on: list[Inputs], may_be_file: bool
    ) -> Flags:
        """An array of predictions is about the last of the inputs."""
        if model is not None and not is_fitted(model) and not (may_be_file and is_file(model)):
            raise BadInputError(
                f"model has the type {type(model).__name__}; give a fitted object, or its"
                " outputs as predictions=. A model file goes to prepare or scan"
            )
        flags: Flags = {"model": str(model)} if is_file(model) else {}
        if is_fitted(model) and predictions is not None:
            raise BadInputError("model would make the predictions; leave one of the two out")
        if is_fitted(model):
            flags["predictions"] = self._run(model, on, "predictions")
        elif predictions is not None:
            flags["predictions"] = self.answers(predictions, on[-1] if on else None, "predictions")
        return flags

    def answers(self, given: Any, inputs: Inputs | None, argument: str) -> Path:
        """The file of a model's predictions, or of those that were logged."""
        if is_fitted(given):
            return self._run(given, [inputs] if inputs else [], argument)
        return self._files.predictions(given, inputs, argument)

    def bundle_at(self, path: Path, model: Any) -> Bundle:
        return Bundle(path, model, self._files.classes, self._label_column)

    def read(self, file: Path, inputs: Inputs | None) -> pd.DataFrame:
        classes = None if self._task == "regression" else self._files.classes
        ids = inputs.ids if inputs else None
        table = read_table(file, ids, classes)
        if inputs and isinstance(inputs.content, pd.DataFrame) and "suggested" in table:
            carried = table.columns[list(table).index("suggested") + 1 :]
            for name in carried.intersection(inputs.content.columns):
                table[name] = inputs.content[name]
        if "examples" in table:
            cells = [cell.split(" | ") for cell in table["examples"]]
            restored = iter(restore_ids(chain(*cells), ids))
            examples = [list(islice(restored, len(cell))) for cell in cells]
            table["examples"] = pd.Series(examples, dtype=object)
        return table

    def _run(self, model: Any, on: list[Inputs], argument: str) -> Path:
        if not on:
            raise BadInputError("the model has nothing to run on; give the inputs as new=")
        return self._files.of_model(model, on, self._label_column, argument)

    def _own_labels(self, given: Answers | None, inputs: Inputs | None) -> "pd.Series[Any] | None":
        """The table's column of labels. A Series that was taken from the table names it too."""
        if inputs is None or not isinstance(inputs.content, pd.DataFrame):
            return None
        table = inputs.content
        wanted = given if isinstance(given, str) else self._column_like(given, inputs)
        key = (wanted or self._label_column).strip().lower()
        found = [name for name in table if isinstance(name, str) and name.strip().lower() == key]
        if found:
            self._label_column = found[0]
            return table[found[0]]
        if isinstance(given, str) and not Path(given).exists():
            raise BadInputError(f"labels is {given!r}, but {inputs.argument} has no such column")
        return None

    def _column_like(self, given: Answers | None, inputs: Inputs) -> str | None:
        """A Series that is computed from a column has its name too, but not its values."""
        table = inputs.content
        if not (isinstance(given, pd.Series | pd.DataFrame) and isinstance(table, pd.DataFrame)):
            return None
        labels = self._files.aligned_labels(given, inputs, "labels")
        if not isinstance(labels.name, str) or labels.name not in table:
            return None
        cells = table[labels.name].map(spell).to_dict()
        return labels.name if labels.map(spell).to_dict().items() <= cells.items() else None

    def _label_flag(self, inputs: Inputs | None) -> Option:
        content = inputs.content if inputs else None
        if isinstance(content, pd.DataFrame):
            return self._label_column if self._label_column in content.columns else None
        return self._options.get("label_column")

    def _column_types(self, data: Inputs) -> Option:
        chosen = self._options.get("column") or {}
        if not isinstance(chosen, Mapping):
            raise BadInputError("column takes a dict, such as {'zip': 'category'}")
        ignored = self._options.get("ignore_columns")
        names = ignored.split(",") if isinstance(ignored, str) else ignored
        unread = {self._label_column, *(names if isinstance(names, list | tuple) else ())}
        own = {name: kind for name, kind in data.column_types().items() if name not in unread}
        return {**own, **chosen}
