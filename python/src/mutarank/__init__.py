"""Tells you which of a model's inputs to label: those that it likeliest got wrong.

    ranked = mutarank.scan(train, new, model=model, labels=y_train)

Each function runs the command of its name, and takes that command's other flags as keywords:
`ignore_columns=["memo"]` is `--ignore-columns memo`. A DataFrame's index is the id.
"""

from mutarank._bundle import Bundle
from mutarank._client import Client
from mutarank._commands import check_labels, compare, evaluate, prepare, rank, scan, slices
from mutarank._errors import BadInputError, MutarankError, MutarankWarning, UnavailableError
from mutarank._results import Report, Result

__all__ = [
    "BadInputError",
    "Bundle",
    "Client",
    "MutarankError",
    "MutarankWarning",
    "Report",
    "Result",
    "UnavailableError",
    "check_labels",
    "compare",
    "evaluate",
    "prepare",
    "rank",
    "scan",
    "slices",
]
