//! Scenes that are wrong, trivial, or in files.

use super::*;

const SCENE: &str = r#"{
  "version": 1, "solver": "tasep", "lattice": {"ring": {"sites": 12, "particles": 6}}, "hop_probability": 0.5,
  "start": "step", "times": [4, 16], "samples": 100
}"#;

#[test]
fn mistakes_are_refused_with_their_place_and_cause() {
    for (settings, message) in [
        (&["lattice.ring.particles=13"][..], "more particles than the 12 sites"),
        (&["lattice.ring.particles=null", "lattice.ring.density=0.3"], "it makes 3.6 particles"),
        (&["lattice.ring.sites=[12, 8]"], "in rising order"),
        (&["lattice.ring.particles=[1, 2]"], "one for each of the 1 sizes"),
        (&["hop_probability=1.01"], "a probability must be from 0 to 1"),
        (&["hop_probability=-0.1"], "a probability must be from 0 to 1"),
        (&["hop_probability=[0.5, 0.5]"], "it has 2 values, but needs 12"),
        (&[r#"hop_probability={"bulk": 1, "defects": [{"site": 12, "value": 0}]}"#], "from 0 to 11"),
        (&["follow_probability=0.5"], "goes with \"update\": \"generalised\""),
        (&["update=generalised"], "follow_probability"),
        (&["start=empty"], "unknown start"),
        (&["times=[4, 3e9]"], "could overflow"),
        (&[r#"times={"scaled": [1e9]}"#], "could overflow"),
        (&["samples=1e13"], "could overflow"),
        (&["samples=1e12", "times=2e9"], "would overflow"),
        (&["times=[4, 4]"], "in rising order"),
        (&[r#"times={"scaled": [0.001, 0.002]}"#], "fall on step 0"),
        (&[r#"times={"scaled": [1]}"#, "hop_probability=1"], "has a scaled time"),
        (&["rates_from=16"], "but not the last"),
        (&["bond=12"], "from 0 to 11"),
    ] {
        let error = Scene::parse(SCENE, "ring.json", settings).expect_err(settings[0]).to_string();
        assert!(error.starts_with("ring.json") && error.contains(message), "{settings:?}: {error}");
    }
}

#[test]
fn empty_and_full_rings_and_certain_coins_are_trivial() {
    // The jumps of a step from a flat start.
    for (particles, hop, update, jumps) in [
        (0, 0.5, "backward", 0.0),
        (64, 1.0, "backward", 0.0),
        (64, 0.5, "forward", 0.0),
        (64, 0.5, "random", 0.0),
        (20, 0.0, "backward", 0.0),
        (20, 0.0, "random", 0.0),
        (63, 1.0, "backward", 63.0),
        (20, 1.0, "forward", 44.0),
        (20, 1.0, "parallel", 20.0),
        (50, 1.0, "parallel", 14.0),
    ] {
        let summary = run(json!({
            "lattice": ring(64, particles), "update": update, "hop_probability": hop, "times": [5, 10], "samples": 100,
        }));
        for (order, exact) in (1..).zip([jumps, 0.0, 0.0, 0.0]) {
            let result = summary.result(&format!("jumps.cumulant{order}")).unwrap();
            assert_eq!((result.values()[1], result.sigmas().unwrap()[1]), (10.0 * exact, 0.0), "{particles} {update}");
            assert_eq!(
                [&format!("jumps.rate{order}"), &format!("theory.rate{order}")].map(|name| one(&summary, name)),
                [exact; 2]
            );
        }
    }
}

#[test]
fn probabilities_are_reported_as_they_were_used() {
    let summary = |settings: &[&str]| finish(&Scene::parse(SCENE, "ring.json", settings).unwrap(), &cpu());
    let third = summary(&["hop_probability=0.3"]);
    assert!(one(&third, "hop_probability") == 1_288_490_189.0 / 2f64.powi(32) && third.warnings().is_empty());
    assert!(has_warning(&summary(&["hop_probability=1e-9"]), "rounded_probability"));
    assert!(has_warning(&summary(&["rates_from=4"]), "early_rates"));
    let few = summary(&["samples=10"]);
    assert!(has_warning(&few, "few_samples") && few.result("jumps.cumulant1").unwrap().sigmas().unwrap()[0].is_nan());
}

#[test]
fn hop_probabilities_come_from_a_file_as_from_a_list() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let from = |text: &str, column: Option<&str>| {
        std::fs::write(&file, text).unwrap();
        let mut source = json!({"file": file.path()});
        column.into_iter().for_each(|column| source["column"] = json!(column));
        let scene =
            load(json!({"lattice": ring(3, 1), "hop_probability": source, "start": "step", "times": 1, "samples": 1}));
        scene
            .map(|scene| values(&finish(&scene, &cpu()), "hop_probability").to_vec())
            .map_err(|error| error.to_string())
    };
    for (text, column) in [
        ("0.5\n0.25\n1\n", None),
        ("\u{feff}p\r\n0,5\r\n0,25\r\n1\r\n\r\n", None),
        ("site,p\n0,0.5\n1,0.25\n2,1", Some("p")),
        ("p\n0.5\n0.25\n1\n", Some("p")),
        ("\"p\",\n0.5,\n0.25,\n1,\n", Some("p")),
        (",p\n0,0.5\n1,0.25\n2,1\n", Some("p")),
        ("p [%]\n50\n25\n100\n", None),
        ("p\n%\n50\n25\n100\n", Some("p")),
        ("p [%]\n# run 2\n50\n25\n100\n", Some("p")),
        ("p\nsite,p\n0,0.5\n1,0.25\n2,1", Some("p")),
        ("site;p (%)\n0;50\n1;25\n2;100\n", Some("p")),
    ] {
        assert_eq!(from(text, column).unwrap(), [0.5, 0.25, 1.0]);
    }
    assert!(from("0.5\n2.5\n1\n", None).unwrap_err().contains(":2: a probability must be from 0 to 1"));
    assert!(from("0,0.5\n1,0.25\n2,1\n", None).unwrap_err().contains("name a \"column\""));
    assert!(from("NaN\n0.5\n0.25\n1\n", None).unwrap_err().contains(":1: \"NaN\" is not a number"));
    for cell in ["NaN", "#DIV/0!", "about 0.5"] {
        let error = from(&format!("p\n{cell}\n0.25\n1\n"), Some("p")).unwrap_err();
        assert!(error.contains(&format!(":2: {cell:?} is not a number")), "{error}");
    }
    assert!(from("site,p\n0,\n1,0.25\n2,1\n", Some("p")).unwrap_err().contains(":2: p is missing"));
}
