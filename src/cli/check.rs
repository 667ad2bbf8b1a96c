//! `wgphys check`.

use std::process::ExitCode;

use serde_json::{Value, json};

use super::arguments::Check;
use super::defaults::folder_or;
use super::terminal::{self, say};
use crate::error::Result;
use crate::formats::number::bytes;
use crate::output::{self, Folder};
use crate::run::Scene;

pub(super) fn run(options: &Check) -> Result<ExitCode> {
    let scene = Scene::load(&options.scene, &options.settings.list())?;
    let (plan, figures) = (&scene.plan, scene.problem.draw());
    let stems: Vec<String> = figures.iter().map(|figure| figure.name.clone()).collect();
    let mut folder =
        Folder::claim(&folder_or(options.out.as_ref(), &format!("{}.check", scene.source.name)), false, &stems)?;
    let results = plan
        .results
        .iter()
        .map(|result| (result.name.clone(), json!({ "unit": result.unit, "shape": result.shape() })));
    let findings = json!({
        "solver": scene.solver,
        "memory": { "gpu_bytes": plan.gpu_bytes, "host_bytes": plan.host_bytes },
        "notes": plan.notes,
        "warnings": plan.warnings,
        "results": Value::from_iter(results),
        "scene": scene.understood,
    });
    let written = output::write_check(&mut folder, findings, &figures, &scene.units)?;
    terminal::warnings(&plan.warnings);
    if options.json {
        say(format!("{written:#}"));
        return Ok(ExitCode::SUCCESS);
    }
    say(format!("The scene as understood:\n{}\n\nIts results:", terminal::compact(&scene.understood, 0)));
    terminal::columns(plan.results.iter().map(|result| {
        let shape = if result.axes.is_empty() { String::new() } else { format!(" {:?}", result.shape()) };
        vec![format!("{}{shape}", result.name), result.unit.clone(), result.description.clone()]
    }));
    say(format!("\n{}", plan.notes.join("\n")));
    say(format!("Memory: about {} on a GPU, and {} on the host.", bytes(plan.gpu_bytes), bytes(plan.host_bytes)));
    say(format!("{} is valid. Its drawings are in {}.", options.scene.display(), folder.path().display()));
    Ok(ExitCode::SUCCESS)
}
