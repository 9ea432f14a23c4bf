"""Runs a model that lives in Python."""

from typing import Any, Protocol

import numpy as np
import pandas as pd

from mutarank._alignment import as_rows
from mutarank._errors import BadInputError
from mutarank._inputs import File, Inputs, is_graph


class Classifier(Protocol):
    def predict_proba(self, inputs: Any, /) -> Any: ...


class Predictor(Protocol):
    def predict(self, inputs: Any, /) -> Any: ...


class GraphNetwork(Protocol):
    def __call__(self, x: Any, edge_index: Any, /) -> Any: ...


Model = Classifier | Predictor | GraphNetwork | File


def is_fitted(given: object) -> bool:
    """Whether it is a model that runs here, in Python."""
    return not isinstance(given, pd.DataFrame | pd.Series) and (
        hasattr(given, "predict_proba") or hasattr(given, "predict") or callable(given)
    )


def predictions_of(model: Any, inputs: Inputs, label: str, tags: list[Any] | None) -> pd.DataFrame:
    """By spelled id. The model sees no column named `label`, and may give several of the `tags`."""
    if inputs.ids is None:
        raise BadInputError(f"{inputs.argument} is a file; read it, so that the model can run")
    features = _features(model, inputs, label)
    if tags is not None:
        table = _tag_scores(model, features, tags)
    elif hasattr(model, "predict_proba"):
        table = _probabilities(model, features)
    elif hasattr(model, "predict"):
        table = _table(model.predict(features), "predicted")
    elif is_graph(features):
        table = _table(_run_network(model, features), "logit")
    else:
        raise BadInputError(
            f"model has no predict_proba, and {inputs.argument} is no graph to call it on;"
            " pass the whole graph, or the model's outputs as predictions="
        )
    return table.set_axis(inputs.spelled_ids(inputs.ids, inputs.argument))


def _features(model: Any, inputs: Inputs, label: str) -> Any:
    given, table = inputs.given, inputs.content
    if not (isinstance(given, pd.DataFrame) and isinstance(table, pd.DataFrame)):
        return given
    wanted = getattr(model, "feature_names_in_", None)
    if wanted is not None and set(wanted) <= set(given.columns):
        return given[wanted]
    return table.drop(columns=label, errors="ignore")


def _table(outputs: Any, lone_column: str) -> pd.DataFrame:
    table = pd.DataFrame(as_rows(outputs, "the model's output"))
    return table.set_axis([lone_column], axis=1) if table.shape[1] == 1 else table


def _probabilities(model: Any, features: Any) -> pd.DataFrame:
    """A model with a threshold of its own answers other classes than its likeliest."""
    table = _table(model.predict_proba(features), "score")
    if table.shape[1] == 1 or not hasattr(model, "classes_"):
        return table
    table = table.set_axis(list(model.classes_), axis=1)
    if hasattr(model, "predict"):
        answers = as_rows(model.predict(features), "the model's output").ravel()
        likeliest = table.columns[table.to_numpy().argmax(axis=1)]
        if len(answers) == len(table) and list(answers) != list(likeliest):
            return table.assign(predicted=answers)
    return table


def _tag_scores(model: Any, features: Any, tags: list[Any]) -> pd.DataFrame:
    """A forest gives a matrix of two classes for each tag."""
    outputs = (model.predict_proba if hasattr(model, "predict_proba") else model.predict)(features)
    if isinstance(outputs, list):
        outputs = np.column_stack([one[:, 1:].sum(axis=1) for one in outputs])
    table = _table(outputs, "predicted")
    if table.shape[1] > 1 and table.shape[1] != len(tags):
        raise BadInputError(
            f"model gives {table.shape[1]} tags, but the labels show {len(tags)};"
            " list the model's tags in order as classes="
        )
    return table.set_axis(tags, axis=1) if table.shape[1] > 1 else table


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
