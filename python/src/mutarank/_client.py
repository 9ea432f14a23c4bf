"""Talks to a running pipeline."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from mutarank._answers import Answers, is_file
from mutarank._arguments import Arguments
from mutarank._engine import Job, Option
from mutarank._errors import BadInputError
from mutarank._inputs import Data, File
from mutarank._models import Model
from mutarank._names import Classes
from mutarank._results import read_table


@dataclass(frozen=True)
class Client:
    """A pipeline that `mutarank run` serves; by default the one on this machine.

    `prefix` is the model's name where there are several, and `kafka_config` a properties file for
    SASL or TLS. Each call starts the engine, so send inputs in batches.
    """

    bootstrap_servers: str | None = None
    prefix: str | None = None
    kafka_config: File | None = None

    def send(
        self,
        inputs: Data,
        *,
        model: Model | None = None,
        predictions: Answers | None = None,
        quiet: bool = False,
        **options: Option,
    ) -> None:
        """Returns once Kafka has the inputs. One with a known id replaces the earlier one."""
        with Job("send", quiet) as job:
            given = Arguments(job, options)
            sent = given.inputs(inputs, "inputs")
            flags = given.model(model, predictions, [sent], may_be_file=False)
            job.run(options, inputs=sent.write(job.folder), **flags, **vars(self))

    def label(self, labels: Answers, *, author: str | None = None, quiet: bool = False) -> None:
        """Sends labels, as a Series or dict by id. Each takes its input out of the queue."""
        if not isinstance(labels, pd.Series | pd.DataFrame | Mapping) and not is_file(labels):
            raise BadInputError(
                "labels have no ids; give a Series whose index is the id, or a dict"
            )
        with Job("send", quiet) as job:
            file = Arguments(job, {}).labels(labels, None)
            job.run({}, labels=file, author=author, **vars(self))

    def queue(
        self, top: int | None = 100, *, ids: pd.Index | None = None, **options: Option
    ) -> pd.DataFrame:
        """The head of the queue, after what was sent has been scored; with None, all of it.

        Its classes are text, and so are its ids, but for those in `ids`, such as `inputs.index`.
        """
        with Job("queue", quiet=True) as job:
            job.run(options, top=top, out=job.folder / "out.csv", **vars(self))
            return read_table(
                job.folder / "out.csv", None if ids is None else ids.unique(), Classes()
            )
