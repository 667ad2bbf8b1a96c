"""SciPy's sparse LU beside `wgphys solve`, on the five-point Laplacian of a square.

    python direct_solve.py WGPHYS [SIDE...]

Prints seconds for each size, as the median of three. Neither side's time includes reading the file.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse as sparse
from scipy.sparse.linalg import splu

REPEATS = 3


def time_direct(matrix: sparse.csc_matrix) -> float:
    rhs = matrix @ np.ones(matrix.shape[0])
    start = time.perf_counter()
    factors = splu(
        matrix, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}
    )
    solution = factors.solve(rhs)
    seconds = time.perf_counter() - start
    if not np.allclose(solution, 1):
        raise SystemExit("the direct solve is wrong")
    return seconds


def time_wgphys(program: Path, file: Path) -> float:
    command = [
        str(program),
        "solve",
        str(file),
        "--out",
        str(file.with_suffix("")),
        "--overwrite",
        "--json",
    ]
    times = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["time"]
    return float(times["start"] + times["compute"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wgphys", type=Path)
    parser.add_argument("sides", nargs="*", type=int, default=[50, 100, 150, 300, 1000])
    options = parser.parse_args()
    print("rows SciPy wgphys")
    for side in options.sides:
        line = sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side))
        matrix = sparse.kronsum(line, line, format="csc")
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "laplacian.mtx"
            scipy.io.mmwrite(file, matrix, symmetry="symmetric")
            ours = statistics.median(time_wgphys(options.wgphys, file) for _ in range(REPEATS))
        print(
            side * side,
            f"{statistics.median(time_direct(matrix) for _ in range(REPEATS)):.3g} {ours:.3g}",
        )


if __name__ == "__main__":
    main()
