"""Writes tables, texts, arrays and graphs as the files that the engine reads."""

import json
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mutarank._errors import BadInputError
from mutarank._names import spell, spell_ids

MOST_CATEGORIES = 64
"""The engine reads a column with more values as ids."""


class Graph(Protocol):
    """A `Data` of PyTorch Geometric."""

    @property
    def x(self) -> Any: ...

    @property
    def edge_index(self) -> Any: ...


File = str | os.PathLike[str]
Data = pd.DataFrame | ArrayLike | Graph | File


@dataclass(frozen=True)
class Inputs:
    """`given` is what the caller passed as `argument`. A file's `ids` are unknown."""

    argument: str
    given: Any
    content: pd.DataFrame | NDArray[Any] | Graph | Path
    ids: pd.Index | None
    prefix: str = ""
    """It starts each id in our files."""

    def spelled_ids(self, ids: pd.Index, argument: str) -> pd.Index:
        return spell_ids(ids, argument).map(lambda one: self.prefix + one).rename("id")

    def has_own_ids(self) -> bool:
        """Whether its file can have any ids. Those of an array or a graph count from 0."""
        return isinstance(self.content, pd.DataFrame)

    def apart_from(self, other: "Inputs") -> "Inputs":
        """Two tables often both count from 0, yet each row needs an id for its prediction."""
        if self.ids is None or other.ids is None or not self.has_own_ids():
            return self
        shared = spell_ids(self.ids, self.argument).isin(spell_ids(other.ids, other.argument))
        return replace(self, prefix=f"{self.argument}:") if shared.any() else self

    def column_types(self) -> dict[str, str]:
        """Categoricals of numbers, which their cells do not tell from amounts."""
        types = self.content.dtypes.items() if isinstance(self.content, pd.DataFrame) else ()
        return {
            str(name): "category" if len(kind.categories) <= MOST_CATEGORIES else "id"
            for name, kind in types
            if isinstance(kind, pd.CategoricalDtype)
            and not kind.ordered
            and pd.to_numeric(pd.Series(kind.categories.astype(str)), errors="coerce").notna().all()
        }

    def write(self, folder: Path) -> Path:
        path = folder / self.argument
        if isinstance(self.content, Path):
            return self.content
        if isinstance(self.content, pd.DataFrame):
            ids = self.spelled_ids(self.content.index, self.argument)
            return write_table(self.content.set_axis(ids), path)
        if isinstance(self.content, np.ndarray):
            np.save(path, self.content, allow_pickle=False)
            return path.with_suffix(".npy")
        path.mkdir()
        write_table(pd.DataFrame(as_array(self.content.x)).add_prefix("x"), path / "nodes")
        edges = pd.DataFrame(as_array(self.content.edge_index).T, columns=["source", "target"])
        edges.to_csv(path / "edges.csv", index=False)
        return path


def read_inputs(given: Data, argument: str, embeddings: bool = False) -> Inputs:
    """An array with a row per input is a table, unless it holds `embeddings`."""
    if isinstance(given, str | os.PathLike):
        return Inputs(argument, given, Path(given), None)
    if isinstance(given, pd.DataFrame):
        table = by_id(given, argument)
    elif is_graph(given):
        return _graph(given, argument)
    elif isinstance(given, pd.Series):
        table = given.to_frame("text" if _has_texts(given) else "x0")
    else:
        array = as_array(given)
        if array.ndim == 0:
            raise BadInputError(
                f"{argument} has the type {type(given).__name__}; give a DataFrame, an array,"
                " texts, a graph of PyTorch Geometric, or a path"
            )
        if array.ndim > 2 or (embeddings and array.ndim == 2):
            return Inputs(argument, given, array, pd.RangeIndex(len(array)))
        if array.ndim == 1:
            return replace(read_inputs(pd.Series(array), argument), given=given)
        table = pd.DataFrame(array).add_prefix("x")
    return Inputs(argument, given, table, table.index)


def is_graph(given: object) -> bool:
    return not isinstance(given, pd.DataFrame | pd.Series) and hasattr(given, "edge_index")


def _graph(graph: Any, argument: str) -> Inputs:
    if graph.x is None or graph.edge_index is None:
        raise BadInputError(f"{argument} lacks x or edge_index; a graph needs both")
    return Inputs(argument, graph, graph, pd.RangeIndex(len(graph.x)))


def _has_texts(cells: "pd.Series[Any]") -> bool:
    return pd.api.types.infer_dtype(cells.astype(object)) == "string"


def by_id(table: pd.DataFrame, argument: str) -> pd.DataFrame:
    """A column named id is the id, as in a file, if the index only counts rows."""
    column = next((name for name in table.columns if str(name).strip().lower() == "id"), None)
    if column is None:
        return table
    if counts_rows(table.index) or list(table[column]) == list(table.index):
        return table.set_index(column)
    raise BadInputError(
        f"{argument} has both an index and a column {column!r};"
        f" use set_index({column!r}) if that is the id, or else drop the column"
    )


def counts_rows(index: pd.Index) -> bool:
    return index.name is None and index.equals(pd.RangeIndex(len(index)))


def as_array(values: Any) -> NDArray[Any]:
    """It takes tensors and sparse matrices too."""
    if hasattr(values, "detach"):
        values = values.detach().cpu().to_dense()
        values = values.float() if values.is_floating_point() and values.itemsize < 4 else values
    elif hasattr(values, "toarray"):
        values = values.toarray()
    elif isinstance(values, list | tuple) and any(isinstance(one, str) for one in values):
        return np.array(values, dtype=object)
    return np.asarray(values)


def write_table(table: pd.DataFrame, path: Path) -> Path:
    """Cells are written as `to_csv` does, but for those that it would cut short or obscure."""
    names = [spell(name) if isinstance(name, tuple) else name for name in table]
    written = table.set_axis(names, axis=1)
    for place, kind in enumerate(table.dtypes):
        if pd.api.types.is_timedelta64_dtype(kind):
            written.isetitem(place, table.iloc[:, place].dt.total_seconds().to_numpy())
        elif pd.api.types.is_object_dtype(kind):
            cells = [_cell(one) for one in table.iloc[:, place]]
            written.isetitem(place, np.array(cells, dtype=object))
    written.to_csv(path.with_suffix(".csv"), index_label="id", lineterminator="\r\n")
    return path.with_suffix(".csv")


def _cell(value: object) -> object:
    if isinstance(value, np.ndarray | list | tuple | set | frozenset | dict):
        return json.dumps(value, default=_plain, ensure_ascii=False)
    return value


def _plain(value: Any) -> object:
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    return value.tolist() if hasattr(value, "tolist") else str(value)
