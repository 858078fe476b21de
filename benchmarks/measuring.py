"""The yardstick, and how everything else is timed."""

import gc
import statistics
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import pytest
import torch

import egraph

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
ROWS = defaultdict(dict)  # the closing table: a model's name to its figures


def loaded(model):
    """A parser, unless its encoder is neither cached nor within reach."""
    try:
        return egraph.EventParser(model)
    except egraph.ModelError as error:
        pytest.skip(str(error))


def seconds(work):
    started = time.perf_counter()
    work()
    if DEVICE.type == "cuda":
        torch.cuda.synchronize()
    return time.perf_counter() - started


def rate(benchmark, work, count, rounds=3):
    """Items a second in the median round."""
    return count / statistics.median(timed_rounds(benchmark, work, rounds))


def timed_rounds(benchmark, work, rounds):
    times = []
    benchmark.pedantic(lambda: times.append(seconds(work)), rounds=rounds)
    return times


def latency(parser, texts):
    """The median seconds for one sentence through a warm parser."""
    for text in texts:
        parser(text)
    return statistics.median(seconds(lambda text=text: parser(text).events) for text in texts)


@torch.inference_mode()
def yardstick(encoder, tokenizer, texts):
    """Sentences a second through `transformers` in float32: batches of 16 in order, tokenizing not timed."""
    encoder = encoder.float().eval().to(DEVICE)
    batches = []
    for start in range(0, len(texts), 16):
        rows = [torch.tensor(encoding.ids) for encoding in tokenizer.encode_batch(texts[start : start + 16])]
        ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1).to(DEVICE)
        batches.append({"input_ids": ids.clamp(min=0), "attention_mask": (ids >= 0).long()})

    def run(batches):
        for batch in batches:
            encoder(**batch)

    run(batches if DEVICE.type == "cuda" else batches[:1])
    return len(texts) / seconds(lambda: run(batches))


@contextmanager
def peak_memory(row, key):
    """Records peak megabytes: the GPU's, or on Linux the whole process's."""
    gc.collect()
    reset = Path("/proc/self/clear_refs")
    if DEVICE.type == "cuda":
        torch.cuda.reset_peak_memory_stats()
    elif reset.exists():
        reset.write_text("5")
    yield
    if DEVICE.type == "cuda":
        row[key] = torch.cuda.max_memory_allocated() / 1e6
    elif reset.exists():
        row[key] = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
