//! What the readers' tests share.

mod damage;
mod examples;
mod grids;
mod lists;
mod meshes;
mod polar;
mod samples;
mod saved;
mod values;

use std::path::Path;

use super::super::species::Species;
use super::{Findings, ParticleList};
use crate::error::Result;
use crate::scene::{Document, Field};

type Reader<T> = fn(&Field, &mut Findings) -> Result<T>;

/// Reads an object with this `file` and further `keys`.
fn read_path<T>(reader: Reader<T>, file: &Path, keys: &str) -> Result<(T, Findings), String> {
    let scene = format!(r#"{{"entry": {{"file": {}, {keys}}}}}"#, serde_json::json!(file));
    let document = Document::parse(&scene, Path::new("scene.json"), &[]).unwrap();
    let mut findings = Findings::default();
    let value = reader(&document.root().require("entry").unwrap(), &mut findings).map_err(|error| error.to_string())?;
    Ok((value, findings))
}

/// The same, for a file `data.txt` with these `contents`.
fn read<T>(reader: Reader<T>, contents: impl AsRef<[u8]>, keys: &str) -> Result<(T, Findings), String> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("data.txt");
    std::fs::write(&file, contents).unwrap();
    read_path(reader, &file, keys)
}

#[track_caller]
fn assert_refused<T>(reader: Reader<T>, contents: impl AsRef<[u8]>, keys: &str, message: &str) {
    let Err(error) = read(reader, contents, keys) else { panic!("accepted, instead of: {message}") };
    assert!(error.starts_with("scene.json:1: entry") && error.contains(message), "{error}\ninstead of: {message}");
}

/// Equal but for the rounding of a change of unit.
#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    let close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-12 * b.abs();
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(close), "{found:?}\nis not {expected:?}");
}

fn flat(vectors: &[glam::DVec3]) -> Vec<f64> {
    vectors.iter().flat_map(|vector| vector.to_array()).collect()
}

fn codes(findings: &Findings) -> Vec<&str> {
    findings.warnings.iter().map(|warning| warning.code()).collect()
}

/// `text` without its lines of these numbers, from 1.
fn without(text: &str, lines: impl std::ops::RangeBounds<usize>) -> String {
    (1..).zip(text.split_inclusive('\n')).filter(|(line, _)| !lines.contains(line)).map(|line| line.1).collect()
}

fn protons(field: &Field, findings: &mut Findings) -> Result<ParticleList> {
    super::particles(field, &Species { charge: 1.602_176_634e-19, mass: 1.672_621_923_69e-27 }, findings)
}

fn profile(field: &Field, findings: &mut Findings) -> Result<Vec<[f64; 3]>> {
    super::gap_profile(&field.require("file")?, findings)
}
