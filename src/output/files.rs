//! Which files a run writes.

use std::collections::HashSet;

use indexmap::IndexSet;
use rayon::prelude::*;
use serde_json::Value;

use super::export::FRAMES;
use super::folder::{CHECKED, CHECKPOINT};
use super::plot::Plot;
use super::summary::stamped;
use super::{Figure, Folder, Quantity, Summary, charts, report, tables};
use crate::error::Result;
use crate::formats::{npy, vtk};
use crate::scene::units::Units;

/// A larger array is written as `.npy` only.
const MAX_CSV_ROWS: usize = 100_000;

/// A stem for each name that is safe on every file system; and distinct, for those that have files.
pub(super) fn stems<'a>(names: impl Iterator<Item = (&'a str, bool)>) -> Vec<String> {
    let mut taken = HashSet::new();
    let stem = |(name, has_files): (&str, bool)| {
        let safe = |c: char| if c.is_alphanumeric() || ".-_".contains(c) { c } else { '_' };
        let plain: String = name.chars().map(safe).collect();
        let mut stem = plain[..plain.floor_char_boundary(150)].replace(".sigma", "._sigma");
        while !taken.insert(stem.to_lowercase()) && has_files {
            stem.push('_');
        }
        stem
    };
    names.map(stem).collect()
}

fn stems_of(results: &[Quantity]) -> Vec<String> {
    stems(results.iter().map(|result| (result.name.as_str(), !result.axes.is_empty())))
}

/// Of the files of a run that will have these `results`.
pub(super) fn all_stems(results: &[Quantity]) -> Vec<String> {
    let arrays = stems_of(results).into_iter().zip(results).filter(|(_, result)| !result.axes.is_empty());
    let stem =
        |(stem, result): (String, &Quantity)| if result.is_series() { result.axes[0].name.clone() } else { stem };
    arrays.map(stem).chain(["report", "results", CHECKPOINT, FRAMES].map(String::from)).collect()
}

/// Writes the results, beside the `other` files of the run, and returns their summary.
pub(super) fn write_results(
    folder: &mut Folder,
    summary: &Summary,
    setup: &[Figure],
    other: &[String],
) -> Result<Value> {
    let stems = stems_of(&summary.results);
    let stem_of =
        |result: &Quantity| stems[summary.results.iter().position(|own| own.name == result.name).unwrap_or(0)].clone();

    folder.write("results.csv", |out| tables::write_numbers(out, summary.numbers()))?;
    for series in summary.series() {
        folder.write(&format!("{}.csv", series[0].axes[0].name), |out| tables::write_series(out, &series))?;
    }
    for result in summary.results.iter().filter(|result| result.is_indexed()) {
        folder.write(&format!("{}.npy", stem_of(result)), |out| npy::write(out, &result.shape(), &result.values))?;
        if let Some(columns) = result.columns().filter(|_| result.axes[0].len() <= MAX_CSV_ROWS) {
            folder
                .write(&format!("{}.csv", stem_of(result)), |out| tables::write_list(out, columns, &result.values))?;
        }
    }
    let mut figures = summary.figures.clone();
    for result in summary.arrays() {
        write_array(folder, &stem_of(result), result)?;
        figures.extend(charts::of(result, &stem_of(result), &summary.units));
    }
    let (setup, plots) = (write_plots(folder, setup, &summary.units)?, write_plots(folder, &figures, &summary.units)?);
    let files = IndexSet::<&String>::from_iter(other.iter().chain(&folder.staged));
    let page = report::page(summary, &setup, &plots, &Vec::from_iter(files.into_iter().cloned()));
    folder.write("report.html", |out| out.write_all(page.as_bytes()))?;
    Ok(summary.to_json(|result| (result.axes.len() > 1 || result.is_indexed()).then(|| stem_of(result))))
}

/// Writes the pictures of a scene that was checked but not run, with the `findings` as their summary.
pub(crate) fn write_check(
    folder: &mut Folder,
    mut findings: Value,
    figures: &[Figure],
    units: &Units,
) -> Result<Value> {
    write_plots(folder, figures, units)?;
    findings["status"] = CHECKED.into();
    folder.finish(stamped(findings), [])
}

fn write_array(folder: &mut Folder, stem: &str, result: &Quantity) -> Result<()> {
    if result.values.len() <= MAX_CSV_ROWS {
        folder.write(&format!("{stem}.csv"), |out| tables::write_array(out, result))?;
    }
    let mut fields = vec![(result.name.clone(), result.values())];
    fields.extend(result.sigmas().map(|sigmas| (format!("{}.sigma", result.name), sigmas)));
    for ((_, values), ending) in fields.iter().zip(["npy", "sigma.npy"]) {
        folder.write(&format!("{stem}.{ending}"), |out| npy::write(out, &result.shape(), values))?;
    }
    if let Some(placed) = result.placed_edges().filter(|_| result.axes.len() > 1) {
        folder.write(&format!("{stem}.vtr"), |out| vtk::write_rectilinear(out, placed, &fields))?;
    }
    Ok(())
}

pub(super) fn write_plots(folder: &mut Folder, figures: &[Figure], units: &Units) -> Result<Vec<Plot>> {
    let plots: Vec<Plot> = figures.par_iter().map(|figure| Plot::new(figure, units)).collect();
    let images: Vec<_> = plots.par_iter().map(Plot::to_png).collect();
    for (plot, png) in plots.iter().zip(images) {
        folder.write(&format!("{}.svg", plot.name), |out| out.write_all(plot.svg.as_bytes()))?;
        folder.write(&format!("{}.png", plot.name), |out| out.write_all(&png?))?;
    }
    Ok(plots)
}
