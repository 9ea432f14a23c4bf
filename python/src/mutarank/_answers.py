"""Writes what is said about inputs: their labels, and a model's predictions."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mutarank._errors import BadInputError
from mutarank._inputs import File, Inputs, as_array, by_id, counts_rows, is_graph, write_table
from mutarank._names import Classes, spell_ids


class Classifier(Protocol):
    def predict_proba(self, inputs: Any, /) -> Any: ...


class Predictor(Protocol):
    def predict(self, inputs: Any, /) -> Any: ...


class GraphNetwork(Protocol):
    def __call__(self, x: Any, edge_index: Any, /) -> Any: ...


Model = Classifier | Predictor | GraphNetwork | File
Answers = pd.DataFrame | ArrayLike | Mapping[Any, Any] | File
"""Labels or predictions: by index or key, in the order of the inputs, or as a file."""


def is_file(given: object) -> bool:
    return isinstance(given, str | os.PathLike)


def is_fitted(given: object) -> bool:
    """Whether it is a model that runs here, in Python."""
    return not isinstance(given, pd.DataFrame | pd.Series) and (
        hasattr(given, "predict_proba") or hasattr(given, "predict") or callable(given)
    )


class AnswerFiles:
    """Writes them into a folder, and remembers the classes that they show."""

    def __init__(self, folder: Path, known: Classes | None = None):
        self._folder = folder
        self.classes = Classes(known)

    def labels(self, given: Answers | None, inputs: Inputs | None, argument: str) -> Path | None:
        if given is None or isinstance(given, str | os.PathLike):
            return None if given is None else Path(given)
        table = _table(given, inputs, argument)
        if "label" not in table.columns and table.shape[1] != 1:
            raise BadInputError(
                f"{argument} has {table.shape[1]} columns, and none is 'label';"
                " give one class, number or list of tags for each input"
            )
        labels = (table["label"] if "label" in table.columns else table.iloc[:, 0]).dropna()
        self.learn(labels)
        ids = (inputs.spelled_ids if inputs else spell_ids)(labels.index, argument)
        return write_table(labels.set_axis(ids).to_frame("label"), self._folder / argument)

    def predictions(
        self, given: Answers, inputs: Inputs | None, argument: str, numbers: bool
    ) -> Path:
        """Fractions in a lone column are probabilities, unless the model gives `numbers`."""
        if isinstance(given, str | os.PathLike):
            return Path(given)
        table = _table(given, inputs, argument)
        if not isinstance(given, pd.DataFrame) and table.shape[1] == 1:
            cells = table.iloc[:, 0]
            is_score = not numbers and cells.dtype.kind == "f" and (cells.dropna() % 1 != 0).any()
            table = cells.to_frame("score" if is_score else "predicted")
        self.learn(table.get("predicted", table.columns.to_series()))
        ids = spell_ids(table.index, argument)
        return write_table(table.set_axis(ids), self._folder / argument)

    def of_model(self, model: Any, all_inputs: list[Inputs], label: str, argument: str) -> Path:
        """The model's predictions. It sees no column named `label`."""
        self.learn(pd.Series(list(getattr(model, "classes_", ())), dtype=object))
        parts = []
        for inputs in all_inputs:
            if inputs.ids is None:
                raise BadInputError(f"{inputs.argument} is a file; read it, so the model can run")
            outputs = pd.DataFrame(_outputs(model, inputs, label))
            ids = inputs.spelled_ids(inputs.ids, inputs.argument)
            parts.append(_named(outputs, model).set_axis(ids))
        return write_table(pd.concat(parts), self._folder / argument)

    def learn(self, values: "pd.Series[Any]") -> None:
        if all(pd.api.types.is_scalar(one) for one in values):
            self.classes.add(values.dropna().drop_duplicates().tolist())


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


def _table(given: Any, inputs: Inputs | None, argument: str) -> pd.DataFrame:
    """Its index is the id."""
    if isinstance(given, Mapping):
        return pd.Series(given).to_frame()
    if isinstance(given, pd.DataFrame | pd.Series):
        table = by_id(given, argument) if isinstance(given, pd.DataFrame) else given.to_frame()
        if inputs is None or inputs.ids is None or not _is_in_row_order(table, inputs, argument):
            return table
    elif isinstance(given, list | tuple) and not all(np.ndim(one) == 0 for one in given):
        table = pd.Series(given, dtype=object).to_frame()
    else:
        table = pd.DataFrame(_rows(given, argument))
    if inputs is None or inputs.ids is None:
        return table
    if len(table) != len(inputs.ids):
        raise BadInputError(
            f"{argument} has {len(table):,} rows, but {inputs.argument} has {len(inputs.ids):,};"
            " give one for each, or a Series or DataFrame whose index is the id"
        )
    return table.set_axis(inputs.ids)


def _is_in_row_order(table: pd.DataFrame, inputs: Inputs, argument: str) -> bool:
    """Whether its index only counts the inputs, whose ids are others."""
    ids = pd.Index([]) if inputs.ids is None else inputs.ids
    if not counts_rows(table.index) or len(table) != len(ids) or table.index.equals(ids):
        return False
    took_id_column = isinstance(inputs.given, pd.DataFrame) and counts_rows(inputs.given.index)
    if not took_id_column and ids.nlevels == 1 and ids.isin(table.index).all():
        raise BadInputError(
            f"{argument} counts from 0, and {inputs.argument} has those ids in another order;"
            f" pass {argument}.to_numpy() if the rows match, or rename_axis('id') if the ids do"
        )
    return True


def _rows(values: Any, argument: str) -> Any:
    array = as_array(values)
    if array.ndim not in (1, 2):
        raise BadInputError(f"{argument} has the shape {array.shape}; give one row for each input")
    return array


def _named(outputs: pd.DataFrame, model: Any) -> pd.DataFrame:
    """Names the columns of a model's outputs as the engine knows them."""
    if outputs.shape[1] > 1:
        return outputs.set_axis(list(getattr(model, "classes_", outputs.columns)), axis=1)
    if hasattr(model, "predict_proba"):
        return outputs.set_axis(["score"], axis=1)
    return outputs.set_axis(["predicted" if hasattr(model, "predict") else "logit"], axis=1)


def _outputs(model: Any, inputs: Inputs, label: str) -> Any:
    given = inputs.given
    if isinstance(given, pd.DataFrame):
        wanted = getattr(model, "feature_names_in_", None)
        plain = inputs.content if isinstance(inputs.content, pd.DataFrame) else given
        known = wanted is not None and set(wanted) <= set(given.columns)
        given = given[wanted] if known else plain.drop(columns=label, errors="ignore")
    for method in ("predict_proba", "predict"):
        if hasattr(model, method):
            return _rows(getattr(model, method)(given), f"the result of {method}")
    if not is_graph(given):
        raise BadInputError("model has no predict_proba; pass its outputs as predictions=")
    return _rows(_run_network(model, given), "the network's output")


def _run_network(network: Any, graph: Any) -> Any:
    import torch

    modes = {part: part.training for part in getattr(network, "modules", tuple)()}
    try:
        for part in modes:
            part.training = False
        with torch.no_grad():
            return network(graph.x, graph.edge_index)
    finally:
        for part, training in modes.items():
            part.training = training
