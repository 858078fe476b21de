"""Batches side by side on a CPU. Small operations split badly over cores, and whole batches split well."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import torch

# oneDNN keeps a kernel for each shape of batch. Its 1,024 take a gigabyte over a long run, and save no time. It reads
# these once, at its first use.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "128")
os.environ.setdefault("LRU_CACHE_CAPACITY", "16")

Job = TypeVar("Job")

_MOST_WORKERS = 8  # More would wait on the interpreter lock.
_changing_threads = threading.Lock()


def run_side_by_side(work: Callable[[Job], object], jobs: Sequence[Job]) -> None:
    """Runs `work` on every job, on as many cores in all as torch may use."""
    keep_freed_memory()
    with _changing_threads:
        threads = torch.get_num_threads()
    workers = max(count for count in range(1, _MOST_WORKERS + 1) if threads % count == 0)
    if workers == 1 or len(jobs) < 2 * workers:
        for job in jobs:
            work(job)
        return
    ready = threading.Barrier(workers)

    def take_share(_: int) -> None:
        torch.get_num_threads()  # A thread's first call sets it to the default, which must not come later.
        torch.set_num_threads(threads // workers)
        ready.wait()

    pool = ThreadPoolExecutor(workers)
    try:
        with _changing_threads:
            list(pool.map(take_share, range(workers)))
            torch.set_num_threads(threads)  # The setting is a thread's own, but also the default of later threads.
        list(pool.map(work, jobs))
    finally:
        ready.abort()
        pool.shutdown(cancel_futures=True)


@cache
def keep_freed_memory() -> None:
    """glibc hands freed memory back, and faults it in again, until it has seen one large block freed."""
    torch.empty(31 << 20, dtype=torch.uint8)
