"""The reference of scenes/verification/beam/sector_focusing.json, by SciPy's DOP853.

The field is the formula of docs/beam-model.md. Its slopes are taken by a complex step.
"""

import cmath
import math

import numpy as np
from numpy.typing import NDArray
from scipy import constants
from scipy.integrate import solve_ivp

FIELD, SECTORS, FLUTTER, CORE_RADIUS = -1.2, 4, 0.6, 0.06
START, KINETIC_ENERGY, TIME = [0.26, 0.0, 0.002], 5e6 * constants.e, 1.6e-7
CHARGE_PER_MASS = constants.e / constants.m_p
STEP = 1e-30


def median_field(r: complex, theta: complex) -> complex:
    s = r**SECTORS / (r**SECTORS + CORE_RADIUS**SECTORS)
    f, beta = FLUTTER * s, r * CHARGE_PER_MASS * FIELD / constants.c
    scallop = 1 + f * f * (1 + SECTORS * (1 - s)) / (2 * (SECTORS**2 - 1))
    return FIELD * (1 - f * cmath.cos(SECTORS * theta)) / (cmath.sqrt(1 - beta * beta) * scallop)


def rates(_: float, state: NDArray[np.float64]) -> NDArray[np.float64]:
    """Of the position, and of the momentum over m c."""
    (x, y, z), u = state[:3], state[3:]
    r, theta = math.hypot(x, y), math.atan2(y, x)
    radial = z * median_field(r + STEP * 1j, theta).imag / STEP
    azimuthal = z * median_field(r, theta + STEP * 1j).imag / (STEP * r)
    across = complex(radial, azimuthal) * cmath.exp(1j * theta)
    field, beta = [across.real, across.imag, median_field(r, theta).real], u / math.sqrt(1 + u @ u)
    return np.concatenate([constants.c * beta, CHARGE_PER_MASS * np.cross(beta, field)])


if __name__ == "__main__":
    gamma = 1 + KINETIC_ENERGY / (constants.m_p * constants.c**2)
    start = [*START, 0, math.sqrt(gamma * gamma - 1), 0]
    print(solve_ivp(rates, (0, TIME), start, "DOP853", rtol=1e-12, atol=1e-14).y[:3, -1].tolist())
