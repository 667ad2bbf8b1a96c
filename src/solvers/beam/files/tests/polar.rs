//! Maps of the median plane.

use std::f64::consts::TAU;

use super::super::polar_map;
use super::{assert_close, assert_refused, codes, read, without};

pub(super) const CARBONCYCL: &str = r#""format": "carboncycl", "symmetry": 4"#;
pub(super) const PSI_RING: &str = r#""format": "psi_ring", "symmetry": 4"#;
pub(super) const CSV: &str = r#""format": "csv", "symmetry": 4"#;

/// In kG, at four radii from 100 mm by 0.5 mm, and three angles 30° apart.
fn stored(radius: usize, angle: usize) -> f64 {
    -10.5 - radius as f64 - 0.25 * (angle % 3) as f64
}

fn values(angles: usize) -> String {
    (0..4).map(|i| (0..angles).map(|j| format!(" {}", stored(i, j))).collect::<String>() + "\n").collect()
}

pub(super) fn carboncycl() -> String {
    "100.0\n-2\n0\n30.0\n3\n4\n".to_owned() + &values(3)
}

pub(super) fn psi_ring() -> String {
    let record = |i: usize| {
        // The minus signs touch.
        let run: String = (0..3).map(|j| format!("{:.9}E+02", stored(i, j) / 100.0)).collect();
        format!(
            " LREC=   12      IENT=    2      IREC=    {}\n{run}\n{}",
            i + 1,
            " 0.1E+01-0.2E-01 0.3E+01\n".repeat(3)
        )
    };
    "100.0\n0.5\n0.0\n30.0\n LABEL=TEST\n CFELD=FIELD NREC= 4 NPAR= 3\n LPAR= 3 IENT= 1 IPAR= 1\n 3 4 3\n \
     LPAR= 2 IENT= 2 IPAR= 2\n 0.1E+01 0.2E+01\n LPAR= 9 IENT= 3 IPAR= 3\n 4 SECTORS\n"
        .to_owned()
        + &(0..4).map(record).collect::<String>()
}

pub(super) fn csv() -> String {
    let row = |k: usize| format!("{},{},{}\n", 100.0 + 0.5 * (k / 3) as f64, 30 * (k % 3), -stored(k / 3, k % 3));
    "r [mm],theta [deg],Bz [kG]\n".to_owned() + &(0..12).map(row).collect::<String>()
}

#[test]
fn all_formats_give_the_field_that_acts() {
    let expected: Vec<f64> = (0..12).map(|k| -0.1 * stored(k / 3, k % 3)).collect();
    for (text, keys) in [
        (carboncycl(), CARBONCYCL),
        (psi_ring(), PSI_RING),
        (csv(), CSV),
        // With the closing angle, and all the way round.
        ("100 0.5 0 30 4 4\n".to_owned() + &values(4), CARBONCYCL),
        ("100 0.5 0 30 12 4\n".to_owned() + &values(12), CARBONCYCL),
    ] {
        let (map, findings) = read(polar_map, text, keys).unwrap();
        assert_eq!((map.symmetry, map.angles, codes(&findings)), (4, 3, vec![]));
        assert_close(&[map.first_radius, map.radial_step, map.first_angle], &[0.1, 5e-4, 0.0]);
        assert_close(&map.values, &expected);
    }
}

#[test]
fn the_note_gives_grid_range_and_units() {
    let note = "data.txt: 4 radii from 0.1 to 0.1015 m, 3 angles over 90° from 0°; Bz 1.05 to 1.4 T \
                (minus the stored field); length in mm, angle in deg, field in kG";
    assert_eq!(read(polar_map, carboncycl(), CARBONCYCL).unwrap().1.notes, [note]);
}

#[test]
fn the_first_angle_need_not_be_zero() {
    let (map, _) = read(polar_map, "100 0.5 -45 30 3 4\n".to_owned() + &values(3), CARBONCYCL).unwrap();
    assert_close(&[map.first_angle], &[-TAU / 8.0]);
}

#[test]
fn a_table_without_angles_is_axisymmetric() {
    let (map, _) = read(polar_map, "r [m],B [T]\n0,1\n1,2\n2,3\n3,5\n", r#""format": "csv""#).unwrap();
    assert_eq!((map.angles, map.radial_step, map.values), (1, 1.0, vec![1.0, 2.0, 3.0, 5.0]));
}

#[test]
fn a_closing_angle_that_differs_gets_a_warning() {
    let text = "100 0.5 0 30 4 4\n".to_owned() + &values(4).replace("-10.5\n", "-10.6\n");
    assert_eq!(codes(&read(polar_map, text, CARBONCYCL).unwrap().1), ["open_map"]);
}

#[test]
fn faulty_maps_are_refused() {
    let unlike = "100 0.5 0 30 12 4\n".to_owned() + &values(12).replace("-11\n", "-12\n");
    for (text, keys, message) in [
        (without(&carboncycl(), 10..), CARBONCYCL, "data.txt:9: the file is truncated: it declares 4 radii × 3 angles"),
        (without(&carboncycl(), 5..), CARBONCYCL, "data.txt: the file is truncated: it ends in its header"),
        (carboncycl() + "1\n", CARBONCYCL, "data.txt:11: the file declares 4 radii × 3 angles, but has 13 values"),
        (carboncycl().replace("-11.5", "*****"), CARBONCYCL, "data.txt:8: \"*****\" is not a number"),
        (carboncycl(), r#""format": "carboncycl""#, "of symmetry 1; \"symmetry\": 4 fits, or \"symmetry\": 6 if"),
        (carboncycl(), PSI_RING, "data.txt: found no line LPAR="),
        (unlike, CARBONCYCL, "data.txt: it covers 4 sectors, which differ by up to 0.1 T"),
        (without(&psi_ring(), 31..), PSI_RING, "data.txt:30: the file is truncated: it declares 4 radii, and has 3"),
        (without(&psi_ring(), 20..=20), PSI_RING, "data.txt:18: this record has 9 numbers, not 4 × 3"),
        (without(&csv(), 13..), CSV, "data.txt:12: the file is truncated"),
        (without(&csv(), 6..=6), CSV, "data.txt: 1 of its 12 points are missing, the first at r = 100.5, theta = 30"),
        (without(&csv(), 11..), CSV, "data.txt: a map needs four radii or more"),
        (csv().replace(" [deg]", ""), CSV, "data.txt: the file states no unit for theta"),
    ] {
        assert_refused(polar_map, text, keys, message);
    }
}
