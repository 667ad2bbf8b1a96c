"""The baselines for `linear.small` and `linear.large`: microseconds for an iteration in f32."""

from functools import cache
from pathlib import Path

import cupy as cp
import cupyx.scipy.sparse as device_sparse
import numpy as np
import scipy.sparse as sparse
from cupyx.scipy.sparse.linalg import LinearOperator, cg
from numpy.typing import NDArray
from timing import graph_of, seconds

ITERATIONS = 200
KERNELS = cp.RawModule(code=Path(__file__).with_name("cg.cu").read_text())


def varying(index: NDArray[np.int64]) -> NDArray[np.float64]:
    """From 0.5 to 1.5. Twin: src/solvers/linear/benchmark.rs."""
    scrambled = index.astype(np.uint32) * np.uint32(2_654_435_761)
    return 0.5 + scrambled.astype(np.float64) / 2.0**32


def upper_offsets(rows: int) -> list[int]:
    width = round(3 * (rows / 3) ** 0.5)
    return [*range(1, 6), *range(width - 4, width + 5)]


@cache
def system(rows: int) -> tuple[sparse.dia_matrix, NDArray[np.float64]]:
    index = np.arange(rows, dtype=np.int64)
    diagonals = {0: np.zeros(rows)}
    for offset in upper_offsets(rows):
        above, below = (varying((2 * index + step) * 31 + offset) for step in (offset, -offset))
        diagonals[0] += above + below
        diagonals[offset] = diagonals[-offset] = -above[:-offset]
    matrix = sparse.diags(list(diagonals.values()), list(diagonals))
    return matrix, matrix @ varying(index)


def check(x: cp.ndarray) -> None:
    matrix, rhs = system(len(x))
    assert np.linalg.norm(rhs - matrix @ x.get()) < 0.01 * np.linalg.norm(rhs)


def by_library(rows: int) -> float:
    """CuPy's `cg` on compressed rows. For few rows, the time is Python's."""
    matrix, rhs = system(rows)
    a, b = device_sparse.csr_matrix(matrix.astype(np.float32).tocsr()), cp.asarray(rhs, cp.float32)
    inverse = 1 / a.diagonal()
    jacobi = LinearOperator(a.shape, matvec=lambda r: inverse * r, dtype=cp.float32)

    def solve() -> cp.ndarray:
        return cg(a, b, rtol=0, maxiter=ITERATIONS, M=jacobi)[0]

    check(solve())
    return 1e6 * seconds(solve) / ITERATIONS


def by_graph(rows: int) -> float:
    """Hand-written kernels replayed from a graph, at the best block size. It has no stop rule."""
    (matrix, rhs), offsets = system(rows), upper_offsets(rows)
    diagonals = [np.pad(matrix.diagonal(offset), (0, offset)) for offset in [0, *offsets]]
    a, b = cp.asarray(np.array(diagonals, np.float32)), cp.asarray(rhs, cp.float32)
    x, r, z, p, q = (cp.zeros(rows, cp.float32) for _ in range(5))
    sums = cp.zeros((ITERATIONS + 1, 2), cp.float32)
    direct, descend = (KERNELS.get_function(name) for name in ("direct", "descend"))
    count, width = np.int32(rows), np.int32(offsets[-5])

    def start() -> None:
        x[:], r[:], z[:], sums[:] = 0, b, b / a[0], 0
        sums[0, 0] = (r * z).sum()

    def timed(block: int) -> float:
        def iterate() -> None:
            shape = ((-(-rows // block),), (block,))
            for number in map(np.int32, range(ITERATIONS)):
                direct(*shape, (a, z, p, q, sums, count, width, number))
                descend(*shape, (a, p, q, x, r, z, sums, count, number))

        taken = seconds(graph_of(iterate), prepare=start)
        check(x)
        return taken

    return 1e6 * min(map(timed, (128, 256, 1024))) / ITERATIONS
