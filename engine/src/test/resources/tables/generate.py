"""Writes a small made-up table, models of it as people export them, and their outputs.

Usage: python generate.py FOLDER
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xgboost
from skl2onnx import to_onnx
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

ROWS = 700
NUMBERS = ["age", "balance", "loan rate"]
WORDS = ["job", "town"]


def table(random: np.random.Generator) -> pd.DataFrame:
    rows = pd.DataFrame(
        {
            "age": random.integers(18, 70, ROWS),
            "job": random.choice(["cook", "nurse", "pilot", "?"], ROWS),
            "balance": random.normal(500, 300, ROWS).round(1),
            "loan rate": random.uniform(0, 1, ROWS).round(3),
            "town": random.choice(["Ayr", "Bath", "Cork"], ROWS),
        }
    )
    signal = (
        (rows["balance"] - 500) / 150
        + 3 * (rows["age"].between(30, 50) - 0.4)
        + 2 * (rows["job"] == "pilot") * rows["loan rate"]
        + random.logistic(0, 0.6, ROWS)
    )
    rows["label"] = np.where(signal > 0.5, "yes", "no")
    rows["grade"] = np.digitize(signal, [-1, 1.5]) * 10 + 10
    return rows


def encoded(model: Any) -> Pipeline:
    columns = [
        ("numbers", StandardScaler(), NUMBERS),
        ("words", OneHotEncoder(sparse_output=False), WORDS),
    ]
    return make_pipeline(ColumnTransformer(columns), model)


def record(out: Path, name: str, model: Any, rows: Any) -> None:
    pd.DataFrame(model.predict_proba(rows)).round(6).to_csv(
        out / f"{name}.probabilities.csv", index_label="id"
    )


def onnx_models(out: Path, rows: pd.DataFrame) -> None:
    frame = rows[NUMBERS + WORDS].astype({"balance": "float32", "loan rate": "float32"})
    frame = frame.astype({"age": "float32", "job": object, "town": object})
    plain = frame[NUMBERS].to_numpy()
    neighbours = make_pipeline(StandardScaler(), KNeighborsClassifier())
    for name, model, data, target in [
        ("logistic", encoded(LogisticRegression()), frame, "label"),
        (
            "tree",
            encoded(DecisionTreeClassifier(max_depth=5, random_state=0)),
            frame,
            "label",
        ),
        ("bayes", encoded(GaussianNB()), frame, "grade"),
        ("knn", neighbours, plain, "label"),
    ]:
        model.fit(data[:400], rows[target][:400])
        onnx = to_onnx(model, data[:1], name=name, target_opset=18)
        (out / f"{name}.onnx").write_bytes(onnx.SerializeToString())
        record(out, name, model, data)


def boosters(out: Path, rows: pd.DataFrame) -> None:
    frame = rows.drop(columns=["label", "grade"]).astype(
        {word: "category" for word in WORDS}
    )
    frame.loc[::9, "balance"] = np.nan
    frame.to_csv(out / "gaps.csv", index_label="id", na_rep="NA")
    frame.to_parquet(out / "gaps.parquet")
    options = {
        "n_estimators": 12,
        "max_depth": 3,
        "enable_categorical": True,
        "max_cat_to_onehot": 1,
    }
    for name, target, more in [
        (
            "binary.json",
            rows["label"] == "yes",
            {"early_stopping_rounds": 1, "learning_rate": 0.9},
        ),
        ("multi.ubj", rows["grade"] // 10 - 1, {}),
    ]:
        model = xgboost.XGBClassifier(**options, **more)
        model.fit(
            frame[:400],
            target[:400],
            eval_set=[(frame[400:], target[400:])],
            verbose=False,
        )
        model.get_booster().save_model(out / name)
        record(out, Path(name).stem, model, frame)


def main(out: Path) -> None:
    rows = table(np.random.default_rng(3))
    rows.to_csv(out / "rows.csv", index_label="id")
    onnx_models(out, rows)
    boosters(out, rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
