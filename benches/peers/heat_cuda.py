"""The CUDA baseline for `heat.fast` and `heat.wide`.

A plain Cartesian five-point stencil in f32, one step a launch, replayed from a graph.
"""

import math
from functools import cache

import cupy as cp
import numpy as np
from timing import graph_of, seconds

CELLS = 2000
STEPS = 10_000
STEPS_PER_GRAPH = 100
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


def updates_a_second(n: int, block: tuple[int, int]) -> float:
    wave = math.pi * round(n / 71) / n
    line = cp.cos(wave * (cp.arange(n) + 0.5))
    start = (300 + 100 * cp.outer(line, line)).astype(cp.float32)
    states = [start.copy(), start.copy()]
    grid = (-(-n // block[0]), -(-n // block[1]))
    STEP.compile()

    def steps() -> None:
        for step in range(STEPS_PER_GRAPH):
            pair = (states[step % 2], states[1 - step % 2])
            STEP(grid, block, (*pair, np.int32(n), np.float32(FOURIER)))

    taken = seconds(graph_of(steps), STEPS // STEPS_PER_GRAPH, lambda: cp.copyto(states[0], start))
    left = (float(states[0][0, 0]) - 300) / (float(start[0, 0]) - 300)
    assert abs(left / math.exp(-2 * wave**2 * FOURIER * STEPS) - 1) < 0.01
    return n * n * STEPS_PER_GRAPH / taken


@cache
def speed() -> float:
    """At the best shape of a block."""
    return max(updates_a_second(CELLS, block) for block in [(32, 8), (128, 2), (256, 1)])
