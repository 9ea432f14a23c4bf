"""Runs a model that lives in Python."""

from typing import Any, Protocol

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


def predictions_of(model: Any, inputs: Inputs, label: str) -> pd.DataFrame:
    """By spelled id. The model sees no column named `label`."""
    if inputs.ids is None:
        raise BadInputError(f"{inputs.argument} is a file; read it, so that the model can run")
    outputs = pd.DataFrame(_outputs(model, inputs, label))
    return _named(outputs, model).set_axis(inputs.spelled_ids(inputs.ids, inputs.argument))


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
            return as_rows(getattr(model, method)(given), f"the result of {method}")
    if not is_graph(given):
        raise BadInputError("model has no predict_proba; pass its outputs as predictions=")
    return as_rows(_run_network(model, given), "the network's output")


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
