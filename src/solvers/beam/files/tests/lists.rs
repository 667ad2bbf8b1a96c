//! Particles and gap profiles.

use super::{assert_close, assert_refused, codes, flat, profile, protons, read, without};

pub(super) const CSV: &str = r#""format": "csv""#;
pub(super) const OPAL: &str = r#""format": "opal", "units": {"momentum": "beta_gamma"}"#;
pub(super) const NPY: &str = r#""format": "npy", "units": {"length": "mm", "momentum": "beta_gamma"}"#;

/// As the solver writes them.
pub(super) const WRITTEN: &str = "\
x [m],y [m],z [m],ux [beta_gamma],uy [beta_gamma],uz [beta_gamma],t [s],charge [C],id,energy [keV]
0.30000000000000004,-1.25,1e-7,0.1,0.2,-3.5e-9,1.5e-6,-2e-15,0,23170.5
0.5,1.75,0,-0.25,0.125,0,1.75e-6,-2e-15,7,35967.1
";
pub(super) const FROMFILE: &str = "2\n1.5 2.5 3.5 4.5 5.5 6.5\n-1e-3 -2e-3 -3e-3 -4e-3 -5e-3 -6e-3\n";
pub(super) const PROFILE: &str = "3\n 0.0e+00 0.5 2.0\n 5.0e-01 1.0 0.0\n 1.0e+00 0.25 -3.5\n";

/// Rows of this `width` that count from 1.
pub(super) fn npy(rows: u8, width: u8) -> Vec<u8> {
    let header = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({rows}, {width}), }}\n");
    let data: Vec<u8> = (1..=rows * width).flat_map(|value| f64::from(value).to_le_bytes()).collect();
    [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes(), &data].concat()
}

#[test]
fn the_solvers_own_list_reads_back_exactly_without_units() {
    let (list, findings) = read(protons, WRITTEN, CSV).unwrap();
    assert_eq!(flat(&list.positions), [0.1 + 0.2, -1.25, 1e-7, 0.5, 1.75, 0.0]);
    assert_eq!(flat(&list.momenta), [0.1, 0.2, -3.5e-9, -0.25, 0.125, 0.0]);
    assert_eq!((list.times, list.charge, list.relative), (Some(vec![1.5e-6, 1.75e-6]), Some(4e-15), false));
    assert!(codes(&findings).is_empty());
    let note = "data.txt: 2 particles, x 0.3 to 0.5, y -1.25 to 1.75, z 0 to 1e-7 m; |βγ| 0.22361 to 0.27951; \
                4e-15 C in all; length in m, momentum in beta_gamma, time in s, charge in C";
    assert_eq!(findings.notes, [note]);
    assert_eq!(read(protons, without(WRITTEN, 3..), CSV).unwrap().0.positions.len(), 1);
}

#[test]
fn opal_offsets_become_horizontal_vertical_and_longitudinal() {
    let (list, _) = read(protons, FROMFILE, OPAL).unwrap();
    assert_eq!(flat(&[list.positions[0], list.momenta[0]]), [1.5, 5.5, 3.5, 2.5, 6.5, 4.5]);
    assert_eq!((list.times, list.charge, list.relative), (None, None, true));
    let (list, _) = read(protons, FROMFILE, &format!(r#"{OPAL}, "relative": false"#)).unwrap();
    assert_eq!(flat(&[list.positions[0], list.momenta[0]]), [1.5, 3.5, 5.5, 2.5, 4.5, 6.5]);
}

#[test]
fn a_header_may_put_opals_columns_in_another_order() {
    let keys = format!(r#"{OPAL}, "relative": false"#);
    for (header, position) in [("x y z ux uy uz", [1.5, 2.5, 3.5]), ("x xp y yp z zp", [1.5, 3.5, 5.5])] {
        let (list, _) = read(protons, format!("{header}\n{FROMFILE}"), &keys).unwrap();
        assert_eq!(list.positions[0].to_array(), position);
    }
}

#[test]
fn momenta_are_divided_by_mc() {
    let text = "pz [MeV/c],py [MeV/c],px [eV/c],x [cm],y [cm],z [cm]\n938.27208816,0,469136044.08,1,2,3\n";
    let (list, _) = read(protons, text, CSV).unwrap();
    assert_close(&flat(&list.positions), &[0.01, 0.02, 0.03]);
    // The mass in kg and the rest energy are each given to 11 or 12 digits.
    assert!(list.momenta[0].distance(glam::DVec3::new(0.5, 0.0, 1.0)) < 1e-10);
}

#[test]
fn an_array_takes_all_its_units_from_the_scene() {
    let (list, _) = read(protons, npy(2, 6), NPY).unwrap();
    assert_close(&flat(&list.positions), &[1e-3, 2e-3, 3e-3, 7e-3, 8e-3, 9e-3]);
    assert_eq!(flat(&list.momenta), [4.0, 5.0, 6.0, 10.0, 11.0, 12.0]);
    let (list, _) = read(protons, npy(1, 8), &NPY.replace('}', r#", "time": "ns", "charge": "pC"}"#)).unwrap();
    assert_close(&[list.times.unwrap()[0], list.charge.unwrap()], &[7e-9, 8e-12]);
    assert_refused(protons, npy(1, 8), NPY, "data.txt: the file states no unit for t");
    assert_refused(protons, npy(1, 6), r#""format": "npy""#, "data.txt: the file states no unit for x");
    assert_refused(protons, npy(6, 2), NPY, "found 6 × 2 numbers");
    assert_refused(protons, &npy(2, 6)[..100], NPY, "data.txt: the file is truncated");
}

#[test]
fn faulty_particle_lists_are_refused() {
    for (text, keys, message) in [
        (FROMFILE.into(), r#""format": "opal""#, r#"no unit for px; give it as in "units": {"momentum""#),
        (without(FROMFILE, 3..), OPAL, "data.txt:2: the file is truncated: it declares 2 rows, and has 1"),
        (FROMFILE.replacen('2', "1", 1), OPAL, "data.txt:3: the file declares 1 rows, but has 2"),
        (WRITTEN.replace("uy", "vy"), CSV, "data.txt: found no column uy or py among"),
        (WRITTEN.replace("id", "px"), CSV, "data.txt: several columns are named ux or px"),
        (WRITTEN.replace("0.5,", "#REF!,"), CSV, "data.txt:3: \"#REF!\" is not a number"),
        (WRITTEN.replace("0.125", "nan"), CSV, "data.txt:3: uy is missing"),
        (WRITTEN.replace("-2e-15,7", "-3e-15,7"), CSV, "particle 2 has -3e-15 C"),
        (WRITTEN.replace("-1.25", "1e300"), CSV, "data.txt: the value 1e300 (in SI) is out of range"),
    ] {
        assert_refused(protons, text, keys, message);
    }
}

#[test]
fn a_gap_profile_needs_no_count() {
    for text in [PROFILE.into(), without(PROFILE, 1..=1)] {
        let (rows, findings) = read(profile, text, "").unwrap();
        assert_eq!(rows, [[0.0, 0.5, 2.0], [0.5, 1.0, 0.0], [1.0, 0.25, -3.5]]);
        assert_eq!(findings.notes, ["data.txt: 3 positions from 0 to 1; relative voltage 0.25 to 1"]);
    }
}

#[test]
fn faulty_gap_profiles_are_refused() {
    for (text, message) in [
        (without(PROFILE, 4..), "data.txt:3: the file is truncated: it declares 3 rows, and has 2"),
        (without(&without(PROFILE, 4..), 1..=1), "not from 0 to 0.5; is the file truncated?"),
        (PROFILE.replace("5.0e-01", "0"), "data.txt:3: the positions must rise"),
        (PROFILE.replace(" 2.0", ""), "data.txt:2: expected 3 columns, found 2"),
    ] {
        assert_refused(profile, text, "", message);
    }
}
