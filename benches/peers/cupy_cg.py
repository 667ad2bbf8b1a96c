"""Jacobi-CG through CuPy and cuSPARSE, on the matrices of `wgphys bench linear`.

    python cupy_cg.py [ROWS...]

Prints microseconds per f32 iteration as JSON: the median of five solves of 200 iterations.
"""

import argparse
import json
import statistics
import time

import cupy as cp
import cupyx.scipy.sparse as device_sparse
import numpy as np
import scipy.sparse as sparse
from cupyx.scipy.sparse.linalg import LinearOperator, cg
from numpy.typing import NDArray

ITERATIONS = 200
REPEATS = 5


def varying(index: NDArray[np.int64]) -> NDArray[np.float64]:
    """From 0.5 to 1.5. Twin: src/solvers/linear/benchmark.rs."""
    scrambled = index.astype(np.uint32) * np.uint32(2_654_435_761)
    return 0.5 + scrambled.astype(np.float64) / 2.0**32


def banded(rows: int) -> sparse.csr_matrix:
    width = round(3 * (rows / 3) ** 0.5)
    index = np.arange(rows, dtype=np.int64)
    diagonals = {0: np.zeros(rows)}
    for offset in [*range(1, 6), *range(width - 4, width + 5)]:
        above, below = (varying((2 * index + step) * 31 + offset) for step in (offset, -offset))
        diagonals[0] += above + below
        diagonals[offset] = diagonals[-offset] = -above[:-offset]
    return sparse.diags(list(diagonals.values()), list(diagonals), format="csr")


def measure(rows: int) -> dict[str, float]:
    matrix = banded(rows)
    rhs = matrix @ varying(np.arange(rows, dtype=np.int64))
    a, b = device_sparse.csr_matrix(matrix.astype(np.float32)), cp.asarray(rhs, dtype=cp.float32)
    inverse = 1 / a.diagonal()
    jacobi = LinearOperator(a.shape, matvec=lambda r: inverse * r, dtype=cp.float32)
    seconds = []
    for _ in range(1 + REPEATS):
        cp.cuda.Device().synchronize()
        start = time.perf_counter()
        x, _ = cg(a, b, rtol=0, maxiter=ITERATIONS, M=jacobi)
        cp.cuda.Device().synchronize()
        seconds.append(time.perf_counter() - start)
    residual = float(np.linalg.norm(rhs - matrix @ x.get()) / np.linalg.norm(rhs))
    if not residual < 0.01:
        raise SystemExit(
            f"{rows} rows: the residual is {residual}, and a wrong answer has no speed"
        )
    return {"us/iteration": 1e6 * statistics.median(seconds[1:]) / ITERATIONS, "residual": residual}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, default=[15_123, 4_000_000])
    print(json.dumps({rows: measure(rows) for rows in parser.parse_args().rows}, indent=2))


if __name__ == "__main__":
    main()
