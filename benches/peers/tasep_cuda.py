"""The CUDA baseline for `tasep.half` and `tasep.any`.

The backward update of 80 particles on 160 sites: a replica a thread, the particles' gaps in
registers, and a Philox word for each attempt.
"""

import itertools
import math

import cupy as cp
import numpy as np
from timing import seconds

SITES = 160
PARTICLES = 80
REPLICAS = 1 << 20
STEPS = 2000

MARCH = cp.RawKernel(
    f"#define N {PARTICLES}\n"
    """
    __device__ uint4 philox(uint4 x, unsigned a, unsigned b) {
        #pragma unroll
        for (int round = 0; round < 10; round++, a += 0x9e3779b9u, b += 0xbb67ae85u)
            x = make_uint4(__umulhi(0xcd9e8d57u, x.z) ^ x.y ^ a, 0xcd9e8d57u * x.z,
                           __umulhi(0xd2511f53u, x.x) ^ x.w ^ b, 0xd2511f53u * x.x);
        return x;
    }

    // gaps[i] are the holes ahead of particle i, which follows particle i - 1.
    extern "C" __global__ void march(int* all, int* jumps, unsigned chance, int steps, int run) {
        int replica = blockIdx.x * blockDim.x + threadIdx.x, stride = gridDim.x * blockDim.x;
        int gaps[N], total = 0;
        #pragma unroll
        for (int i = 0; i < N; i++) gaps[i] = all[i * stride + replica];
        for (int step = 0; step < steps; step++) {
            // Those in the cluster of the last particle wait until it has had its turn.
            int ahead = 0, waiting = 0, is_waiting = 1;
            #pragma unroll
            for (int four = 0; four < N / 4; four++) {
                uint4 drawn = philox(make_uint4(replica, step, four, run), 1, 0);
                unsigned words[4] = {drawn.x, drawn.y, drawn.z, drawn.w};
                #pragma unroll
                for (int own = 0; own < 4; own++) {
                    int i = 4 * four + own, is_willing = words[own] < chance;
                    is_waiting &= is_willing & (gaps[i] == 0);
                    waiting += is_waiting;
                    gaps[i] += ahead;
                    ahead = is_willing & (gaps[i] > 0);
                    gaps[i] -= ahead;
                    total += ahead;
                }
            }
            gaps[0] += ahead & (waiting == 0);
            if (ahead && waiting) {
                total += waiting;
                #pragma unroll
                for (int i = 1; i < N; i++) gaps[i] += i == waiting;
            }
        }
        #pragma unroll
        for (int i = 0; i < N; i++) all[i * stride + replica] = gaps[i];
        jumps[replica] = total;
    }
    """,
    "march",
)


def mean_rate(p: float) -> float:
    terms = (p**k * math.comb(SITES - 1 - k, PARTICLES - k) for k in range(1, PARTICLES + 1))
    return PARTICLES * sum(terms) / math.comb(SITES - 1, PARTICLES - 1)


def updates_a_second(p: float, block: int) -> float:
    gaps = cp.full((PARTICLES, REPLICAS), SITES // PARTICLES - 1, dtype=cp.int32)
    jumps, runs = cp.zeros(REPLICAS, dtype=cp.int32), itertools.count()

    def march() -> None:
        numbers = (np.uint32(round(p * 2**32)), np.int32(STEPS), np.int32(next(runs)))
        MARCH((REPLICAS // block,), (block,), (gaps, jumps, *numbers))

    taken = seconds(march)
    # The earlier runs have made the last one stationary.
    error = float(jumps.std()) / math.sqrt(REPLICAS)
    assert abs(float(jumps.mean()) - mean_rate(p) * STEPS) < 5 * error
    return PARTICLES * REPLICAS * STEPS / taken


def speed(p: float) -> float:
    """At the best block size."""
    return max(updates_a_second(p, block) for block in (64, 128))
