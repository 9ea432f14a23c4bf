"""Times a first result from the installed package: benchmark.py ROWS.csv LABELS.csv

Both files have a column "id". Boosted trees learn from 10,000 rows, and 10,000 others are ranked.
Each run starts the engine anew, and the first includes the import.
"""

import importlib
import os
import sys
import time

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

ROWS = 10_000
RUNS = 3


def main(rows_file: str, labels_file: str) -> None:
    table = pd.read_csv(rows_file, index_col="id").sample(2 * ROWS, random_state=0)
    labels = pd.read_csv(labels_file, index_col="id").label[table.index]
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
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
