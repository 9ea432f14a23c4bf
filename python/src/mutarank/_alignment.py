"""Finds the input that each label or prediction is about."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mutarank._errors import BadInputError
from mutarank._inputs import Inputs, as_array, by_id, counts_rows


def align(given: Any, inputs: Inputs | None, argument: str, tags: bool = False) -> pd.DataFrame:
    """Gives a table whose index is the id. With `tags`, an inner list is one cell."""
    if isinstance(given, Mapping):
        return pd.Series({_plain(key): _plain(one) for key, one in given.items()}).to_frame()
    if isinstance(given, pd.DataFrame | pd.Series):
        table = by_id(given, argument) if isinstance(given, pd.DataFrame) else given.to_frame()
        if inputs and inputs.ids is not None and _numbers_rows(table.index, inputs, argument):
            return table.set_axis(inputs.ids.take(table.index.to_numpy()))
        return table
    if isinstance(given, list | tuple) and (tags or len({np.shape(one) for one in given}) > 1):
        table = pd.Series(given, dtype=object).to_frame()
    else:
        table = pd.DataFrame(as_rows(given, argument))
    if inputs is None or inputs.ids is None:
        return table
    if len(table) != len(inputs.ids):
        raise BadInputError(
            f"{argument} has {len(table):,} rows, but {inputs.argument} has {len(inputs.ids):,};"
            " give one for each, or a Series or DataFrame whose index is the id"
        )
    return table.set_axis(inputs.ids)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "detach") else value


def as_rows(values: Any, argument: str) -> NDArray[Any]:
    array = as_array(values)
    if array.ndim not in (1, 2):
        raise BadInputError(f"{argument} has the shape {array.shape}; give one row for each input")
    return array


def _numbers_rows(index: pd.Index, inputs: Inputs, argument: str) -> bool:
    """Whether an index holds the numbers of the inputs' rows, in place of their ids."""
    ids = pd.Index([]) if inputs.ids is None else inputs.ids
    rows = pd.RangeIndex(len(ids))
    if ids.equals(rows) and len(index) == len(ids) and not index.equals(rows):
        _require_ids(index, inputs, argument)
    if index.name is not None or index.dtype.kind != "i" or ids.equals(rows):
        return False
    is_whole = index.equals(rows)
    has_id_column = isinstance(inputs.given, pd.DataFrame) and counts_rows(inputs.given.index)
    if not (is_whole or (has_id_column and index.isin(rows).all())):
        return False
    if ids.nlevels == 1 and index.isin(ids).all() and not (is_whole and has_id_column):
        raise BadInputError(
            f"the index of {argument} could hold the ids of {inputs.argument}, or the numbers of"
            " its rows; for ids add rename_axis('id'), and for rows give it the ids as its index"
        )
    return True


def _require_ids(index: pd.Index, inputs: Inputs, argument: str) -> None:
    """An array loses the index of its frame, which labels that were split with it still have."""
    if index.name != "id":
        raise BadInputError(
            f"{inputs.argument} counts its rows from 0, but {argument} has another index; pass"
            f" {argument}.to_numpy() if the rows match, or rename_axis('id') if the ids do"
        )
