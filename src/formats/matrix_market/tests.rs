use proptest::prelude::*;

use super::*;

fn dense(kind: &str, body: &str) -> Result<[[f64; 2]; 2], String> {
    let mut dense = [[0.0; 2]; 2];
    for (row, column, value) in parse(&format!("%%MatrixMarket matrix {kind}\n{body}"))?.entries {
        dense[row as usize][column as usize] += value;
    }
    Ok(dense)
}

#[test]
fn every_form_gives_the_same_matrix() {
    for (kind, body) in [
        ("coordinate real symmetric", "% a comment\n\n2 2 3\n1 1 2.0\n2 1 1e0\n2 2 3"),
        ("Coordinate REAL Symmetric", "2 2 3\n 1\t1 0.2D+1\n\n1 2 1,0\n2 2 3 % last\n"),
        ("coordinate,real,symmetric", "2,2,3,,\nrow,column,value\n1,1,2.0,,\n,,,,\n2,1,1,,\n2.0e+00,2,3,,\n"),
        ("coordinate integer general", "2 2 5\n1 1 1\n1 2 1\n2 1 1\n2 2 3\n1 1 1\n"),
        ("coordinate pattern symmetric", "2 2 6\n1 1\n1 1\n2 1\n2 2\n2 2\n2 2\n"),
        ("array real general", "2 2\n2\n1\n1\n3\n"),
        ("array integer symmetric", "2 2\n2\n1\n3\n"),
    ] {
        assert_eq!(dense(kind, body), Ok([[2.0, 1.0], [1.0, 3.0]]), "{kind}");
    }
    assert_eq!(dense("array real general", "2 2\n1\n2\n3\n4"), Ok([[1.0, 3.0], [2.0, 4.0]]));
    assert_eq!(dense("array real skew-symmetric", "2 2\n5"), Ok([[0.0, -5.0], [5.0, 0.0]]));
}

#[test]
fn faults_are_named() {
    for (kind, body, message) in [
        ("coordinate real general", "2 2 4000000000\n1 1 1", "truncated"),
        ("coordinate real general", "2 2 1\n1 1", "truncated"),
        ("coordinate real general", "2 2 1\n1 1 1\n2 2 1", "declares 1 entries, but has 2"),
        ("coordinate real general", "2 2 1\n0 1 1\n", "from 1 to 2"),
        ("coordinate real general", "2 2 1\n1 1 nan\n", "not a finite number"),
        ("coordinate real symmetric", "2 2 2\n1 2 1\n2 1 1", "one triangle"),
        ("coordinate real general", "2 2 1\n1 1 3.5e+", "truncated"),
        ("coordinate real general", "2 2 2\n1 1 950\n2 2 1,500\n", ":4: the comma"),
        ("array real general", "2 1\nNaN\n1\n", ":3: \"NaN\" is not a finite number"),
        ("coordinate complex general", "2 2 1\n1 1 1 0", "complex values"),
        ("array real general", "4000000000 4000000000\n1", "truncated"),
    ] {
        assert!(dense(kind, body).unwrap_err().contains(message), "{body}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn any_body_is_refused_or_stays_within_its_shape(
        kind in "(coordinate|array) (real|pattern) (general|symmetric|skew-symmetric)",
        body in "([0-3] ){1,2}[0-3]\n(([0-3] ){0,2}[-0-3%]\n){0,4}",
    ) {
        if let Ok(Matrix { shape, entries, .. }) = parse(&format!("%%MatrixMarket matrix {kind}\n{body}")) {
            prop_assert!(entries.iter().all(|entry| (entry.0 as usize) < shape[0] && (entry.1 as usize) < shape[1]));
        }
    }

    #[test]
    fn a_written_column_reads_back_exactly(values in prop::collection::vec(prop::num::f64::NORMAL, 0..5)) {
        let mut bytes = Vec::new();
        write_column(&mut bytes, &values).unwrap();
        let entries = parse(str::from_utf8(&bytes).unwrap()).unwrap().entries;
        prop_assert_eq!(entries.iter().map(|entry| entry.2).collect::<Vec<_>>(), values);
    }

    #[test]
    fn entries_read_alike_however_they_are_saved(
        entries in prop::collection::vec((0..9u32, 0..9u32, prop::num::f64::NORMAL), 0..5),
        (separator, point) in prop::sample::select(&[(" ", "."), ("\t", ","), (",", "."), (";", ",")][..]),
        title in "(A 9 by 9 matrix\n\n)?",
        exponent in "[eD]",
    ) {
        let row = |&(i, j, value): &Entry| format!("{} {} {value:e}\n\n", i + 1, j + 1).replace('e', &exponent);
        let rows = String::from_iter(entries.iter().map(row)).replace('.', point);
        let text = format!("%%MATRIXMARKET MATRIX COORDINATE REAL GENERAL\n9 9 {}\n{rows}", entries.len());
        prop_assert_eq!(parse(&(title + &text.replace(' ', separator))).map(|matrix| matrix.entries), Ok(entries));
    }
}
