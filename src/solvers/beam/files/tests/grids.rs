//! Maps in x, y and z, and in r and z.

use std::f64::consts::PI;

use glam::DVec3;

use super::super::{GridMap, grid_map};
use super::{assert_close, assert_refused, codes, flat, read, without};

pub(super) const CSV: &str = r#""format": "csv", "field": "magnetic""#;
pub(super) const OPERA: &str = r#""format": "opera", "field": "magnetic""#;
pub(super) const COMSOL: &str = r#""format": "comsol", "field": "magnetic""#;
pub(super) const CST: &str = r#""format": "cst", "field": "electric""#;
pub(super) const ANSYS: &str = r#""format": "ansys", "field": "electric", "units": {"field": "V/m"}"#;

/// A grid of 2 × 3 × 4 nodes, x fastest, in mm.
fn nodes() -> impl Iterator<Item = DVec3> {
    (0..24).map(|i| DVec3::new(f64::from(i % 2) * 2.0 - 1.0, f64::from(i / 2 % 3) * 0.5, f64::from(i / 6) * 4.0 + 10.0))
}

/// Differs between any two nodes, and any two components.
fn field(p: DVec3) -> DVec3 {
    DVec3::new(0.25, 100.5, -200.75) + p.dot(DVec3::new(0.5, 4.0, 2.0))
}

fn rows(z_fastest: bool, row: impl Fn([f64; 3], [f64; 3]) -> String) -> String {
    let mut nodes: Vec<DVec3> = nodes().collect();
    if z_fastest {
        nodes.sort_by(|a, b| a.to_array().partial_cmp(&b.to_array()).unwrap());
    }
    nodes.into_iter().map(|p| row(p.into(), field(p).into()) + "\n").collect()
}

fn plain_rows(z_fastest: bool, separator: &str) -> String {
    rows(z_fastest, |p, f| [p, f].as_flattened().iter().map(f64::to_string).collect::<Vec<_>>().join(separator))
}

pub(super) fn csv() -> String {
    "x [mm],y [mm],z [mm],Bx [T],By [T],Bz [T]\n".to_owned() + &plain_rows(false, ",")
}

pub(super) fn opera() -> String {
    " 2 3 4 2\n 1 X [MM]\n 2 Y [MM]\n 3 Z [MM]\n 4 BX [GAUSS]\n 5 BY [GAUSS]\n 6 BZ [GAUSS]\n 0\n".to_owned()
        + &plain_rows(true, "  ")
}

pub(super) fn comsol() -> String {
    "% Model: magnet.mph\n% Date: Jan 1 2020, 12:00\n% Dimension: 3\n% Nodes: 24\n% Length unit: mm\n\
     % x   y   z   mf.Bx (mT)   mf.By (mT)   mf.Bz (mT)\n"
        .to_owned()
        + &plain_rows(false, "   ")
}

/// The imaginary part is twice the real one, here and in `ansys`.
pub(super) fn cst() -> String {
    "  x [mm]  y [mm]  z [mm]  ExRe [V/m]  EyRe [V/m]  EzRe [V/m]  ExIm [V/m]  EyIm [V/m]  EzIm [V/m]\n----------\n"
        .to_owned()
        + &rows(false, |[x, y, z], [a, b, c]| format!(" {x} {y} {z} {a} {b} {c} {} {} {}", 2.0 * a, 2.0 * b, 2.0 * c))
}

fn pairs(f: [f64; 3]) -> String {
    f.map(|real| format!("{real} {}", 2.0 * real)).join(" ")
}

pub(super) fn ansys() -> String {
    "Grid Output Min: [-1mm 0mm 10mm] Max: [1mm 1mm 22mm] Grid Size: [2mm 0.5mm 4mm]\n\
     X, Y, Z, Complex Vector data \"<Ex,Ey,Ez>\"\n"
        .to_owned()
        + &rows(true, |[x, y, z], f| format!("{x}e-3 {y}e-3 {z}e-3 {}", pairs(f)))
}

/// Checks that `text` holds `field` in this `unit`.
#[track_caller]
fn check(text: &str, keys: &str, unit: f64) -> GridMap {
    let (map, findings) = read(grid_map, text, keys).unwrap();
    assert_eq!((map.counts, map.axisymmetric, codes(&findings)), ([2, 3, 4], false, vec![]));
    assert_close(&flat(&[map.origin, map.spacing]), &[-1e-3, 0.0, 1e-2, 2e-3, 5e-4, 4e-3]);
    assert_close(&flat(&map.real), &flat(&nodes().map(|p| field(p) * unit).collect::<Vec<_>>()));
    map
}

#[test]
fn static_maps_are_read_in_si() {
    let with_parameters = comsol().replace("(mT)", "(mT) @ I0=2, t=1");
    let comsol_csv = "% Nodes,24\n% Length unit,mm\n% x,y,z,mf.Bx (T),mf.By (T),mf.Bz (T)\n".to_owned();
    for (text, keys, unit) in [
        (csv(), CSV, 1.0),
        (opera(), OPERA, 1e-4),
        (opera().replace("2 3 4 2", "24 24 24 2"), OPERA, 1e-4),
        (comsol(), COMSOL, 1e-3),
        (with_parameters, COMSOL, 1e-3),
        (comsol_csv + &plain_rows(false, ","), COMSOL, 1.0),
    ] {
        let map = check(&text, keys, unit);
        assert!(!map.electric && map.imaginary.is_none());
    }
    let text = "x [mm] y [mm] z [mm] x [kV/cm] y [kV/cm] z [kV/cm]\n-----\n".to_owned() + &plain_rows(false, " ");
    assert!(check(&text, CST, 1e5).electric);
}

#[test]
fn complex_maps_are_read_in_any_order_of_their_parts() {
    let interleaved = "x [mm] y [mm] z [mm] ExRe [V/m] ExIm [V/m] EyRe [V/m] EyIm [V/m] EzRe [V/m] EzIm [V/m]\n---\n"
        .to_owned()
        + &rows(false, |[x, y, z], f| format!("{x} {y} {z} {}", pairs(f)));
    let joined = "% Length unit: mm\n% x y z emw.Ex (V/m) emw.Ey (V/m) emw.Ez (V/m)\n".to_owned()
        + &rows(false, |[x, y, z], f| format!("{x} {y} {z} {}", f.map(|a| format!("{a}{:+e}i", 2.0 * a)).join(" ")));
    let comsol = r#""format": "comsol", "field": "electric""#;
    for (text, keys) in [(cst(), CST), (interleaved, CST), (ansys(), ANSYS), (joined, comsol)] {
        let imaginary = check(&text, keys, 1.0).imaginary.unwrap();
        assert_close(&flat(&imaginary), &flat(&nodes().map(|p| 2.0 * field(p)).collect::<Vec<_>>()));
    }
}

#[test]
fn h_becomes_b() {
    let (map, _) = read(grid_map, csv().replace('B', "H").replace("[T]", "[A/m]"), CSV).unwrap();
    let expected = field(nodes().next().unwrap()) * 4e-7 * PI;
    // µ0 has been a measured number since 2019, 5.5e-10 off its old value.
    assert!(map.real[0].distance(expected) < 1e-9 * expected.length());
}

#[test]
fn the_note_gives_grid_range_and_units() {
    let text = "r [cm],z [cm],Br [G],Bz [G]\n0,-1,0,10\n2,-1,3,4\n0,1,0,20\n2,1,6,8\n";
    let note = "data.txt: 2 × 2 nodes, r 0 to 0.02, z -0.01 to 0.01 m; |B| 5e-4 to 0.002 T; length in cm, field in G";
    assert_eq!(read(grid_map, text, CSV).unwrap().1.notes, [note]);
}

#[test]
fn r_z_maps_lie_in_any_plane_through_the_axis() {
    let rows = [(-2, 0), (0, 0), (2, 0), (-2, 5), (0, 5), (2, 5)];
    let table = |names: &str, row: fn(i32, i32) -> [i32; 6]| {
        let rows = rows.map(|(r, z)| row(r, z).map(|cell| cell.to_string()).join(",") + "\n");
        format!("{names}\n{}", rows.concat())
    };
    let keys = format!(r#"{CSV}, "axisymmetric": true, "units": {{"length": "m", "field": "T"}}"#);
    for text in [
        table("r,z,Br,Bphi,Bz,other", |r, z| [r, z, r, 3 * r, 7 + z, 0]),
        table("x,y,z,Bx,By,Bz", |r, z| [r, 0, z, r, 3 * r, 7 + z]),
        table("x,y,z,Bx,By,Bz", |r, z| [0, r, z, -3 * r, r, 7 + z]),
        table("x,y,z,Bx,By,Bz", |r, z| [r, z, 0, r, 7 + z, -3 * r]),
    ] {
        let (map, _) = read(grid_map, &text, &keys).unwrap();
        assert!(map.axisymmetric);
        assert_eq!((map.counts, map.origin, map.spacing.x, map.spacing.z), ([2, 1, 2], DVec3::ZERO, 2.0, 5.0));
        assert_eq!(flat(&map.real), [0.0, 0.0, 7.0, 2.0, 6.0, 7.0, 0.0, 0.0, 12.0, 2.0, 6.0, 12.0], "{text}");
    }
    assert_refused(grid_map, csv(), &keys, "data.txt: an axisymmetric map must lie in the plane");
}

#[test]
fn a_table_without_coordinates_takes_its_grid_from_the_scene() {
    let text = "2 3 4 2\n1 BX [TESLA]\n2 BY [TESLA]\n3 BZ [TESLA]\n0\n".to_owned()
        + &rows(true, |_, [a, b, c]| format!("{a} {b} {c}"));
    let keys = format!(r#"{OPERA}, "grid": {{"x": ["-1 mm", "1 mm"], "y": ["0 m", "1 mm"], "z": ["1 cm", "22 mm"]}}"#);
    check(&text, &keys, 1.0);
    assert_refused(grid_map, &text, OPERA, "data.txt: it has no coordinates; give \"grid\"");
    assert_refused(grid_map, opera(), &keys, "entry.grid: this is only for OPERA tables");
}

#[test]
fn the_scene_may_name_the_columns() {
    let text = csv().replace("Bx", "u").replace("By", "v").replace("Bz", "w");
    check(&text, &format!(r#"{CSV}, "columns": ["u", "v", "w"]"#), 1.0);
    assert_refused(grid_map, &text, CSV, "data.txt: found no columns Bx, By, Bz among \"x\", \"y\", \"z\", \"u\"");
    assert_refused(grid_map, &text, &format!(r#"{CSV}, "columns": ["u", "v", "q"]"#), "found no component \"q\"");
}

#[test]
fn no_unit_is_guessed() {
    let placeholders = opera().replace("MM", "LENGU").replace("GAUSS", "FLUXU");
    for (text, keys, message) in [
        (placeholders.clone(), OPERA, r#"data.txt: the file states no unit for X; give it as in "units": {"length""#),
        (opera().replace("GAUSS", "FLUXU"), OPERA, r#"no unit for BX; give it as in "units": {"field": "T"}"#),
        (without(&comsol(), 5..=5), COMSOL, "data.txt: the file states no unit for x"),
        (csv().replace("By [T]", "By"), CSV, "data.txt: the file states no unit for By"),
        (ansys(), r#""format": "ansys", "field": "electric""#, "data.txt: the file states no unit for ex"),
        (csv().replace("[T]", "[V/m]"), CSV, "data.txt: the unit of Bx: \"V/m\" has the wrong dimension"),
    ] {
        assert_refused(grid_map, text, keys, message);
    }
    check(&placeholders, &format!(r#"{OPERA}, "units": {{"length": "mm", "field": "kG"}}"#), 0.1);
}

#[test]
fn a_unit_that_contradicts_the_file_gets_a_warning() {
    let (map, findings) = read(grid_map, csv(), &format!(r#"{CSV}, "units": {{"length": "cm"}}"#)).unwrap();
    assert_eq!((map.origin.x, codes(&findings)), (-0.01, vec!["unit_overridden"]));
    let (_, findings) = read(grid_map, ansys().replace("e-3", ""), ANSYS).unwrap();
    assert_eq!(codes(&findings), ["unit_mismatch"]);
}

#[test]
fn a_truncated_map_is_refused() {
    for (text, keys, message) in [
        (without(&opera(), 21..), OPERA, "data.txt:20: the file is truncated: it declares 24 rows, and has 12"),
        (without(&opera(), 5..), OPERA, "data.txt: the file is truncated: it ends in its header"),
        (without(&comsol(), 25..), COMSOL, "data.txt:24: the file is truncated: it declares 24 rows, and has 18"),
        (without(&ansys(), 26..), ANSYS, "data.txt:25: the file is truncated: it declares 24 rows, and has 23"),
        (without(&cst(), 24..), CST, "data.txt:23: the file is truncated: it ends after 21 points of a 2 × 3 × 4"),
        (without(&csv(), 25..), CSV, "data.txt:24: the file is truncated: it ends after 23 points"),
        (without(&csv(), 25..) + "1,1,2", CSV, "data.txt:25: the file is truncated: this row has 3 of 6 columns"),
        (without(&csv(), 2..), CSV, "data.txt: found no rows; the file is empty or truncated"),
    ] {
        assert_refused(grid_map, text, keys, message);
    }
    assert_eq!(codes(&read(grid_map, csv().trim_end(), CSV).unwrap().1), ["unterminated_file"]);
}

#[test]
fn missing_points_get_a_warning_and_hold_nan() {
    let row = csv().lines().nth(8).unwrap().to_owned() + "\n";
    for (text, keys) in [
        (csv().replace(&row, ""), CSV),
        (csv().replace(&row, "1,0,14,NaN,NaN,NaN\n"), CSV),
        (csv().replace(&row, "1,0,14,#N/A,2,3\n"), CSV),
        (csv().replace(&row, "1,0,14,1,,3\n"), CSV),
        (without(&comsol(), 14..=14).replace("Nodes: 24", "Nodes: 23"), COMSOL),
    ] {
        let (map, findings) = read(grid_map, text, keys).unwrap();
        assert_eq!(codes(&findings), ["missing_points"]);
        let message = "data.txt: 1 of its 24 points are missing, the first at x = 0.001 m, y = 0 m, z = 0.014 m";
        assert_eq!(findings.warnings[0].message(), message);
        assert_eq!((0..24).filter(|&node| !map.real[node].is_finite()).collect::<Vec<_>>(), [7]);
    }
}

#[test]
fn rows_that_make_no_grid_are_refused() {
    let diagonal: String = (0..9).map(|i| format!("{i},{i},{i},0,0,1\n")).collect();
    for (text, message) in [
        (csv() + "1,1,22,0,0,0\n", "data.txt:26: this row repeats the point of line 25"),
        (csv() + "End of data\n", "data.txt:26: expected 6 columns, found 1"),
        (csv().replace(",22,", ",25,"), "data.txt:20: the grid is uneven"),
        (without(&csv(), 2..) + &diagonal, "data.txt: the 9 points are scattered"),
        (without(&csv(), 8..), "data.txt: the grid needs two nodes along z"),
        (csv().replacen("-1,0,14,", "-1,O,14,", 1), "data.txt:8: \"O\" is not a number"),
        (csv().replacen("-1,0,14,", "-1,,14,", 1), "data.txt:8: y is missing"),
        (csv().replacen("-1,0,14,", "-1,14,", 1), "data.txt:8: expected 6 columns, found 5"),
    ] {
        assert_refused(grid_map, text, CSV, message);
    }
}
