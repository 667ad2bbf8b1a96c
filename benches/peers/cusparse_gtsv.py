"""The cuSPARSE baseline for `wgphys bench porous.tridiagonal`, through CuPy.

    python cusparse_gtsv.py

Solves 1024 random, diagonally dominant systems of 1024 unknowns in f32 with `gtsv2StridedBatch`.
Checks the solution, and prints the microseconds of a batch as JSON: the median of five runs.
"""

import json
import statistics
import time

import cupy as cp
from cupy_backends.cuda.libs import cusparse

LENGTH = 1024
SYSTEMS = 1024
# It solves in place, so each solve of a run has its own right-hand sides.
SOLVES = 200
REPEATS = 5


def microseconds() -> float:
    random = cp.random.default_rng(1)
    lower, upper, own, known = random.random((4, SYSTEMS, LENGTH), dtype=cp.float32)
    diagonal, known = 0.1 + own + lower + upper, known - 0.5
    lower, upper = -lower, -upper
    lower[:, 0] = upper[:, -1] = 0
    rhs = diagonal * known + lower * cp.roll(known, 1, 1) + upper * cp.roll(known, -1, 1)
    bands = [band.data.ptr for band in (lower, diagonal, upper)]
    matrix = [cp.cuda.device.get_cusparse_handle(), LENGTH, *bands]
    size = cusparse.sgtsv2StridedBatch_bufferSizeExt(*matrix, rhs.data.ptr, SYSTEMS, LENGTH)
    scratch, runs = cp.empty(size, dtype=cp.int8), []
    for _ in range(REPEATS + 1):
        batches = [rhs.copy() for _ in range(SOLVES)]
        cp.cuda.runtime.deviceSynchronize()
        begun = time.perf_counter()
        for x in batches:
            cusparse.sgtsv2StridedBatch(*matrix, x.data.ptr, SYSTEMS, LENGTH, scratch.data.ptr)
        cp.cuda.runtime.deviceSynchronize()
        runs.append(time.perf_counter() - begun)
        assert float(abs(batches[-1] - known).max()) < 1e-5
    return 1e6 * statistics.median(runs[1:]) / SOLVES


if __name__ == "__main__":
    print(json.dumps({"gtsv2StridedBatch": microseconds()}))
