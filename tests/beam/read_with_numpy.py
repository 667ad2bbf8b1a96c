"""Print the reference values of src/solvers/beam/files/tests/samples.rs, from a reading in NumPy.

    python read_with_numpy.py $WGPHYS_SAMPLES/beam/files

Each file is read by its known layout, in SI. The checksum weights every number by its place in
the array that the solver gets, so a transposed axis or a swapped component changes it.
"""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def show(name: str, values: Array) -> None:
    flat = np.nan_to_num(values.ravel())
    weights = 1 + np.sin(np.arange(flat.size))
    print(f"{name}: shape {values.shape}, checksum {flat @ weights:.12e}")


def x_fastest(values: Array, counts: tuple[int, int, int]) -> Array:
    """From rows with z fastest."""
    return values.reshape(*counts, -1).transpose(2, 1, 0, 3)


def polar_maps(folder: Path) -> None:
    records = (folder / "psi_ring_s03av.nar").read_text().split(" LREC=")[1:]
    runs = ["".join(record.splitlines()[1:]) for record in records]
    rings = [[float(run[16 * i : 16 * i + 16]) for i in range(135)] for run in runs]
    show("psi_ring_s03av.nar", -0.1 * np.array(rings))
    field = -0.1 * np.loadtxt(folder / "psi_ring_carboncycl.dat", skiprows=6).reshape(141, 1440)
    show("psi_ring_carboncycl.dat", field)
    show("psi_ring_carboncycl.dat, one sector", field[:, :180])


def grid_maps(folder: Path) -> None:
    rows = np.loadtxt(folder / "opera_plate_capacitor.table", skiprows=5)
    show("opera_plate_capacitor.table, V/cm", 100 * x_fastest(rows, (11, 11, 11)))
    rows = np.loadtxt(folder / "opera_style_gradient.tab", skiprows=9)
    show("opera_style_gradient.tab, G", 1e-4 * x_fastest(rows[:, 3:6], (6, 6, 6)))
    rows = np.loadtxt(folder / "opera_coils_rz_first12.tab", skiprows=7)
    rows = rows[rows[:, 0] > -1e-9]
    field = np.column_stack([rows[:, 2], 0 * rows[:, 2], rows[:, 3]])
    show("opera_coils_rz_first12.tab", x_fastest(field, (2, 1, 833)))
    rows = np.loadtxt(folder / "comsol_helmholtz.txt", comments="%")
    i, j, k = np.rint(3 * rows[:, :3].T + 7).astype(int)
    cube = np.full((15, 15, 15, 3), np.nan)
    cube[k, j, i] = rows[:, 3:]
    show("comsol_helmholtz.txt, T", cube)
    rows = np.loadtxt(folder / "ansys_rfgun_E.dat", skiprows=2)
    show("ansys_rfgun_E.dat, real", x_fastest(rows[:, 3::2], (3, 3, 457)))
    show("ansys_rfgun_E.dat, imaginary", x_fastest(rows[:, 4::2], (3, 3, 457)))


def lists(folder: Path) -> None:
    for name in ["psi_ring_main_cavity.dat", "psi_ring_flattop_cavity.dat"]:
        show(name, np.loadtxt(folder / name, skiprows=1))
    for name in ["psi_ring_fixpo_orbits.dat", "psi_ring_fixpo_tunes.dat"]:
        show(name, np.loadtxt(folder / name))
    record = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("colour", "<u2")])
    faces = np.fromfile(folder / "container.stl", record, offset=84)
    show("container.stl, m", faces["corners"].astype(np.float64))
    rows = np.loadtxt(folder / "amit_fromfile_particles.dat", skiprows=1)
    show("amit_fromfile_particles.dat, positions", rows[:, [0, 4, 2]])
    show("amit_fromfile_particles.dat, momenta", rows[:, [1, 5, 3]])


if __name__ == "__main__":
    for read in [polar_maps, grid_maps, lists]:
        read(Path(sys.argv[1]))
