//! Other people's files, against the checksums that `tests/beam/read_with_numpy.py` prints.

use super::super::{Findings, GridMap, grid_map, mesh, polar_map};
use super::{Reader, assert_close, codes, flat, profile, protons, read_path};
use crate::formats::columns;
use crate::testing::sample;

fn read<T>(reader: Reader<T>, name: &str, keys: &str) -> Option<(T, Findings)> {
    Some(read_path(reader, &sample(&format!("beam/files/{name}"))?, keys).unwrap())
}

/// The script prints 13 digits, and sums in another order.
#[track_caller]
fn assert_checksum(values: &[f64], expected: f64) {
    let terms = values.iter().enumerate().filter(|(_, value)| !value.is_nan());
    let sum: f64 = terms.map(|(i, value)| value * (1.0 + (i as f64).sin())).sum();
    assert!((sum / expected - 1.0).abs() < 1e-11, "{sum:e} is not {expected:e}");
}

#[track_caller]
fn assert_grid(map: &GridMap, counts: [usize; 3], first: [f64; 3], last: [f64; 3]) {
    assert_eq!(map.counts, counts);
    assert_close(&map.origin.to_array(), &first);
    assert_close(&[0, 1, 2].map(|i| map.origin[i] + map.spacing[i] * (counts[i] - 1) as f64), &last);
}

#[test]
fn the_maps_of_the_psi_ring() {
    for (name, keys, first_radius, angles, checksum) in [
        ("psi_ring_s03av.nar", r#""format": "psi_ring", "symmetry": 8"#, 1.9, 135, -1.258446953834e+04),
        ("psi_ring_carboncycl.dat", r#""format": "carboncycl""#, 1.8, 1440, -1.394935732188e+05),
        ("psi_ring_carboncycl.dat", r#""format": "carboncycl", "symmetry": 8"#, 1.8, 180, -1.743772931723e+04),
    ] {
        let Some((map, findings)) = read(polar_map, name, keys) else { return };
        assert_eq!((map.angles, map.values.len(), codes(&findings)), (angles, 141 * angles, vec![]));
        assert_close(&[map.first_radius, map.radial_step, map.first_angle], &[first_radius, 0.02, 0.0]);
        assert_checksum(&map.values, checksum);
    }
}

#[test]
fn an_opera_table_without_coordinates() {
    let keys = r#""format": "opera", "field": "electric", "units": {"field": "V/cm"},
        "grid": {"x": ["-5 cm", "5 cm"], "y": ["-5 cm", "5 cm"], "z": ["-5 cm", "5 cm"]}"#;
    let Some((map, _)) = read(grid_map, "opera_plate_capacitor.table", keys) else { return };
    assert_grid(&map, [11; 3], [-0.05; 3], [0.05; 3]);
    assert_checksum(&flat(&map.real), -1.165322968096e+06);
}

#[test]
fn an_opera_table_with_placeholders() {
    let keys = r#""format": "opera", "field": "magnetic", "units": {"length": "cm", "field": "G"}"#;
    let Some((map, _)) = read(grid_map, "opera_style_gradient.tab", keys) else { return };
    assert_grid(&map, [6; 3], [0.0; 3], [1.0; 3]);
    assert_checksum(&flat(&map.real), 1.078621584785e+02);
}

#[test]
fn an_opera_table_in_r_and_z() {
    let keys = r#""format": "opera", "field": "magnetic", "axisymmetric": true"#;
    let Some((map, _)) = read(grid_map, "opera_coils_rz_first12.tab", keys) else { return };
    assert_grid(&map, [2, 1, 833], [0.0, 0.0, -1.0], [0.003, 0.0, 1.496]);
    assert_checksum(&flat(&map.real), 4.274730522726e+01);
}

#[test]
fn a_comsol_export_of_a_sphere() {
    let keys = r#""format": "comsol", "field": "magnetic", "units": {"length": "m", "field": "T"}"#;
    let Some((map, findings)) = read(grid_map, "comsol_helmholtz.txt", keys) else { return };
    assert_grid(&map, [15; 3], [-7.0 / 3.0; 3], [7.0 / 3.0; 3]);
    assert_eq!(codes(&findings), ["missing_points"]);
    assert_eq!(map.real.iter().filter(|value| value.is_finite()).count(), 1791);
    assert_checksum(&flat(&map.real), -4.433260070643e-04);
}

#[test]
fn a_complex_ansys_export() {
    let keys = r#""format": "ansys", "field": "electric", "units": {"field": "V/m"}"#;
    let Some((map, findings)) = read(grid_map, "ansys_rfgun_E.dat", keys) else { return };
    assert_grid(&map, [3, 3, 457], [-1e-3, -1e-3, 0.0], [1e-3, 1e-3, 0.114]);
    assert!(codes(&findings).is_empty());
    assert_checksum(&flat(&map.real), 1.508605363485e+11);
    assert_checksum(&flat(&map.imaginary.unwrap()), -2.865118687700e+08);
}

#[test]
fn the_gap_profiles_of_the_psi_ring() {
    for (name, checksum) in
        [("psi_ring_main_cavity.dat", 3.374963837635e+01), ("psi_ring_flattop_cavity.dat", 2.378969890338e+01)]
    {
        let Some((rows, _)) = read(profile, name, "") else { return };
        assert_eq!(rows.len(), 21);
        assert_checksum(rows.as_flattened(), checksum);
    }
}

/// No scene names these: they are references for the solver's tests.
#[test]
fn the_orbits_and_tunes_of_the_psi_ring() {
    for (name, checksum) in
        [("psi_ring_fixpo_orbits.dat", 9.174332009743e+05), ("psi_ring_fixpo_tunes.dat", 6.998708054750e+04)]
    {
        let Some(path) = sample(&format!("beam/files/{name}")) else { return };
        let rows = columns::read::<3>(&path).unwrap().rows;
        assert_eq!(rows.len(), 230);
        assert_checksum(&rows.iter().flat_map(|row| row.values).collect::<Vec<_>>(), checksum);
    }
}

#[test]
fn a_binary_stl() {
    let Some((triangles, _)) = read(mesh, "container.stl", r#""unit": "m""#) else { return };
    assert_eq!(triangles.len(), 508);
    assert_checksum(&flat(triangles.as_flattened()), 3.705934738286e+00);
}

#[test]
fn opal_particles() {
    let keys = r#""format": "opal", "units": {"momentum": "beta_gamma"}"#;
    let Some((list, _)) = read(protons, "amit_fromfile_particles.dat", keys) else { return };
    assert_eq!(list.positions.len(), 10_000);
    assert_checksum(&flat(&list.positions), -1.177864654955e+00);
    assert_checksum(&flat(&list.momenta), -4.028823698139e-04);
}
