use proptest::prelude::*;

use super::*;

fn values<const N: usize>(columns: Result<Columns<N>, String>) -> Result<Vec<[f64; N]>, String> {
    Ok(columns?.rows.into_iter().map(|row| row.values).collect())
}

#[test]
fn files_as_people_save_them_read_alike() {
    for text in [
        "10.5 1500\n20 0.25",
        "120 kV tube, 2 mm Al\nEnergy,Counts\n\n10.5,1500\n,\n20,0.25,\n",
        "# comment\nE;N\n10,5;1500\n20;0,25 # tail\n",
        "\"E\",\"N\"\n\"10,5\",\"1500\"\n\"# a, b\",\n\"20\",\"0,25\"",
        "  1.05D+1\t\t1.5d3\n2e1\t.25\n",
        "E N\n--- ---\n10.5 1500\n% remark\n20\t0.25\n",
        ";E;N\n;10,5;1500;\n;20;0,25;",
        "10.5, 1500\n20, 0.25",
        "10.5,\t1500\n20,\t0.25",
        "10,5 1500\n20 0,25",
    ] {
        assert_eq!(values(by_place(text)), Ok(vec![[10.5, 1500.0], [20.0, 0.25]]), "{text}");
    }
}

#[test]
fn faults_name_their_line() {
    for (text, message) in [
        ("1 2\n3\n5 6", ":2: expected 2 columns"),
        ("1O 2\n3 4", ":1: \"1O\" is not a number"),
        ("1,2\n3,NaN", ":2: \"NaN\" is not a number"),
        ("1,2\n#DIV/0!,4\n5,6", ":2: \"#DIV/0!\" is not a number"),
        ("1;2\n#ЗНАЧ!;4\n5;6", ":2: \"#ЗНАЧ!\" is not a number"),
        ("10;1,500\n20;2,250", ":1: the comma"),
        ("0,5;1.500\n20;2", ":1: the point"),
        ("10;950\n20;1.500", ":2: the point"),
        ("10;1.234,5", ":1: \"1.234,5\" is not a number; do not group its thousands"),
        ("energy counts", "no row of 2 numbers"),
    ] {
        let error = values(by_place::<2>(text)).unwrap_err();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn a_damaged_first_row_is_no_title() {
    for row in ["NaN,1", "n/a,1", "０,１", "#N/A,#N/A", "0,1,switched on"] {
        assert!(values(by_place::<2>(&format!("time,load\n{row}\n2,3"))).unwrap_err().starts_with(":2:"), "{row}");
    }
}

#[test]
fn the_header_gives_names_and_units() {
    for header in [
        "Tube A, 2 mm\nE [MeV],N [%]\n# run 2, day 3",
        "# tube (A)\n# E (MeV) N/%",
        "E,N\n[MeV],%",
        ",E/MeV,N %,\n---,---",
    ] {
        let found = by_place::<2>(&format!("{header}\n1,2")).unwrap().headings;
        assert_eq!(found, [Column::new("E", Some("MeV")), Column::new("N", Some("%"))], "{header}");
    }
}

#[test]
fn a_log_that_is_mostly_text_loses_no_row() {
    let log = "day,who,note,t,p\nMon,Al,\"run #1\",0,5\nTue,Bo,---,1,6\nWed,Cy,p,2,7\n";
    assert_eq!(values(by_name(log, ["t", "p"])), Ok(vec![[0.0, 5.0], [1.0, 6.0], [2.0, 7.0]]));
    assert_eq!(values(by_name(&log.repeat(2), ["t", "p"])), Err(":5: \"t\" is not a number".into()));
}

#[test]
fn a_name_picks_one_column() {
    assert!(values(by_name("t,p,p\n0,1,2", ["t", "p"])).unwrap_err().contains("several columns are named p"));
    assert!(values(by_name("t,p\n0,1", ["t", "T"])).unwrap_err().contains("a second time"));
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn written_numbers_come_back(
        rows in prop::collection::vec([-1e9..1e9, -1e-3..1e-3], 1..9),
        (separator, point) in prop::sample::select(&[(" ", "."), ("\t", "."), (",", "."), (" ", ","), ("\t", ","), (";", ",")][..]),
        title in "(Load at 20 C\n)?",
        (first, second) in ("time|TIME", "Load|load"),
        exponent in "[eD]",
        is_padded: bool,
        gap in "\n{1,2}",
    ) {
        let end = if is_padded { separator } else { "" };
        let spelt = |x: &f64| format!("{x:e}").replace('.', point).replace('e', &exponent);
        let body = String::from_iter(rows.iter().map(|[a, b]| format!("{}{separator}{}{end}{gap}", spelt(a), spelt(b))));
        let text = format!("{title}{first}{separator}{second}{end}{gap}{body}");
        prop_assert_eq!(values(by_place(&body)), Ok(rows.clone()));
        prop_assert_eq!(values(by_place(&text)), Ok(rows.clone()));
        prop_assert_eq!(values(by_name(&text, ["time", "load"])), Ok(rows.clone()));
        prop_assert_eq!(values(one(&text, Some("load"))), Ok(rows.iter().map(|row| [row[1]]).collect()));
    }

    #[test]
    fn any_text_gives_finite_numbers_or_a_message(text in "(a,b\n)?[-0-9.,;abeD#%\"é\\[\\] \t\n]{0,40}") {
        let pairs = [by_place(&text), by_name(&text, ["a", "b"])].map(|found| values(found).map(|rows| rows.concat()));
        let singles = [None, Some("a")].map(|name| values(one(&text, name)).map(|rows| rows.concat()));
        for outcome in pairs.into_iter().chain(singles) {
            match outcome {
                Ok(values) => prop_assert!(!values.is_empty() && values.iter().all(|value| value.is_finite())),
                Err(message) => prop_assert!(message.starts_with(':')),
            }
        }
    }
}
