"""Made-up payments for docs/guides/fraud-on-kafka.md.

payments.py make FOLDER    writes the payments, a model's scores and the truth
payments.py label FILE     adds the true labels to a file in that folder
"""

from __future__ import annotations

import csv
import math
import random
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, fields
from pathlib import Path

PAST_COUNT = 5000
TODAY_COUNT = 10000
SCAM_SHARE = 0.03
CHANNELS = ("store", "web", "app", "phone")
GOODS = ("groceries", "clothes", "travel", "electronics", "gift-cards")


@dataclass(frozen=True)
class Payment:
    id: str
    amount: float
    channel: str
    goods: str
    abroad: bool
    account_days: int


def usual_payment(name: str, rng: random.Random) -> Payment:
    return Payment(
        id=name,
        amount=round(rng.lognormvariate(4.2, 1.0), 2),
        channel=rng.choices(CHANNELS, (4, 3, 2, 1))[0],
        goods=rng.choices(GOODS, (8, 5, 3, 3, 1))[0],
        abroad=rng.random() < 0.15,
        account_days=int(rng.expovariate(1 / 600)),
    )


def scam_payment(name: str, rng: random.Random) -> Payment:
    """A kind of fraud that begins today: gift cards, bought from abroad in the app."""
    return Payment(
        id=name,
        amount=round(rng.uniform(60, 350), 2),
        channel="app",
        goods="gift-cards",
        abroad=True,
        account_days=int(rng.expovariate(1 / 600)),
    )


def known_risk(payment: Payment) -> float:
    """The log-odds of fraud, as far as the model knows them."""
    return (
        -5.5
        + 1.2 * math.log(payment.amount / 60)
        + 2.5 * payment.abroad
        + 3.0 * (payment.account_days < 60)
        + 1.0 * (payment.goods == "electronics")
    )


def true_risk(payment: Payment) -> float:
    """The model has a blind spot: large orders by phone."""
    large_by_phone = payment.channel == "phone" and payment.amount > 150
    return known_risk(payment) + 5.0 * large_by_phone


def chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def draw(name: str, scam_share: float, rng: random.Random) -> tuple[Payment, str]:
    if rng.random() < scam_share:
        return scam_payment(name, rng), "fraud"
    payment = usual_payment(name, rng)
    return payment, "fraud" if rng.random() < chance(true_risk(payment)) else "ok"


def write(file: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with file.open("w", newline="", encoding="utf-8") as out:
        csv.writer(out, lineterminator="\n").writerows([header, *rows])


def read(file: Path) -> list[dict[str, str]]:
    with file.open(newline="", encoding="utf-8") as lines:
        return list(csv.DictReader(lines))


def make(folder: Path) -> None:
    rng = random.Random(0)
    past = [draw(f"p{i}", 0, rng) for i in range(PAST_COUNT)]
    today = [draw(f"t{i}", SCAM_SHARE, rng) for i in range(TODAY_COUNT)]
    columns = [field.name for field in fields(Payment)]
    folder.mkdir(parents=True, exist_ok=True)
    write(
        folder / "past.csv",
        [*columns, "label"],
        ([*astuple(payment), truth] for payment, truth in past),
    )
    write(folder / "today.csv", columns, (astuple(payment) for payment, _ in today))
    write(
        folder / "scores.csv",
        ["id", "p_fraud"],
        ([one.id, f"{chance(known_risk(one)):.5f}"] for one, _ in past + today),
    )
    write(
        folder / "truth.csv",
        ["id", "label"],
        ([payment.id, truth] for payment, truth in today),
    )
    print(f"Wrote past.csv, today.csv, scores.csv and truth.csv to {folder}")


def label(file: Path) -> None:
    """Stands in for the people who would look into each payment."""
    truth = {row["id"]: row["label"] for row in read(file.with_name("truth.csv"))}
    rows = [{**row, "label": truth[row["id"]]} for row in read(file)]
    if not rows:
        sys.exit(f"{file} lists no payments")
    write(file, list(rows[0]), (list(row.values()) for row in rows))
    answers = Counter((row.get("predicted"), row["label"]) for row in rows)
    missed, false_alarms = answers["ok", "fraud"], answers["fraud", "ok"]
    print(f"{len(rows)} labels: {missed} missed frauds, {false_alarms} false alarms")


if __name__ == "__main__":
    commands = {"make": make, "label": label}
    if len(sys.argv) != 3 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](Path(sys.argv[2]))
