"""The tests run the package from its source, on the checkout's ./mutarank."""

import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings
from sklearn.linear_model import LogisticRegression

import mutarank

ROOT = Path(__file__).resolve().parents[2]
# These processes end before the optimizing compiler pays for itself.
os.environ.setdefault("JAVA_OPTS", "-XX:TieredStopAtLevel=1")
settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


class AmountModel:
    """It reads only the amount, so it errs at night abroad."""

    def __init__(self, rows, labels):
        self.fitted = LogisticRegression().fit(rows[["amount"]].fillna(0), labels)
        self.classes_ = self.fitted.classes_

    def predict_proba(self, rows):
        assert "label" not in rows
        return self.fitted.predict_proba(rows[["amount"]].fillna(0))

    def predict(self, rows):
        return self.classes_[self.predict_proba(rows).argmax(axis=1)]


@pytest.fixture(scope="session")
def payments():
    """Made-up rows with every awkward type. Their labels are booleans."""
    random, count = np.random.default_rng(0), 1400
    hours = pd.to_timedelta(random.integers(0, 24 * 60, count), unit="h")
    rows = pd.DataFrame(
        {
            "amount": random.normal(size=count),
            "abroad": random.random(count) < 0.4,
            "shop": pd.Categorical(random.choice(["café", "a,b", 'say "x"', None], count)),
            "items": pd.array(random.choice([1, 2, 3, None], count), dtype="Int64"),
            "known": pd.array(random.choice([True, False, None], count), dtype="boolean"),
            "at": pd.Timestamp("2026-01-01", tz="UTC") + hours,
        },
        index=pd.Index([f"={i} é" for i in random.permutation(count)], name="payment"),
    )
    labels = (rows.amount > 0.3) | (rows.abroad & (rows["at"].dt.hour < 8))
    rows.loc[random.random(count) < 0.03, ["amount", "at"]] = None
    train, new = rows.iloc[:800], rows.iloc[800:]
    model = AmountModel(train, labels[train.index])
    scores = pd.DataFrame(model.predict_proba(rows), index=rows.index, columns=model.classes_)
    return SimpleNamespace(
        train=train,
        new=new,
        labels=labels[train.index],
        truth=labels[new.index],
        model=model,
        scores=scores,
    )


@pytest.fixture(scope="session")
def bundle(payments):
    return mutarank.prepare(payments.train, labels=payments.labels, model=payments.model)


@pytest.fixture(scope="session")
def command_line_ranking(payments, tmp_path_factory):
    """What a user gets who writes the files by hand."""
    folder = tmp_path_factory.mktemp("files")
    payments.train.assign(label=payments.labels).to_csv(folder / "train.csv", index_label="id")
    payments.new.to_csv(folder / "new.csv", index_label="id")
    payments.scores.to_csv(folder / "scores.csv", index_label="id")
    words = "scan --data train.csv --inputs new.csv --predictions scores.csv --out ranked.csv"
    subprocess.run([ROOT / "mutarank", *words.split()], cwd=folder, check=True)
    ranked = pd.read_csv(folder / "ranked.csv")
    return ranked.set_index(ranked.id.str.removeprefix("'"))
