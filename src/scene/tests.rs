//! A scene's text, its settings, and the files of its tables.

use proptest::prelude::*;
use serde_json::json;

use super::units::{CONDUCTIVITY, TEMPERATURE};
use super::*;

fn written(text: &str, settings: &[&str]) -> Result<Value, String> {
    Document::parse(text, Path::new("my.json"), settings).map(|own| own.written()).map_err(|error| error.to_string())
}

fn nested(depth: usize) -> String {
    format!("{}1{}", "{\"a\":".repeat(depth), "}".repeat(depth))
}

#[test]
fn what_word_processors_and_windows_leave_is_named() {
    for (text, message) in
        [("{“a”: 1}", "straight quotes"), ("{\"a\": −1}", "plain minus"), (r#"{"a": "C:\data"}"#, "write / for")]
    {
        let error = written(text, &[]).unwrap_err();
        assert!(error.starts_with("my.json:1:") && error.contains(message), "{error}");
    }
    let document = Document::parse(r#"{"file": "data\tube.csv"}"#, Path::new("my.json"), &[]).unwrap();
    assert!(document.root().require("file").unwrap().file().unwrap_err().to_string().contains("write / for"));
}

#[test]
fn size_and_nesting_have_limits() {
    let (deepest, longest) = (nested(256), ["a"; 64].join("."));
    assert!(written(&deepest, &[&format!("{longest}={deepest}")]).is_ok());
    let lists = |depth| format!("a={}1{}", "[".repeat(depth), "]".repeat(depth));
    assert!(written("{}", &[&lists(512)]).is_ok());
    for refused in [written(&nested(257), &[]), written("{}", &[&lists(513)])] {
        assert!(refused.unwrap_err().ends_with("objects nest 256 deep at most, and lists 512"));
    }
    assert!(written("{}", &[&format!("a.{longest}=1")]).unwrap_err().ends_with("64 steps at most"));
    assert!(written(&" ".repeat(33 << 20), &[]).unwrap_err().contains("32 MiB at most"));
}

fn conductivities(contents: &str) -> Result<Vec<[f64; 2]>, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, contents).unwrap();
    let scene = json!({"file": file.path(), "units": ["degC", "kW/m/K"]}).to_string();
    let document = Document::parse(&format!("{{\"table\": {scene}}}"), Path::new("my.json"), &[]).unwrap();
    let table = Table::read(&document.root().require("table").unwrap(), [TEMPERATURE, CONDUCTIVITY]);
    table.map(|table| table.0).map_err(|error| error.to_string())
}

#[test]
fn a_header_must_not_contradict_the_scene() {
    for header in ["T,k", "T [°C],k [kW/(m·K)]", "T (C),k (sample A)"] {
        assert_eq!(conductivities(&format!("{header}\n20,2")), Ok(vec![[293.15, 2e3]]));
    }
    for (text, message) in [
        ("T [K],k\n20,2", r#"its column "T" is in K, but "units" says degC"#),
        ("# T k/(W/m/K)\n20,2", r#"its column "k" is in W/m/K"#),
        ("k [kW/m/K],T [degC]\n2,20", "another order"),
        ("20,1e308", ":1: a value is out of range"),
    ] {
        let error = conductivities(text).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        any::<bool>().prop_map(Value::from),
        any::<u64>().prop_map(Value::from),
        prop::num::f64::NORMAL.prop_map(Value::from),
        "[ -~\tя😀]{0,6}".prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::vec(("[a-cя/~]{0,2}", inner), 0..3).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_value_reads_back_from_a_file_and_from_a_setting(value in any_json(), mark in "\u{feff}?", end in "\r?\n") {
        let scene = json!({"a": {"b": value}});
        let text = format!("{mark}// A comment.\n{scene:#}").replace('\n', &end);
        prop_assert_eq!(written(&text, &[]), Ok(scene.clone()));
        prop_assert_eq!(written("{}", &[&format!("a.b={value}")]), Ok(scene));
        prop_assert_eq!(written(&text, &["a=null"]), Ok(json!({})));
    }

    #[test]
    fn any_setting_is_applied_or_refused_by_name(setting in r#"[abn01.é]{0,5}=?([\[\]{}",: 1é=-]|null){0,6}"#) {
        if let Err(error) = written(r#"{"a": [{"name": "n", "b": 1}], "b": 2}"#, &[&setting]) {
            prop_assert!(error.starts_with(&format!("--set {setting}: ")), "{error}");
        }
    }
}
