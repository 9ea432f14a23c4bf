"""The manual's Python, run as it is written."""

import re

from conftest import ROOT


def run_blocks(page, names):
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    ours = [block for block in blocks if page != "README.md" or "import mutarank" in block]
    assert ours
    for block in ours:
        exec(compile(block, page, "exec"), names)
    return names


def test_the_readme(payments):
    names = {**vars(payments), "y_train": payments.labels}
    assert len(run_blocks("README.md", names)["ranked"]) == len(payments.new)


def test_the_notebook_guide(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(ROOT / "examples")
    names = run_blocks("docs/guides/notebook.md", {})
    ranked, truth = names["ranked"], names["truth"]
    wrong = ranked.predicted != truth[ranked.index]
    assert wrong.head(50).sum() >= 40  # The encoder's rounding differs between processors.
    assert names["duel"].verdict.item() == "better"
    assert names["from_log"].index[0] == 2007
