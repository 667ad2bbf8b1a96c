"""Prints the most memory that the card and the host hold, as runs grow larger and longer.

    python benches/memory.py [NAME...]

It needs Linux, and one NVIDIA card that nothing else uses. The driver's own memory is included.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

SCENES = Path(__file__).parent / "scenes"
RKL2 = "time.method=rkl2 time.step=null time.end=5e-6"


def grid(axes: str, count: int) -> str:
    return " ".join(f"grid.{axis}.count={count}" for axis in axes)


# A benchmark's scene, and its settings.
CASES: list[tuple[str, str]] = [
    ("photon.mesh", "histories=1e9"),
    ("photon.mesh", "histories=1e10"),
    ("plate.elastic", ""),
    ("plate.inelastic", ""),
    ("plate.inelastic", "steps=[1,27,15,15]"),
    ("beam.step", ""),
    ("beam.step", "tracking.turns=50"),
    ("beam.step", "bunch.particles=1e6"),
    ("beam.step", "bunch.particles=1e7 tracking.turns=0.2"),
    ("tasep.any", ""),
    ("tasep.any", "samples=10485760"),
    ("heat.wide", ""),
    ("heat.wide", "time.end=5e-3"),
    ("heat.wide", grid("rz", 6000) + " time.end=5e-6 time.step=5e-9"),
    ("heat.wide", RKL2),
    ("heat.wide", f"{grid('rz', 6000)} {RKL2}"),
    ("porous.step", grid("xy", 32)),
    ("porous.step", ""),
    ("porous.step", "time.end=1000"),
]


def peaks(program: str, scene: str, settings: str) -> tuple[int, int]:
    """Of the card and of the host, in MiB."""
    query = ["--query-gpu=memory.used", "--format=csv,noheader,nounits", "--loop-ms=10"]
    changes = [f"--set={setting}" for setting in [*settings.split(), "expect=[]"]]
    with tempfile.TemporaryDirectory() as out, tempfile.TemporaryFile() as log:
        command = [program, "run", f"{SCENES}/{scene}.json", "--device=gpu", f"--out={out}"]
        with subprocess.Popen(["nvidia-smi", *query], stdout=log) as watch:
            run = subprocess.Popen(command + changes, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(run.pid, 0)
            watch.terminate()
        if status:
            raise SystemExit(f"{scene} {settings} failed")
        log.seek(0)
        return max(map(int, log.read().split())), usage.ru_maxrss // 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="scenes or solvers; by default, all")
    parser.add_argument("--program", default="wgphys")
    options = parser.parse_args()
    cases = [case for case in CASES if case[0].startswith(tuple(options.names or [""]))]
    if not cases:
        raise SystemExit(f"no case of {', '.join(options.names)} is measured")
    print("| Scene | Settings | Card [MiB] | Host [MiB] |\n|---|---|---|---|")
    for scene, settings in cases:
        card, host = peaks(options.program, scene, settings)
        print(f"| {scene} | {settings} | {card} | {host} |", flush=True)


if __name__ == "__main__":
    main()
