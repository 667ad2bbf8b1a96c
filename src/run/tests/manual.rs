//! The scenes in the manual.
//!
//! A block fenced as `jsonc` is a whole scene. One fenced as `jsonc EXAMPLE [PATH]` holds values for that path in
//! that example, or keys to set there, one after another.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::schema::{example, files_under};
use crate::run::{Scene, Source};
use crate::scene::Document;

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let paths = files_under(&root.join("docs"), "md").into_iter().chain([root.join("README.md")]);
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap().replace('\r', ""))).collect()
}

/// The settings that put `text` at `path`, if it is a whole value, or whole keys with their values.
fn settings(text: &str, path: Option<&str>) -> Option<Vec<String>> {
    let parse = |text: String| Some(Document::parse(&text, Path::new(""), &[]).ok()?.written());
    let setting =
        |key: Option<&str>, value: &Value| format!("{}={value}", Vec::from_iter(path.into_iter().chain(key)).join("."));
    match parse(format!("{{{text}}}")) {
        Some(Value::Object(keys)) => Some(keys.iter().map(|(key, value)| setting(Some(key), value)).collect()),
        _ => Some(vec![setting(None, &parse(format!("{{\"value\": {text}}}"))?["value"])]),
    }
}

/// Each with its page and line.
pub(super) fn scenes() -> Vec<(String, Source)> {
    let mut scenes = Vec::new();
    for (page, text) in pages() {
        let mut lines = text.lines().zip(1..);
        while let Some((fence, line)) = lines.find(|(line, _)| line.starts_with("```json")) {
            let place = format!("{}:{line}", page.display());
            let block: Vec<&str> = lines.by_ref().map(|line| line.0).take_while(|line| *line != "```").collect();
            let mut words = fence.split(' ').skip(1);
            let (Some(name), path) = (words.next(), words.next()) else {
                scenes.push((place, Source::new(&block.join("\n"), &page, &[])));
                continue;
            };
            let mut pending = String::new();
            for line in block {
                pending += &format!("{line}\n");
                if let Some(settings) = settings(&pending, path) {
                    scenes.push((place.clone(), example(name).with(&settings)));
                    pending.clear();
                }
            }
            assert_eq!(pending, "", "{place}: this is no JSON");
        }
    }
    scenes
}

#[test]
fn every_scene_in_the_manual_is_valid() {
    let (scenes, mut faults) = (scenes(), Vec::new());
    assert!(scenes.len() > 30);
    for (place, source) in scenes {
        let is_part = !source.settings.is_empty();
        // A part may name a file of the reader's own. The schema has checked its keys.
        let fault = Scene::of(source).err().filter(|error| !(is_part && error.to_string().contains("cannot read")));
        faults.extend(fault.map(|error| format!("{place}: {error}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_link_in_the_manual_leads_somewhere() {
    let anchor = |heading: &str| -> String {
        let kept = heading.trim_start_matches('#').trim().chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    for (page, text) in pages() {
        for link in
            text.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|link| !link.contains("://"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || {
                std::fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(target.exists() && (heading.is_empty() || has_heading()), "{}: {link}", page.display());
        }
    }
}
