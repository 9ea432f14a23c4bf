"""Times a first result from the installed package: benchmark.py TABLE.csv

The table has a column "label". Boosted trees learn from 10,000 of its rows, and 10,000 others are
ranked. The first run includes the import, and no run leaves anything that helps the next.
"""

import importlib
import os
import sys
import time

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

ROWS = 10_000
RUNS = 3


def main(file: str) -> None:
    table = pd.read_csv(file).drop(columns="id", errors="ignore").sample(2 * ROWS, random_state=0)
    labels = table.pop("label")
    table = table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category"))
    train, new = table.iloc[:ROWS], table.iloc[ROWS:]
    model = HistGradientBoostingClassifier(categorical_features="from_dtype", random_state=0)
    model.fit(train, labels.iloc[:ROWS])

    print(f"| Run on {os.cpu_count()} cores | Seconds | Mistakes in the first 100 |\n|---|--:|--:|")
    for run in range(1, RUNS + 1):
        start = time.perf_counter()
        mutarank = importlib.import_module("mutarank")
        ranked = mutarank.scan(train, new, model=model, labels=labels.iloc[:ROWS], quiet=True)
        seconds = time.perf_counter() - start
        head = ranked.head(100)
        print(f"| {run} | {seconds:.1f} | {(head.predicted != labels[head.index]).sum()} |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
