"""Ids and classes reach the engine as text, and come back as the objects that they were."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from mutarank._errors import BadInputError

_WHOLE = re.compile(r"(-?(?:0|[1-9]\d*))\.0{1,2}")
_FORMULA = re.compile(r"'[=+\-@]")


def spell(name: object) -> str:
    """The engine's spelling, in which " a" is "a" and 3.0 is 3."""
    if isinstance(name, tuple):
        return "|".join(spell(part).replace("\\", "\\\\").replace("|", "\\|") for part in name)
    text = str(name).strip()
    whole = _WHOLE.fullmatch(text)
    return whole[1] if whole else text


def spell_ids(ids: pd.Index, argument: str) -> pd.Index:
    spelled = pd.Index([spell(one) for one in ids], dtype=object, name="id")
    if (spelled == "").any() or (ids.nlevels == 1 and ids.hasnans):
        raise BadInputError(f"the index of {argument} is the id, but has a gap; reset the index")
    if spelled.has_duplicates:
        raise BadInputError(
            f"the index of {argument} is the id, but has {spelled[spelled.duplicated()][0]!r}"
            " twice; give each row its own, as reset_index(drop=True) does"
        )
    return spelled


def unescape(cell: str) -> str:
    """The engine puts a quote before text that a spreadsheet would run as a formula."""
    return cell[1:] if _FORMULA.match(cell) else cell


def restore_ids(cells: Iterable[str], ids: pd.Index | None) -> pd.Index:
    """Those that are not among `ids` stay text."""
    texts = pd.Index(list(cells), name="id")
    if ids is None:
        return texts
    known = pd.Index([unescape(spell(one)) for one in ids], dtype=object)
    places = known.get_indexer(texts)
    if (places >= 0).all():
        return ids.take(places)
    restored = [
        ids[int(place)] if place >= 0 else text for place, text in zip(places, texts, strict=True)
    ]
    return pd.Index(restored, name="id", dtype=object, tupleize_cols=False)


class Classes:
    """The classes that labels and models have shown, and the `order` of an array's columns."""

    def __init__(self, known: "Classes | None" = None):
        self._by_text: dict[str, Any] = dict(known._by_text) if known else {}
        self.order: list[Any] = known.order if known else []

    def add(self, classes: Iterable[Any]) -> None:
        """The first to bring a spelling decides its type."""
        for one in classes:
            if isinstance(one, bool | np.bool_):
                self._by_text.setdefault(str(int(one)), bool(one))
            self._by_text.setdefault(spell(one), one)

    def restore(self, cells: "pd.Series[str]") -> "pd.Series[Any]":
        values = [self._by_text.get(cell, cell) if cell else None for cell in cells]
        return pd.Series(values, index=cells.index, dtype=None if values else object)
