import re
import subprocess
import time

import pytest
from conftest import ROOT

import mutarank


@pytest.fixture
def client(bundle, tmp_path):
    flags = ["--bundle", bundle, "--state-dir", tmp_path / "state", "--port=0", "--broker-port=0"]
    command = [ROOT / "mutarank", "run", *flags, "--audit-share=0"]
    log = tmp_path / "log"
    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out) as server:
        try:
            deadline = time.monotonic() + 300
            while not (found := re.search(r"Kafka: (\S+)\. ", log.read_text())):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield mutarank.Client(found[1])
        finally:
            server.kill()


def test_inputs_are_queued_and_labels_take_them_out(client, payments, command_line_ranking):
    client.send(payments.new, model=payments.model, model_version="v1")
    queue = client.queue(None, wait="3m")
    assert set(queue.index) == set(payments.new.index)
    assert (queue.score - command_line_ranking.score).abs().max() < 1e-4

    client.label(payments.truth[queue.index[:5]], author="a labeler")
    assert set(client.queue(None, wait="3m").index) == set(queue.index[5:])


def test_labels_without_ids_are_refused():
    with pytest.raises(mutarank.BadInputError, match="no ids"):
        mutarank.Client().label(["a", "b"])
