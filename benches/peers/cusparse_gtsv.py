"""The cuSPARSE baseline for `porous.tridiagonal`: `gtsv2StridedBatch` on random systems in f32."""

import cupy as cp
from cupy_backends.cuda.libs import cusparse
from timing import seconds

LENGTH = 1024
SYSTEMS = 1024
# It solves in place, so each solve of a run has its own right-hand sides.
SOLVES = 200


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
    scratch, batches = cp.empty(size, dtype=cp.int8), cp.empty((SOLVES, *rhs.shape), cp.float32)
    pointers = [x.data.ptr for x in batches]

    def solve_all() -> None:
        for x in pointers:
            cusparse.sgtsv2StridedBatch(*matrix, x, SYSTEMS, LENGTH, scratch.data.ptr)

    taken = seconds(solve_all, prepare=lambda: cp.copyto(batches, rhs))
    assert float(abs(batches[-1] - known).max()) < 1e-5
    return 1e6 * taken / SOLVES
