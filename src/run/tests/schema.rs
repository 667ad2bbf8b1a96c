//! The schema against the scenes' readers.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::Value;

use super::{FIXTURES, manual};
use crate::run::{Scene, Source, schema};
use crate::scene::offers;
use crate::solvers::SOLVERS;

/// Forms that no other scene has, each as settings of an example.
const RARE: &[(&str, &[&str])] = &[
    ("buncher", &[r#"fields.0={"median_plane": {"file": "buncher.json", "format": "csv", "units": {}}}"#]),
    (
        "buncher",
        &[
            r#"fields.0={"map": {"file": "buncher.json", "format": "opera", "field": "electric", "units": {}, "grid": {}}}"#,
        ],
    ),
    ("buncher", &[r#"bunch={"list": {"file": "buncher.json", "format": "csv", "units": {}}}"#]),
    ("buncher", &["bunch.continuous=false", "bunch.twiss.length=5", "space_charge=null"]),
    ("buncher", &[r#"species={"charge": 1, "mass": "1 u"}"#]),
    ("buncher", &[r#"parts.0={"name": "cone", "revolved": {"points": [[20, 0], [30, 9]]}}"#]),
    ("buncher", &[r#"parts.0={"name": "block", "box": {"size": [1, 1, 1]}}"#]),
    (
        "aluminium_slab",
        &[r#"source.beam={"rectangle": {"center": [0, 0, -1], "size": [1, 1], "direction": [0, 0, 1]}}"#],
    ),
    ("laser_spot", &[r#"sources.0.time={"gaussian": {"center": 0.1, "sigma": 0.01}}"#]),
    ("laser_spot", &[r#"sources.0={"power_density": {"formula": "r", "units": "SI"}}"#]),
    ("laser_spot", &[r#"initial.temperature={"file": "field.npy", "unit": "K"}"#]),
    ("baffle", &[r#"sources=[{"power": 1}]"#]),
    (
        "coflow_front",
        &[
            r#"grid={"r": {"edges": [0, 1, 2]}, "z": {"edges": [0, 1, 2]}}"#,
            r#"regions=[{"bed": {}}]"#,
            r#"boundaries=[{"side": "z_max", "open": {}}]"#,
            r#"sources=[{"power": 1}]"#,
            "probes=null",
        ],
    ),
];

pub(super) fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let within = |path: PathBuf| if path.is_dir() { files_under(&path, extension) } else { vec![path] };
    paths.into_iter().flat_map(within).filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}

/// The examples and the reference cases.
pub(super) fn scene_files() -> Vec<PathBuf> {
    files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes"), "json")
}

pub(super) fn example(name: &str) -> Source {
    let solver = SOLVERS.iter().find(|solver| solver.examples.iter().any(|example| example.name == name));
    let folder = solver.unwrap_or_else(|| panic!("{name} is no example")).name;
    Source::read(Path::new(&format!("{}/scenes/{folder}/{name}.json", env!("CARGO_MANIFEST_DIR"))), &[]).unwrap()
}

/// Between them, they have every object that the schema knows.
pub(super) fn sources() -> Vec<Source> {
    let fixtures = files_under(Path::new(FIXTURES), "json").into_iter().filter(|path| path.ends_with("scene.json"));
    let files = scene_files().into_iter().chain(fixtures).map(|path| Source::read(&path, &[]).unwrap());
    let rare = RARE.iter().map(|(name, settings)| example(name).with(settings));
    files.chain(manual::scenes().into_iter().map(|scene| scene.1)).chain(rare).collect()
}

/// What a validator of others' making has against a scene.
pub(super) fn objection(scene: &Value) -> Option<String> {
    static COMPILED: LazyLock<(boon::Schemas, boon::SchemaIndex)> = LazyLock::new(|| {
        let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
        compiler.add_resource("urn:scene", schema::document()).unwrap();
        let index = compiler.compile("urn:scene", &mut schemas).unwrap();
        (schemas, index)
    });
    COMPILED.0.validate(scene, COMPILED.1).err().map(|error| format!("{error:#}"))
}

pub(super) fn of_solver(scene: &Value) -> Value {
    let solver = SOLVERS.iter().find(|solver| scene["solver"] == solver.name).unwrap();
    schema::common().with((solver.schema)()).0
}

pub(super) fn alternatives(schema: &Value) -> Vec<&Value> {
    schema["anyOf"].as_array().map_or(vec![schema], |all| all.iter().flat_map(alternatives).collect())
}

/// The forms that a value may take at a JSON pointer.
pub(super) fn forms_at<'a>(schema: &'a Value, pointer: &str) -> Vec<&'a Value> {
    pointer.split('/').skip(1).fold(alternatives(schema), |forms, step| {
        let inner = |form: &'a Value| [&form["properties"][step], &form["additionalProperties"], &form["items"]];
        forms.into_iter().flat_map(inner).filter(|form| form.is_object()).flat_map(alternatives).collect()
    })
}

fn all_forms(schema: &Value) -> Vec<&Value> {
    let keys = schema["properties"].as_object().into_iter().flat_map(|keys| keys.values());
    let others = schema["anyOf"].as_array().into_iter().flatten();
    let inner = keys.chain(others).chain([&schema["additionalProperties"], &schema["items"]]);
    inner.filter(|form| form.is_object()).flat_map(all_forms).chain([schema]).collect()
}

/// The keys or the words of a form.
fn choices(form: &Value, are_keys: bool) -> BTreeSet<String> {
    if are_keys {
        form["properties"].as_object().into_iter().flat_map(|keys| keys.keys().cloned()).collect()
    } else {
        let words = [&form["enum"], &form["examples"]].into_iter().filter_map(Value::as_array).flatten();
        words.filter_map(Value::as_str).map(Into::into).collect()
    }
}

#[test]
fn every_scene_meets_the_schema() {
    for source in sources() {
        assert_eq!(objection(&source.document().unwrap().written()), None, "{}", source.path.display());
    }
    for (setting, part) in [("histories=-1", "histories"), ("bodies.0.colour=red", "colour"), ("solver=heat", "grid")] {
        let scene = example("nai_detector").with(&[setting]).document().unwrap().written();
        assert!(objection(&scene).unwrap().contains(part), "{setting}");
    }
}

#[test]
fn the_schema_has_the_keys_of_the_readers_and_no_others() {
    // By the keys of a form, which several places may share: those that some reader has offered there.
    let mut offered: BTreeMap<BTreeSet<String>, BTreeSet<String>> = BTreeMap::new();
    let mut faults = BTreeSet::new();
    for source in sources() {
        let schema = of_solver(&source.document().unwrap().written());
        offered.extend(
            all_forms(&schema)
                .into_iter()
                .map(|form| (choices(form, true), BTreeSet::new()))
                .filter(|entry| !offered.contains_key(&entry.0))
                .collect::<Vec<_>>(),
        );
        _ = Scene::of(source);
        for offer in offers::take() {
            let forms = forms_at(&schema, &offer.place);
            let known: Vec<BTreeSet<String>> = forms.iter().map(|form| choices(form, offer.are_keys)).collect();
            // The words may be the user's own, such as the names of bodies.
            let is_free = !offer.are_keys
                && forms
                    .iter()
                    .any(|form| form["enum"].is_null() && form["type"] != "object" && form["type"] != "array");
            let lacking =
                offer.choices.iter().filter(|choice| !is_free && !known.iter().any(|own| own.contains(*choice)));
            faults.extend(lacking.map(|choice| format!("the schema lacks {choice} at {}", offer.place)));
            for keys in known.into_iter().filter(|_| offer.are_keys) {
                offered.entry(keys).or_default().extend(offer.choices.clone());
            }
        }
    }
    // The schema and the reader of `units` are made from one table.
    offered.retain(|keys, _| !keys.contains("base"));
    for (keys, offered) in offered.iter().filter(|(keys, offered)| !keys.is_subset(offered)) {
        faults.insert(format!("no reader offered {:?} of {keys:?}", keys.difference(offered).collect::<Vec<_>>()));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
