//! Which files a run writes.

use std::path::Path;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::export::{FRAMES, Writer};
use super::folder::{CHECKED, Draft, SUMMARY};
use super::plot::Plot;
use super::summary::stamped;
use super::{Figure, Folder, Quantity, Summary, charts, report, tables};
use crate::error::Result;
use crate::formats::{npy, vtk};
use crate::scene::units::Units;

/// A larger array is written as `.npy` only.
const MAX_CSV_ROWS: usize = 100_000;

/// A name for the files of each result that is safe, and distinct, on every file system.
fn stems(results: &[Quantity]) -> Vec<String> {
    let mut stems: Vec<String> = Vec::new();
    for result in results {
        let safe = |c: char| if c.is_alphanumeric() || ".-_".contains(c) { c } else { '_' };
        let plain: String = result.name.chars().map(safe).collect();
        let mut stem = plain[..plain.floor_char_boundary(150)].replace(".sigma", "._sigma");
        while !result.axes.is_empty() && stems.iter().any(|taken| taken.to_lowercase() == stem.to_lowercase()) {
            stem.push('_');
        }
        stems.push(stem);
    }
    stems
}

impl Folder {
    /// Claims `path` for a run that will have these `results`.
    pub fn for_results(path: &Path, overwrite: bool, results: &[Quantity]) -> Result<Self> {
        let arrays = stems(results).into_iter().zip(results).filter(|(_, result)| !result.axes.is_empty());
        let fixed = ["report", "results", "checkpoint", FRAMES].map(String::from);
        let stem =
            |(stem, result): (String, &Quantity)| if result.is_series() { result.axes[0].name.clone() } else { stem };
        Self::claim(path, overwrite, &arrays.map(stem).chain(fixed).collect::<Vec<_>>())
    }
}

/// Writes a whole run, with pictures of its set-up, and returns the contents of `summary.json`.
pub(crate) fn write_run(writer: Writer, summary: &Summary, setup: &[Figure]) -> Result<Value> {
    let mut draft = writer.into_draft()?;
    let stems = stems(&summary.results);
    let stem_of =
        |result: &Quantity| stems[summary.results.iter().position(|own| own.name == result.name).unwrap_or(0)].clone();

    draft.write("results.csv", |out| tables::write_numbers(out, summary.numbers()))?;
    for series in summary.series() {
        draft.write(&format!("{}.csv", series[0].axes[0].name), |out| tables::write_series(out, &series))?;
    }
    for result in summary.results.iter().filter(|result| result.is_indexed()) {
        draft.write(&format!("{}.npy", stem_of(result)), |out| npy::write(out, &result.shape(), &result.values))?;
        if let Some(columns) = result.columns().filter(|_| result.axes[0].len() <= MAX_CSV_ROWS) {
            draft.write(&format!("{}.csv", stem_of(result)), |out| tables::write_list(out, columns, &result.values))?;
        }
    }
    let mut figures = summary.figures.clone();
    for result in summary.arrays() {
        write_array(&mut draft, &stem_of(result), result)?;
        figures.extend(charts::of(result, &stem_of(result), &summary.units));
    }
    let (setup, plots) =
        (write_plots(&mut draft, setup, &summary.units)?, write_plots(&mut draft, &figures, &summary.units)?);
    if let Some(checkpoint) = &summary.checkpoint {
        draft.write("checkpoint", |out| out.write_all(checkpoint))?;
    }
    let page = report::page(summary, &setup, &plots, &draft.names);
    draft.write("report.html", |out| out.write_all(page.as_bytes()))?;
    finish(draft, summary.to_json(|result| (result.axes.len() > 1 || result.is_indexed()).then(|| stem_of(result))))
}

/// Writes the pictures of a scene that was checked but not run, with the `findings` as their summary.
pub(crate) fn write_check(folder: &Folder, mut findings: Value, figures: &[Figure], units: &Units) -> Result<Value> {
    let mut draft = folder.draft()?;
    write_plots(&mut draft, figures, units)?;
    findings["status"] = CHECKED.into();
    finish(draft, stamped(findings))
}

/// The summary lists the files, so that a later run knows which it may replace.
fn finish(mut draft: Draft, mut summary: Value) -> Result<Value> {
    summary["files"] = json!([&draft.names[..], &[SUMMARY.into()]].concat());
    draft.write(SUMMARY, |out| writeln!(out, "{summary:#}"))?;
    draft.publish()?;
    Ok(summary)
}

fn write_array(draft: &mut Draft, stem: &str, result: &Quantity) -> Result<()> {
    if result.values.len() <= MAX_CSV_ROWS {
        draft.write(&format!("{stem}.csv"), |out| tables::write_array(out, result))?;
    }
    let mut fields = vec![(result.name.clone(), result.values())];
    fields.extend(result.sigmas().map(|sigmas| (format!("{}.sigma", result.name), sigmas)));
    for ((_, values), ending) in fields.iter().zip(["npy", "sigma.npy"]) {
        draft.write(&format!("{stem}.{ending}"), |out| npy::write(out, &result.shape(), values))?;
    }
    if let Some(placed) = result.placed_edges().filter(|_| result.axes.len() > 1) {
        draft.write(&format!("{stem}.vtr"), |out| vtk::write_rectilinear(out, placed, &fields))?;
    }
    Ok(())
}

fn write_plots(draft: &mut Draft, figures: &[Figure], units: &Units) -> Result<Vec<Plot>> {
    let plots: Vec<Plot> = figures.par_iter().map(|figure| Plot::new(figure, units)).collect();
    let images: Vec<_> = plots.par_iter().map(Plot::to_png).collect();
    for (plot, png) in plots.iter().zip(images) {
        draft.write(&format!("{}.svg", plot.name), |out| out.write_all(plot.svg.as_bytes()))?;
        draft.write(&format!("{}.png", plot.name), |out| out.write_all(&png?))?;
    }
    Ok(plots)
}
