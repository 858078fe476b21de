"""Training under `torchrun` against one process, on the same cores."""

import os
import socket
import subprocess
import sys
import time

import pytest
import torch

import egraph
from benchmarks.measuring import DEVICE, loaded

SENTENCES, EPOCHS = 480, 3


@pytest.mark.skipif(DEVICE.type != "cpu" or sys.platform != "linux", reason="compares CPU processes on Linux")
def test_two_training_processes(benchmark, news, tmp_path):
    loaded("news")  # Its encoder is the one that training fetches.
    egraph.write(news[:SENTENCES], tmp_path / "train.jsonl")
    egraph.write(news[SENTENCES : SENTENCES + 16], tmp_path / "dev.jsonl")
    train = ["-m", "egraph", "train", "train.jsonl", "--dev", "dev.jsonl", f"--epochs={EPOCHS}", "-o"]

    def rate(command, threads):
        """Sentences a second after the first epoch."""
        environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": str(max(1, threads))}
        with subprocess.Popen([sys.executable, *command], cwd=tmp_path, env=environment, stderr=subprocess.PIPE) as run:
            ends = [time.perf_counter() for line in run.stderr if line.startswith(b"Epoch")]
        assert run.returncode == 0 and len(ends) == EPOCHS
        return SENTENCES * (EPOCHS - 1) / (ends[-1] - ends[0])

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    torchrun = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={port}"]
    one = rate([*train, "one"], torch.get_num_threads())
    two = benchmark.pedantic(rate, ([*torchrun, *train, "two"], torch.get_num_threads() // 2))
    benchmark.extra_info.update(one_process=one, ratio=two / one)
