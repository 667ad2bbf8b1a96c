"""How every baseline is timed."""

import statistics
import time
from collections.abc import Callable

import cupy as cp

REPEATS = 5
# An idle card lowers its clock. As in `wgphys bench`, it works so many seconds before each run.
WAKING = 0.3


def wake() -> None:
    start, values = time.perf_counter(), cp.ones(1 << 24, cp.float32)
    while time.perf_counter() - start < WAKING:
        float(cp.sin(values).sum())


def seconds(
    work: Callable[[], object], times: int = 1, prepare: Callable[[], object] = lambda: None
) -> float:
    """Of one call: the median of five runs of so many `times`, after a warm-up."""
    runs = []
    for _ in range(1 + REPEATS):
        prepare()
        wake()
        cp.cuda.runtime.deviceSynchronize()
        start = time.perf_counter()
        for _ in range(times):
            work()
        cp.cuda.runtime.deviceSynchronize()
        runs.append((time.perf_counter() - start) / times)
    return statistics.median(runs[1:])


def graph_of(launches: Callable[[], object]) -> Callable[[], object]:
    """Records kernel launches, and returns what replays them."""
    with cp.cuda.Stream(non_blocking=True) as stream:
        stream.begin_capture()
        launches()
        graph = stream.end_capture()
    return lambda: graph.launch(stream)
