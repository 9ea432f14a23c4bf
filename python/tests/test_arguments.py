"""What is decided in Python, before the engine starts."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mutarank
from mutarank._answers import AnswerFiles
from mutarank._inputs import read_inputs
from mutarank._names import restore_ids, spell

ROWS = pd.DataFrame({"x": [0.1, 0.2, 0.3]}, index=[2, 0, 1])
NUMBERED = pd.DataFrame({"id": [1, 2, 3], "x": 0.5, "y": [0.0, 1.0, 1.0]})
IDS = st.integers() | st.text().filter(str.strip) | st.dates() | st.tuples(st.text(), st.text())


@given(st.lists(IDS, min_size=1, unique_by=lambda one: spell(one).lstrip("'")), st.randoms())
def test_ids_come_back_as_they_were(values, random):
    ids = pd.Index(values, dtype=object, tupleize_cols=False)
    shuffled = random.sample(values, len(values))
    assert list(restore_ids([spell(one) for one in shuffled], ids)) == shuffled


@given(st.lists(st.tuples(st.text("a|\\"), st.text("a|\\")), unique=True))
def test_the_parts_of_a_multiindex_stay_apart(pairs):
    assert len({spell(pair) for pair in pairs}) == len(pairs)


def test_an_id_from_elsewhere_stays_text():
    assert list(restore_ids(["2", "x"], ROWS.index)) == [2, "x"]


def test_cells_are_written_whole(tmp_path):
    vector = np.arange(2000.0)
    rows = pd.DataFrame({"v": [vector], "tags": [{"b", "a"}], "wait": [pd.Timedelta(minutes=2)]})
    written = pd.read_csv(read_inputs(rows, "new").write(tmp_path)).iloc[0]
    assert json.loads(written.v) == list(vector)
    assert (written.tags, written.wait) == ('["a", "b"]', 120)


@pytest.mark.parametrize(
    ("rows", "labels", "expected"),
    [
        (ROWS, ["a", "b", None], {2: "a", 0: "b"}),
        (ROWS, pd.Series({1: "c", 2: "a"}), {1: "c", 2: "a"}),
        (ROWS, {1: "c"}, {1: "c"}),
        (ROWS, [[5], [6], [7]], {2: 5, 0: 6, 1: 7}),
        (NUMBERED, NUMBERED.y[[2, 0]], {3: 1, 1: 0}),
        (ROWS.set_axis([7, 8, 9]), pd.Series(["a", "b", "c"]), {7: "a", 8: "b", 9: "c"}),
        (ROWS.reset_index(names="id"), pd.Series(["a", "b", "c"]), {2: "a", 0: "b", 1: "c"}),
        (ROWS, pd.DataFrame({"id": [1, 2], "label": ["c", "a"]}), {1: "c", 2: "a"}),
    ],
)
def test_labels_meet_their_rows(rows, labels, expected, tmp_path):
    file = AnswerFiles(tmp_path).labels(labels, read_inputs(rows, "train"), "labels")
    assert pd.read_csv(file, index_col="id").label.to_dict() == expected


@pytest.mark.parametrize(
    ("rows", "arguments", "message"),
    [
        (ROWS.set_axis([1, 1.0, 2]), {}, "has '1' twice"),
        (ROWS.set_axis([1, None, 2]), {}, "has a gap"),
        (ROWS.assign(id=[7, 8, 9]), {}, "both an index and a column 'id'"),
        (ROWS, {"labels": [1, 0]}, "labels has 2 rows, but train has 3"),
        (ROWS, {"labels": "fraud"}, "no such column"),
        (ROWS, {"predictions": pd.DataFrame(np.eye(3))}, "could hold the ids"),
        (NUMBERED, {"labels": NUMBERED.y[1:]}, "could hold the ids"),
        (ROWS.to_numpy(), {"labels": ROWS.x}, "labels has another index"),
        (ROWS, {"label_column": "fraud"}, "no column 'fraud'"),
        (ROWS, {"model": object()}, "model has the type object"),
        (ROWS, {"ignore_columns": ["a,b"]}, "a comma parts"),
        (ROWS, {"out": "ranked.csv"}, "sets `out` itself"),
        (3, {}, "train has the type int"),
    ],
)
def test_what_would_be_misread_is_refused(rows, arguments, message):
    with pytest.raises(mutarank.BadInputError, match=message):
        mutarank.scan(rows, **arguments)


@pytest.mark.parametrize(
    ("name", "labels", "seen"),
    [
        ("y", NUMBERED.y, ["x"]),
        ("y", NUMBERED.y.astype(int), ["x"]),
        ("y", NUMBERED[["y"]], ["x"]),
        ("Label", None, ["x"]),
        ("y", NUMBERED.y + 1, ["x", "y"]),
    ],
)
def test_a_model_never_sees_the_labels(name, labels, seen):
    class Stop(Exception):
        pass

    class Model:
        def predict_proba(self, rows):
            raise Stop(list(rows))

    with pytest.raises(Stop) as caught:
        mutarank.prepare(NUMBERED.rename(columns={"y": name}), labels=labels, model=Model())
    assert caught.value.args[0] == seen


def test_tags_go_by_their_columns_names(tmp_path):
    files = AnswerFiles(tmp_path, task="multi-label")
    files.classes.order = ["a", "b"]
    marks = pd.DataFrame({"b": [True, False], "a": [0, 1]})
    assert list(files.aligned_labels(marks, None, "labels")) == [["b"], ["a"]]
    assert list(files.aligned_labels(np.eye(2), None, "labels")) == [["a"], ["b"]]
    with pytest.raises(mutarank.BadInputError, match="zeros and ones"):
        files.aligned_labels(np.eye(2) / 2, None, "labels")


def test_a_reports_text_cannot_leave_its_frame():
    shown = mutarank.Report('"></iframe><script>')._repr_html_()
    assert shown.count("<") == 2
