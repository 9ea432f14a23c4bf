"""The functions that stand for the engine's commands on files."""

import re
import shutil
import tempfile
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from mutarank._answers import Answers
from mutarank._arguments import Arguments
from mutarank._bundle import Bundle
from mutarank._engine import Job, Option
from mutarank._errors import BadInputError
from mutarank._inputs import Data, File, Inputs, read_inputs
from mutarank._models import Model, is_fitted
from mutarank._results import Result, read_details, result_of

_KEYWORDS = {"data": "train", "inputs": "new"}
_OUT = "your data"
"""The file's name ends the title of a ranking's report."""
_HOW_TO_GO_ON = 'details["to_label"] has the next ones; add their labels to `labels`'


def scan(
    train: Data,
    new: Data | None = None,
    *,
    labels: Answers | None = None,
    model: Model | None = None,
    predictions: Answers | None = None,
    held_out: Answers | None = None,
    quiet: bool = False,
    **options: Option,
) -> Result:
    """Ranks `new` by how likely the model is wrong: `prepare` and `rank` in one step.

    The result has the index of `new`, likeliest mistake first, and the columns rank, score,
    predicted, reason and suggested. Without `new`, it ranks the nodes of a graph that have no
    label, or all rows of a `train` without labels. An array of `predictions` is about `new`.
    """
    with Job("scan", quiet, _KEYWORDS) as job:
        given = Arguments(job, options)
        data = given.inputs(train, "train")
        ranked = data if new is None else given.inputs(new, "new")
        if new is not None and is_fitted(model):
            data = data.apart_from(ranked)
        flags = given.training(data, labels, held_out)
        both = [data, ranked] if new is not None and data.has_own_ids() else [ranked]
        flags |= given.model(model, predictions, both, may_be_file=True)
        inputs = None if new is None else ranked.write(job.folder)
        job.run(options, inputs=inputs, **flags, **_outputs(job))
        return result_of(given.read(job.folder / _OUT, ranked), job)


def prepare(
    train: Data,
    *,
    labels: Answers | None = None,
    model: Model | None = None,
    predictions: Answers | None = None,
    held_out: Answers | None = None,
    out: File | None = None,
    quiet: bool = False,
    **options: Option,
) -> Bundle:
    """Trains the mutants and a first ranker.

    `labels` are the classes of `train`, or the name of its column for them; by default its column
    "label", or a graph's `y` under `train_mask`. `held_out` are labels that the model never
    trained on; by default a graph's `y` under `val_mask`. `model` is a fitted object or a model
    file, and `predictions` stand in for it. Without `out`, the file goes when the bundle does.
    """
    if "dry_run" in options:
        raise BadInputError("a dry run makes no bundle; run it on the command line")
    with Job("prepare", quiet, _KEYWORDS) as job:
        given = Arguments(job, options)
        data = given.inputs(train, "train")
        flags = given.training(data, labels, held_out)
        flags |= given.model(model, predictions, [data], may_be_file=True)
        job.run(options, **flags, out=out or job.folder / "model.bundle")
        path = Path(out).absolute() if out else Path(tempfile.mkdtemp(prefix="mutarank-"), "bundle")
        bundle = given.bundle_at(path, model if is_fitted(model) else None)
        if not out:
            weakref.finalize(bundle, shutil.rmtree, path.parent)
            shutil.move(job.folder / "model.bundle", path)
        return bundle


def rank(
    bundle: Bundle | File,
    new: Data | None = None,
    *,
    labels: Answers | None = None,
    model: Model | None = None,
    predictions: Answers | None = None,
    quiet: bool = False,
    **options: Option,
) -> Result:
    """Ranks `new` with a bundle, as `scan` does.

    `labels` are those that you have given some of `new` so far, oldest first. The ranker learns
    from them, and ranks the rest. `model` is by default the one that `prepare` got.
    """
    with Job("rank", quiet, _KEYWORDS) as job:
        given = Arguments(job, options, bundle)
        inputs, flags = given.scoring(new, labels, model, predictions)
        job.run(options, **flags, **_outputs(job, report="method" not in options))
        return result_of(given.read(job.folder / _OUT, inputs), job)


def evaluate(
    bundle: Bundle | File,
    new: Data | None = None,
    *,
    labels: Answers | None = None,
    model: Model | None = None,
    predictions: Answers | None = None,
    quiet: bool = False,
    **options: Option,
) -> Result:
    """Compares the ranking methods on inputs whose true `labels` you have.

    The result has a row for each method, best first, and a column for each measure. `labels` are
    by default the column "label" of `new`, or a graph's `y` under `test_mask`.
    """
    with Job("evaluate", quiet, _KEYWORDS) as job:
        given = Arguments(job, options, bundle)
        _, flags = given.scoring(new, labels, model, predictions, own_labels=True)
        job.run(options, **flags, report=job.folder / "report")
        rows = {
            method["name"]: {name: one["value"] for name, one in method["measures"].items()}
            for method in read_details(job)["methods"]
        }
        return result_of(pd.DataFrame.from_dict(rows, orient="index").rename_axis("method"), job)


def slices(
    bundle: Bundle | File,
    new: Data | None = None,
    *,
    labels: Answers | None = None,
    model: Model | None = None,
    predictions: Answers | None = None,
    quiet: bool = False,
    **options: Option,
) -> Result:
    """Says where the model's mistakes gather among `new`, with a row for each slice.

    `labels` confirm a slice if they are a uniform sample; say so with `random_labels=True`.
    """
    with Job("slices", quiet, _KEYWORDS) as job:
        given = Arguments(job, options, bundle)
        inputs, flags = given.scoring(new, labels, model, predictions)
        job.run(options, **flags, **_outputs(job))
        return result_of(given.read(job.folder / _OUT, inputs).set_index("rank"), job)


def compare(
    model: Model | Answers,
    challenger: Model | Answers,
    new: Data | None = None,
    *,
    labels: Answers | None = None,
    quiet: bool = False,
    **options: Option,
) -> Result:
    """Tells whether the challenger beats the model, from labels where their answers differ.

    Each is its predictions, or a fitted object that is run on `new`. The result has one row, with
    the verdict and the challenger's gain. Until the verdict is known, label the ids in
    `details["to_label"]`, and ask again with all labels so far.
    """
    with Job("compare", quiet, {"predictions": "model"}) as job:
        given = Arguments(job, options)
        inputs = _inputs_of(model) if new is None else given.inputs(new, "new")
        job.run(
            options,
            labels=given.labels(labels, inputs),
            predictions=given.answers(model, inputs, "model"),
            challenger=given.answers(challenger, inputs, "challenger"),
            **_outputs(job),
        )
        result = result_of(_verdict(read_details(job)), job)
        result.details["to_label"] = given.read(job.folder / _OUT, inputs).index
        result.summary = re.sub(r"`budget` 100 .*?`labels`", _HOW_TO_GO_ON, result.summary)
        return result


def check_labels(
    train: Data, *, labels: Answers | None = None, quiet: bool = False, **options: Option
) -> Result:
    """Orders the labels of `train` by how likely they are wrong. It needs no model.

    The result has the index of `train`, and the columns rank, score, label and suggested.
    """
    with Job("check-labels", quiet, _KEYWORDS) as job:
        given = Arguments(job, options)
        data = given.inputs(train, "train")
        flags = given.training(data, labels, None)
        del flags["held_out"]
        job.run(options, **flags, **_outputs(job))
        return result_of(given.read(job.folder / _OUT, data), job)


def _outputs(job: Job, report: bool = True) -> dict[str, Option]:
    return {"out": job.folder / _OUT, "report": job.folder / "report" if report else None}


def _inputs_of(predictions: Any) -> Inputs | None:
    """Where there are no inputs, the first model's predictions give the ids."""
    if is_fitted(predictions):
        return None
    rows = pd.Series(predictions) if isinstance(predictions, Mapping | list) else predictions
    return read_inputs(rows, "model")


def _verdict(answer: dict[str, Any]) -> pd.DataFrame:
    gain = answer["difference"]
    row = {"verdict": answer["verdict"], "gain": gain["value"]}
    row |= {"low": gain["low"], "high": gain["high"]}
    row |= {name: answer[name] for name in ("inputs", "disagreements", "labels", "fixed", "broken")}
    return pd.DataFrame([row], index=pd.Index([answer["measure"]], name="measure"))
