"""The CUDA baseline for `wgphys bench heat.fast heat.wide`, through CuPy.

    python heat_cuda.py [CELLS...]

A plain Cartesian five-point stencil in f32, one step a launch, replayed from a graph. Checks the
decay of a mode, and prints cell updates a second as JSON: the median of five runs of 10,000 steps.
"""

import argparse
import json
import math
import statistics
import time

import cupy as cp
import numpy as np

STEPS = 10_000
STEPS_PER_GRAPH = 100
REPEATS = 5
# The step, times the diffusivity, over the square of a cell's side.
FOURIER = 0.05

STEP = cp.RawKernel(
    """
    extern "C" __global__ void step(const float* __restrict__ old, float* next, int n, float f) {
        int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
        if (x >= n || y >= n) return;
        int i = y * n + x;
        float own = old[i];
        float across = (old[i - (x > 0)] - own) + (old[i + (x < n - 1)] - own);
        float along = (old[i - n * (y > 0)] - own) + (old[i + n * (y < n - 1)] - own);
        next[i] = own + f * (across + along);
    }
    """,
    "step",
)


def speed(n: int, block: tuple[int, int]) -> float:
    wave = math.pi * round(n / 71) / n
    line = cp.cos(wave * (cp.arange(n) + 0.5))
    start = (300 + 100 * cp.outer(line, line)).astype(cp.float32)
    states = [start.copy(), start.copy()]
    grid, stream = (-(-n // block[0]), -(-n // block[1])), cp.cuda.Stream(non_blocking=True)
    STEP.compile()
    cp.cuda.runtime.deviceSynchronize()
    with stream:
        stream.begin_capture()
        for step in range(STEPS_PER_GRAPH):
            pair = (states[step % 2], states[1 - step % 2])
            STEP(grid, block, (*pair, np.int32(n), np.float32(FOURIER)))
        graph, runs = stream.end_capture(), []
        for _ in range(REPEATS + 1):
            states[0][:] = start
            stream.synchronize()
            begun = time.perf_counter()
            for _ in range(STEPS // STEPS_PER_GRAPH):
                graph.launch()
            stream.synchronize()
            runs.append(time.perf_counter() - begun)
    left = (float(states[0][0, 0]) - 300) / (float(start[0, 0]) - 300)
    assert abs(left / math.exp(-2 * wave**2 * FOURIER * STEPS) - 1) < 0.01
    return n * n * STEPS / statistics.median(runs[1:])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cells", nargs="*", type=int, default=[2000])
    blocks = [(32, 8), (128, 2), (256, 1)]
    print(json.dumps({n: max(speed(n, own) for own in blocks) for n in parser.parse_args().cells}))
