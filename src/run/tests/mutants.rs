//! Scenes with a random fault: the readers never panic, and the schema allows all that they accept.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use super::schema::{forms_at, objection, of_solver, sources};
use crate::error::ErrorKind;
use crate::run::{Scene, Source};
use crate::testing::seeded;

fn hostile() -> Vec<Value> {
    let numbers = [0.0, -1.0, 0.5, 1.0, 3.0, 1e-9, 1e-300, 5e-324, 1e15, 1e300, -1e300].map(|number| json!(number));
    let texts =
        ["", "0 %", "1e300 %", "0 deg", "1e300 deg", "1e-300 m", "1e300 s", "all", "é.\0"].map(|text| json!(text));
    let others = [json!(null), json!(true), json!([]), json!({}), json!([0, 0]), json!([0, 0, 0]), json!(u64::MAX)];
    [&numbers[..], &texts, &others].concat()
}

fn pointers(value: &Value, at: String) -> Vec<String> {
    let inner: Vec<(String, &Value)> = match value {
        Value::Object(entries) => {
            entries.iter().map(|(key, own)| (key.replace('~', "~0").replace('/', "~1"), own)).collect()
        }
        Value::Array(items) => items.iter().take(4).enumerate().map(|(index, own)| (index.to_string(), own)).collect(),
        _ => Vec::new(),
    };
    inner.into_iter().flat_map(|(step, own)| pointers(own, format!("{at}/{step}"))).chain([at.clone()]).collect()
}

fn keys_at<'a>(schema: &'a Value, place: &str) -> Vec<&'a String> {
    let forms = forms_at(schema, place).into_iter().filter_map(|form| form["properties"].as_object());
    forms.flat_map(|keys| keys.keys()).collect()
}

/// Changes one value, and says how.
fn mutate(scene: &mut Value, kind: u8, [place, key, choice]: [Index; 3]) -> String {
    let (schema, original) = (of_solver(scene), scene.clone());
    let places = pointers(scene, String::new());
    let (place, other) = (place.get(&places), original.pointer(choice.get::<String>(&places)).unwrap());
    let keys = keys_at(&schema, place);
    let value = scene.pointer_mut(place).unwrap();
    let scaled = |number: f64| number * choice.get(&[-1.0, 0.0, 1e-30, 1e-12, 1e12, 1e30]);
    match (kind, &mut *value) {
        (0, Value::Object(entries)) if !entries.is_empty() => {
            entries.shift_remove(&entries.keys().nth(key.index(entries.len())).unwrap().clone());
        }
        (1, Value::Object(entries)) if !keys.is_empty() => {
            _ = entries.insert(key.get(&keys).to_string(), other.clone())
        }
        (2, Value::Object(entries)) if !keys.is_empty() => {
            _ = entries.insert(key.get(&keys).to_string(), choice.get(&hostile()).clone())
        }
        (0, Value::Array(items)) => _ = items.pop(),
        (1, Value::Array(items)) => items.extend(items.first().cloned()),
        (2, Value::Array(items)) => items.reverse(),
        (..3, Value::Number(number)) => *value = json!(scaled(number.as_f64().unwrap())),
        (..3, Value::String(text))
            if let Some((number, unit)) = text.split_once(' ')
                && let Ok(number) = number.parse() =>
        {
            *value = json!(format!("{:e} {unit}", scaled(number)));
        }
        (3, _) => *value = other.clone(),
        _ => *value = choice.get(&hostile()).clone(),
    }
    format!("{place} = {value}")
}

#[test]
fn a_faulty_scene_is_refused_or_meets_the_schema() {
    let sources = sources();
    // PROPTEST_CASES makes this a fuzzer.
    proptest!(seeded(), |(source: Index, kind in 0..5u8, picks: [Index; 3])| {
        let source = source.get(&sources);
        let mut scene = source.document().unwrap().written();
        let change = format!("{}: {}", source.path.display(), mutate(&mut scene, kind, picks));
        let read = || Scene::of(Source::new(&scene.to_string(), &source.path, &[]));
        match catch_unwind(AssertUnwindSafe(read)) {
            Ok(Ok(_)) => prop_assert_eq!(objection(&scene), None, "{}", change),
            Ok(Err(error)) => prop_assert_eq!(error.kind(), ErrorKind::Input, "{}", change),
            Err(_) => prop_assert!(false, "a panic at {}", change),
        }
    });
}

/// Once for each key of each set of keys that some scene gives together.
#[test]
fn no_key_goes_unread() {
    let (mut tried, mut unread) = (HashSet::new(), Vec::new());
    for source in sources() {
        let original = source.document().unwrap().written();
        let schema = of_solver(&original);
        let refusal = |scene: &Value| Scene::of(Source::new(&scene.to_string(), &source.path, &[])).err();
        if let Some(error) = refusal(&original) {
            // Its file is only an example. Every key would be refused, read or not.
            assert!([".file: ", "cannot read"].iter().any(|cause| error.to_string().contains(cause)), "{error}");
            continue;
        }
        for place in pointers(&original, String::new()) {
            let Some(given) = original.pointer(&place).and_then(Value::as_object) else { continue };
            let kind = format!("{} {:?}", original["solver"], Vec::from_iter(given.keys()));
            for key in keys_at(&schema, &place).into_iter().filter(|&key| key != "$schema") {
                if !tried.insert((kind.clone(), key.clone())) {
                    continue;
                }
                let mut scene = original.clone();
                scene.pointer_mut(&place).unwrap()[key] = json!([[true]]);
                if refusal(&scene).is_none() {
                    unread.push(format!("{}: {place}/{key}", source.path.display()));
                }
            }
        }
    }
    assert!(tried.len() > 1000 && unread.is_empty(), "{unread:#?}");
}
