"""The CUDA and cuFFT baselines for `beam.track`, `beam.deposit` and `beam.poisson`."""

import math
from collections.abc import Callable
from pathlib import Path

import cupy as cp
import numpy as np
from cupy.cuda import cufft
from timing import seconds

KERNELS = cp.RawModule(
    code=Path(__file__).with_name("beam.cu").read_text(), options=("--use_fast_math", "-std=c++17")
)


def gaussian(count: int, center: list[float], sigma: float) -> cp.ndarray:
    """Rows of x, y, z and 0."""
    points = np.zeros((count, 4), np.float32)
    points[:, :3] = np.random.default_rng(1).normal(center, sigma, (count, 3))
    return cp.asarray(points)


def track() -> float:
    """Particle-steps a second, at the best block size. Twin: beam/benchmarks/track.rs."""
    count, steps, middle, radius, tune = 1_000_000, 2300, 63.5, 30.0, 0.1
    momentum, angle = 0.146388, 2 * math.pi / 500
    gamma = math.hypot(1, momentum)
    light_step = radius * angle * gamma / momentum
    electric, magnetic = cp.zeros((2, 128, 128, 128, 4), cp.float32)
    heights = cp.arange(128)[:, None, None] - middle
    electric[..., 2] = -((tune * angle) ** 2) * gamma / light_step * heights
    magnetic[..., 2] = -angle * gamma
    start = gaussian(count, [middle + radius, middle, middle], 1.0)
    positions, momenta = cp.empty_like(start), cp.empty_like(start)
    arguments = (
        positions,
        momenta,
        electric,
        magnetic,
        np.int32(count),
        np.int32(steps),
        np.float32(light_step),
    )

    def run(block: int) -> Callable[[], None]:
        def work() -> None:
            positions[:], momenta[:] = start, cp.asarray([0, momentum, 0, 0], cp.float32)
            KERNELS.get_function("track")((-(-count // block),), (block,), arguments)

        return work

    best = min(seconds(run(block)) for block in (64, 128, 256))
    expected = start + radius * cp.asarray(
        [math.cos(steps * angle) - 1, math.sin(steps * angle), 0, 0]
    )
    expected[:, 2] = middle + (start[:, 2] - middle) * math.cos(tune * steps * angle)
    assert float(cp.abs(positions - expected).max()) < 0.01
    return count * steps / best


def deposit() -> float:
    """Particles a second."""
    count = 10_000_000
    positions, charges = gaussian(count, [15.5] * 3, 4.0), cp.zeros(32**3, cp.float32)

    def work() -> None:
        KERNELS.get_function("deposit")(
            (-(-count // 256),), (256,), (positions, charges, np.int32(count))
        )

    work()
    inside = int(((positions[:, :3] >= 0) & (positions[:, :3] < 31)).all(axis=1).sum())
    assert abs(float(charges.sum(dtype=cp.float64)) / inside - 1) < 1e-4
    return count / seconds(work, 100)


def poisson() -> float:
    """Microseconds for two real transforms of 256³ and a product, the charge being padded."""
    n = 128
    offsets = cp.minimum(cp.arange(2 * n), 2 * n - cp.arange(2 * n)).astype(cp.float64) ** 2
    distance = cp.sqrt(offsets[:, None, None] + offsets[None, :, None] + offsets[None, None, :])
    green = (cp.fft.rfftn(1 / cp.maximum(distance, 0.5)).real / (2 * n) ** 3).astype(
        cp.float32, order="C"
    )
    charges = cp.zeros((2 * n,) * 3, cp.float32)
    charges[:n, :n, :n] = cp.asarray(np.random.default_rng(1).random((n,) * 3, np.float32))
    spectrum, potential = cp.empty(green.shape, cp.complex64), cp.empty_like(charges)
    forward, back = (
        cufft.PlanNd(
            (2 * n,) * 3, given.shape, 1, 1, made.shape, 1, 1, kind, 1, "C", 2, made.shape[2]
        )
        for given, made, kind in [
            (charges, spectrum, cufft.CUFFT_R2C),
            (spectrum, potential, cufft.CUFFT_C2R),
        ]
    )

    def work() -> None:
        forward.fft(charges, spectrum, cufft.CUFFT_FORWARD)
        cp.multiply(spectrum, green, out=spectrum)
        back.fft(spectrum, potential, cufft.CUFFT_INVERSE)

    taken = seconds(work, 100)
    assert abs(float(potential[0, 0, 0] / (charges / cp.maximum(distance, 0.5)).sum()) - 1) < 1e-4
    return 1e6 * taken
