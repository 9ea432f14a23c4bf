"""Installs outside the checkout. Only pandas and the build tools come from this environment."""

import os
import pickle
import subprocess
import sys

import pandas as pd
import pytest
from conftest import ROOT

SCAN = """
import pickle, mutarank
assert "venv" in mutarank.__file__
train, new, scores = pickle.load(open("frames", "rb"))
mutarank.scan(train, new, predictions=scores).score.to_pickle("scores")
"""
EVALUATE = """
import pickle, mutarank
train, _, scores = pickle.load(open("frames", "rb"))
bundle = mutarank.prepare(train[:600], predictions=scores)
assert len(mutarank.evaluate(bundle, train[600:], predictions=scores)) > 5
"""
PIP = ["--no-index", "--no-build-isolation", "--no-cache-dir", "--disable-pip-version-check"]


@pytest.fixture
def run(tmp_path):
    """Runs a program of a new virtual environment."""
    venv = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--system-site-packages", venv], check=True)
    path = f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}"

    def run_there(*words, check=True, **variables):
        done = subprocess.run(
            words,
            cwd=tmp_path,
            env={**os.environ, "PATH": path, **variables},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0 or not check, done.stdout + done.stderr
        return done

    return run_there


@pytest.fixture
def assert_ranks(run, tmp_path, payments, command_line_ranking):
    def check():
        frames = payments.train.assign(label=payments.labels), payments.new, payments.scores
        (tmp_path / "frames").write_bytes(pickle.dumps(frames))
        run("python", "-c", SCAN)
        scores = pd.read_pickle(tmp_path / "scores")
        assert list(scores.items()) == list(command_line_ranking.score.items())

    return check


def test_the_tables_only_wheel(run, assert_ranks, tmp_path):
    run("pip", "wheel", *PIP, "--no-deps", ROOT / "python", MUTARANK_WHEEL="tables")
    (wheel,) = tmp_path.glob("mutarank_tables-*.whl")
    assert wheel.stat().st_size < 100_000_000
    run("pip", "install", *PIP, wheel)
    assert_ranks()

    resources = ROOT / "engine/src/test/resources"
    onnx = ["--bundle", resources / "stored/format-4-table.bundle"]
    run("mutarank", "rank", *onnx, "--inputs", resources / "tables/rows.csv", "--out=ranked.csv")
    run("mutarank", "doctor")
    assert "Leaving out retraining" in run("python", "-c", EVALUATE).stderr
    graph = ["--bundle", resources / "stored/format-3-node.bundle"]
    for words in (["rank", *graph, "--out=ranked.csv"], ["run", *onnx, "--broker-port=0"]):
        refused = run("mutarank", *words, check=False)
        assert refused.returncode == 2
        assert "install the wheel mutarank" in refused.stdout + refused.stderr


def test_an_install_from_a_git_url(run, assert_ranks):
    run("pip", "install", *PIP, f"git+{ROOT.as_uri()}#subdirectory=python")
    assert_ranks()
    assert "PyTorch" in run("mutarank", "doctor", "--device=cpu").stdout

    ask = "COMP_WORDS=(mutarank scan --pre) COMP_CWORD=2 COMP_LINE='mutarank scan --pre'"
    script = f'source <(mutarank completion); {ask}; _complete_mutarank; echo "${{COMPREPLY[@]}}"'
    assert run("bash", "-c", script).stdout.strip() == "--predictions"
