"""Runs the CUDA, CuPy, cuFFT and cuSPARSE baselines beside `wgphys bench`, and prints the ratios.

    python benches/peers/ratios.py [NAME...]

It needs an NVIDIA card, CuPy and SciPy. All run at the full size, and check their answers.
"""

import argparse
import json
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import beam_cuda
import cupy as cp
import cupy_cg
import cusparse_gtsv
import heat_cuda
import tasep_cuda

# Each gives its speed in the unit of the case.
PEERS: list[tuple[str, str, Callable[[], float]]] = [
    ("linear.small", "CuPy and cuSPARSE", lambda: cupy_cg.by_library(15_123)),
    ("linear.small", "CUDA graph", lambda: cupy_cg.by_graph(15_123)),
    ("linear.large", "CuPy and cuSPARSE", lambda: cupy_cg.by_library(4_000_000)),
    ("linear.large", "CUDA graph", lambda: cupy_cg.by_graph(4_000_000)),
    ("beam.track", "CUDA", beam_cuda.track),
    ("beam.deposit", "CUDA", beam_cuda.deposit),
    ("beam.poisson", "cuFFT", beam_cuda.poisson),
    ("tasep.half", "CUDA", lambda: tasep_cuda.speed(0.5)),
    ("tasep.any", "CUDA", lambda: tasep_cuda.speed(0.3)),
    ("heat.fast", "CUDA graph", heat_cuda.speed),
    ("heat.wide", "CUDA graph, f32", heat_cuda.speed),
    ("porous.tridiagonal", "cuSPARSE", cusparse_gtsv.microseconds),
]


def bench(options: argparse.Namespace, cases: list[str]) -> dict[str, Any]:
    command = [options.program, "bench", *cases, "--size=1", "--json", "--device", options.device]
    text = options.bench.read_text() if options.bench else subprocess.check_output(command)
    summary: dict[str, Any] = json.loads(text)
    card = cp.cuda.runtime.getDeviceProperties(cp.cuda.Device().id)["name"].decode()
    if summary["device"]["name"] != card:
        raise SystemExit(f"wgphys ran on {summary['device']['name']}, but CUDA would run on {card}")
    if summary["scene"] != {"size": 1, "set": []}:
        raise SystemExit("the bench file must be made with --size 1, and no --set")
    return summary


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="cases or solvers; by default, all")
    parser.add_argument("--program", default="wgphys")
    parser.add_argument("--device", default="gpu", help="as wgphys takes it")
    parser.add_argument("--bench", type=Path, help="a bench file of this card, in place of a run")
    options = parser.parse_args()
    peers = [peer for peer in PEERS if peer[0].startswith(tuple(options.names or [""]))]
    if not peers:
        raise SystemExit(f"no case of {', '.join(options.names)} has a baseline")
    summary = bench(options, [case for case, _, _ in peers])
    print(f"{summary['device']['name']}, CuPy {cp.__version__}\n")
    print("| Case | Unit | wgphys | Baseline | Its speed | wgphys is so many times as fast |")
    print("|---|---|---|---|---|---|")
    for case, label, measure in peers:
        result = summary["results"].get(case)
        if not result or result["value"] is None:
            raise SystemExit(f"wgphys has no speed for {case}")
        ours, unit, theirs = result["value"], result["unit"], measure()
        ratio = ours / theirs if unit.endswith("/s") else theirs / ours
        print(
            f"| {case} | {unit} | {ours:.3g} | {label} | {theirs:.3g} | {ratio:.2f} |", flush=True
        )


if __name__ == "__main__":
    main()
