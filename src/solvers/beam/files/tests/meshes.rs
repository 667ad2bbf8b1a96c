//! STL.

use super::super::mesh;
use super::{assert_close, assert_refused, flat, read, without};

pub(super) const MM: &str = r#""unit": "mm""#;
/// The last has no area.
const TRIANGLES: [[[f32; 3]; 3]; 3] = [
    [[0.0, 0.0, 0.0], [1.5, 0.0, 0.0], [0.0, 2.5, 0.0]],
    [[0.0, 0.0, 1.0], [0.0, 2.0, -4.0], [1.0, 0.0, 0.0]],
    [[0.0, 0.0, 0.0], [1.0, 1.0, 1.0], [2.0, 2.0, 2.0]],
];

/// A solid for each triangle.
pub(super) fn text() -> String {
    let solid = |corners: [[f32; 3]; 3]| {
        let vertices = corners.map(|[x, y, z]| format!("   vertex {x:e} {y:e} {z:e}\n")).concat();
        format!("solid dee\n facet normal 0 0 1\n  outer loop\n{vertices}  endloop\n endfacet\nendsolid dee\n")
    };
    TRIANGLES.map(solid).concat()
}

/// Its header starts like a text file, as that of some CAD programs does.
pub(super) fn binary() -> Vec<u8> {
    let mut bytes = format!("{:80}\x03\0\0\0", "solid dee").into_bytes();
    for corners in TRIANGLES {
        bytes.extend([0.0; 3].iter().chain(corners.as_flattened()).flat_map(|x: &f32| x.to_le_bytes()));
        bytes.extend([0, 0]);
    }
    bytes
}

#[test]
fn text_and_binary_read_alike() {
    let expected: Vec<f64> =
        TRIANGLES[..2].as_flattened().as_flattened().iter().map(|&x| 1e-3 * f64::from(x)).collect();
    for bytes in [text().into_bytes(), text().to_uppercase().into_bytes(), binary()] {
        let (triangles, findings) = read(mesh, bytes, MM).unwrap();
        assert_close(&flat(triangles.as_flattened()), &expected);
        let note = "data.txt: 2 triangles (and 1 of no area, left out), \
                    x 0 to 0.0015, y 0 to 0.0025, z -0.004 to 0.001 m; length in mm (given)";
        assert_eq!(findings.notes, [note]);
    }
}

#[test]
fn faulty_meshes_are_refused() {
    let mut not_finite = binary();
    not_finite[146..150].copy_from_slice(&f32::NAN.to_le_bytes());
    for (bytes, message) in [
        (binary()[..200].to_vec(), "data.txt: the file is truncated, or no STL: it declares 3 triangles, and has 2"),
        (not_finite, "data.txt: triangle 2 has a vertex that is not finite"),
        (without(&text(), 15..).into(), "data.txt:14: the file is truncated"),
        (without(&text(), 5..=5).into(), "data.txt:7: a facet has 2 vertices"),
        (text().replace("1.5e0", "nan").into(), "data.txt:5: a vertex needs three finite numbers"),
        (without(&text(), ..19).into(), "data.txt: it has no triangle with an area"),
        ("ISO-10303-21;\n".into(), "data.txt: it is no STL file"),
    ] {
        assert_refused(mesh, bytes, MM, message);
    }
    assert_refused(mesh, text(), "", "STL states no unit");
    assert_refused(mesh, text(), r#""unit": "kg""#, "entry.unit: \"kg\" has the wrong dimension");
}
