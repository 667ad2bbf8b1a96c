//! Whatever numbers a file holds, they come back to the last digit.

use proptest::collection::vec;
use proptest::prelude::*;

use super::super::{grid_map, mesh, polar_map};
use super::{flat, lists, profile, protons, read};

fn line(values: &[f64]) -> String {
    String::from_iter(values.iter().map(|value| format!(" {value:e}"))) + "\n"
}

fn numbers(count: usize) -> impl Strategy<Value = Vec<f64>> {
    vec(prop_oneof![-1e9..1e9, -1.0..1.0, -1e-9..1e-9], count)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, ..crate::testing::seeded() })]

    #[test]
    fn of_grids(values in numbers(24)) {
        let row = |(node, field): (u8, &[f64])| line(&[&[node % 2, node / 2 % 2, node / 4].map(f64::from), field].concat());
        let rows = String::from_iter((0..).zip(values.chunks(3)).map(row));
        for (format, header) in [
            ("csv", "x,y,z,Bx,By,Bz"),
            ("cst", "x y z Bx By Bz\n-----"),
            ("comsol", "% Nodes: 8\n% x y z mf.Bx mf.By mf.Bz"),
            ("opera", "2 2 2 2\n1 X\n2 Y\n3 Z\n4 BX\n5 BY\n6 BZ\n0"),
            ("ansys", "X, Y, Z, Vector data \"<Bx,By,Bz>\""),
        ] {
            let keys = format!(r#""format": "{format}", "field": "magnetic", "units": {{"length": "m", "field": "T"}}"#);
            prop_assert_eq!(&flat(&read(grid_map, format!("{header}\n{rows}"), &keys).unwrap().0.real), &values);
        }
    }

    #[test]
    fn of_median_planes(values in numbers(8)) {
        let stored = Vec::from_iter(values.iter().map(|value| -value));
        let records = String::from_iter(stored.chunks(2).map(|ring| format!("LREC=\n{}", line(ring).repeat(4))));
        let rows = (0u8..).zip(&values).map(|(i, &value)| line(&[f64::from(i / 2), f64::from(i % 2 * 180), value]));
        for (format, text) in [
            ("carboncycl", format!("0 1 0 180 2 4\n{}", line(&stored))),
            ("psi_ring", format!("0 1 0 180\nLPAR=\n3 4 2\n{records}")),
            ("csv", format!("r [mm],theta [deg],Bz\n{}", String::from_iter(rows))),
        ] {
            let keys = format!(r#""format": "{format}", "units": {{"field": "T"}}"#);
            prop_assert_eq!(&read(polar_map, text, &keys).unwrap().0.values, &values);
        }
    }

    #[test]
    fn of_particles_and_profiles(v in numbers(6)) {
        let (list, _) = read(protons, format!("1\n{}", line(&v)), lists::OPAL).unwrap();
        prop_assert_eq!(flat(&[list.positions[0], list.momenta[0]]), [v[0], v[4], v[2], v[1], v[5], v[3]]);
        let rows = [[0.0, v[0], v[1]], [1.0, v[2], v[3]]];
        prop_assert_eq!(read(profile, rows.map(|row| line(&row)).concat(), "").unwrap().0, rows);
    }

    #[test]
    fn of_meshes(corners in vec(-1.0..1.0f64, 9)) {
        let vertices = String::from_iter(corners.chunks(3).map(|corner| format!("vertex{}", line(corner))));
        let (triangles, _) = read(mesh, format!("solid\nfacet\n{vertices}endfacet\nendsolid\n"), r#""unit": "m""#).unwrap();
        prop_assert_eq!(flat(triangles.as_flattened()), corners);
    }
}
