//! The kernels one by one. The physics of whole runs is in `tests/beam/`.

mod kernels;
mod poisson;
mod schedule;

use std::path::Path;

use super::model::{Model, Run};
use crate::scene::Document;

fn read(scene: &str, settings: &[&str]) -> (Model, Run) {
    let document = Document::parse(scene, Path::new("scene.json"), settings).unwrap();
    let mut model = super::scene::read(&document.root()).unwrap();
    let run = model.run.take().unwrap();
    (model, run)
}

const CHAIN: &str = include_str!("../../../../scenes/beam/injection_chain.json");
