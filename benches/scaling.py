"""Times wgphys on several numbers of MPI ranks of one thread, for the table of docs/clusters.md.

python3 benches/scaling.py --ranks 1 2 4 8 16 --device cpu
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

SCENES = Path(__file__).parent / "scenes"
ITERATIONS = 300

Summary = dict[str, Any]


def write_poisson(path: Path, side: int) -> None:
    """The five-point Laplacian on a square grid."""
    rows = side * side
    with path.open("w") as out:
        out.write("%%MatrixMarket matrix coordinate real symmetric\n")
        out.write(f"{rows} {rows} {3 * rows - 2 * side}\n")
        for row in range(1, rows + 1):
            out.write(f"{row} {row} 4\n")
            if (row - 1) % side:
                out.write(f"{row} {row - 1} -1\n")
            if row > side:
                out.write(f"{row} {row - side} -1\n")


def seconds(summary: Summary) -> float:
    return float(summary["time"]["compute"])


def microseconds_per_iteration(summary: Summary) -> float:
    return float(
        1e6 * summary["time"]["compute.iterations"] / summary["results"]["iterations"]["value"]
    )


def cases(folder: Path) -> dict[str, tuple[list[str], Callable[[Summary], float]]]:
    def run(scene: str, *settings: str) -> list[str]:
        return ["run", str(SCENES / f"{scene}.json"), *(f"--set={setting}" for setting in settings)]

    def solve(side: int) -> list[str]:
        write_poisson(folder / f"{side}.mtx", side)
        # Neither is met within so few iterations, so all runs make as many.
        limits = ["--tolerance=1e-30", f"--set=max_iterations={min(ITERATIONS, 2 * side)}"]
        return ["solve", str(folder / f"{side}.mtx"), "--set=preconditioner=jacobi", *limits]

    plate = run("plate.elastic", "geometry.element_size=16mm", "preconditioner=jacobi", "expect=[]")
    return {
        "photon [s]": (run("photon.mesh", "histories=4e6"), seconds),
        "tasep [s]": (run("tasep.any", "samples=1024"), seconds),
        "linear.1e6 [us]": (solve(1000), microseconds_per_iteration),
        "linear.1e4 [us]": (solve(100), microseconds_per_iteration),
        "plate [us]": (plate, microseconds_per_iteration),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="wgphys", help="built with --features mpi")
    parser.add_argument("--launcher", default="mpirun")
    parser.add_argument("--ranks", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--repeats", type=int, default=3, help="the median of so many runs")
    parser.add_argument("--only", default="", help="the start of the cases' names")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print("| Ranks |", " | ".join(map(str, options.ranks)), "|")
        for name, (words, measure) in cases(Path(folder)).items():
            if not name.startswith(options.only):
                continue
            medians = []
            for ranks in options.ranks:
                command = [*options.launcher.split(), "-n", str(ranks), options.program, *words]
                command += [
                    "--device",
                    options.device,
                    "--out",
                    f"{folder}/out",
                    "--overwrite",
                    "--json",
                ]
                environment = {**os.environ, "RAYON_NUM_THREADS": "1"}
                runs = [
                    subprocess.run(
                        command, capture_output=True, text=True, env=environment, check=False
                    )
                    for _ in range(options.repeats)
                ]
                if not all(run.stdout for run in runs):
                    raise SystemExit("".join(run.stderr for run in runs))
                medians.append(statistics.median(measure(json.loads(run.stdout)) for run in runs))
            print(f"| {name} |", " | ".join(f"{median:.3g}" for median in medians), "|", flush=True)


if __name__ == "__main__":
    main()
