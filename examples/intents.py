"""Made-up messages to a bank's help desk, for the notebook guide."""

import random

import pandas as pd

REQUESTS = {
    "refund": [
        "I want my money back for {thing}",
        "can I get a refund on {thing}",
        "please reimburse me for {thing}",
        "{thing} never came, return what I paid",
        "you charged me twice for {thing}, undo one",
        "I cancelled {thing} and am still owed the amount",
    ],
    "cancel": [
        "please cancel {thing}",
        "stop {thing} from next month",
        "I no longer want {thing}",
        "how do I terminate {thing}",
        "I will not pay for {thing} again, end it",
        "no refund needed, just discontinue {thing}",
    ],
    "lost_card": [
        "I lost the card that pays for {thing}",
        "my card was stolen after I bought {thing}",
        "I cannot find my card since I paid for {thing}",
        "my wallet went missing while I ordered {thing}",
        "a thief has my purse and is buying {thing}",
        "cancel my Visa, I left it on the bus with the receipt for {thing}",
    ],
}
THINGS = ["the gym plan", "my order", "the magazine", "the insurance", "that ticket", "the app"]
OPENINGS = ["", "Hello, ", "Hi there, ", "Urgent: ", "Good morning, ", "Sorry, but "]
ENDINGS = ["", ", thanks", ", please help", " as soon as possible", ", this is my second message"]


def messages(count: int, seed: int, first_id: int = 0, wordings: int = 6) -> pd.DataFrame:
    """The columns text and intent. With fewer `wordings`, some ways to ask never occur."""
    draw = random.Random(seed)
    rows = []
    for _ in range(count):
        intent = draw.choice(list(REQUESTS))
        weights = [9, 9, 9, 1, 1, 1][:wordings]
        (request,) = draw.choices(REQUESTS[intent][:wordings], weights)
        text = draw.choice(OPENINGS) + request.format(thing=draw.choice(THINGS))
        rows.append({"text": text + draw.choice(ENDINGS), "intent": intent})
    return pd.DataFrame(rows, index=pd.RangeIndex(first_id, first_id + count, name="ticket"))
