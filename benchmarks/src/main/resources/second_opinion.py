"""Ranks new rows by the chance that their logged prediction is wrong.

Usage: second_opinion.py TRAIN LABELS NEW PREDICTIONS OUT

Boosted trees, a forest and a linear model are cross-validated on the labeled rows and
stacked. A row's score is the chance that the stack gives to any other class.
"""

import sys

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier, StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from xgboost import XGBClassifier


def second_opinion() -> Pipeline:
    columns = make_column_transformer(
        (
            OneHotEncoder(handle_unknown="ignore"),
            make_column_selector(dtype_exclude="number"),
        ),
        remainder=StandardScaler(),
        sparse_threshold=0,
    )
    models = [
        (
            "boosted",
            XGBClassifier(n_estimators=250, learning_rate=0.05, tree_method="hist"),
        ),
        (
            "forest",
            RandomForestClassifier(min_samples_leaf=3, n_jobs=-1, random_state=0),
        ),
        ("linear", LogisticRegression(max_iter=1000)),
    ]
    return make_pipeline(columns, StackingClassifier(models, cv=5))


def read(path: str) -> pd.DataFrame:
    return pd.read_csv(path, index_col="id")


def main(train: str, labels: str, new: str, predictions: str, out: str) -> None:
    known, rows = read(train), read(new)
    model = second_opinion().fit(known, read(labels).label[known.index].astype(str))
    predicted = read(predictions).idxmax(axis="columns")[rows.index]
    chances = model.predict_proba(rows)
    agreed = chances[np.arange(len(rows)), model.classes_.searchsorted(predicted)]
    ranked = pd.DataFrame({"score": 1 - agreed, "predicted": predicted})
    ranked.sort_values("score", ascending=False).to_csv(out)


if __name__ == "__main__":
    main(*sys.argv[1:])
