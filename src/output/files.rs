//! Which files a run writes.

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use serde_json::Value;

use super::export::FRAMES;
use super::folder::{CHECKED, CHECKPOINT};
use super::json::stamped;
use super::plot::Plot;
use super::report::REPORT;
use super::stems::{self, SIGMA};
use super::{Figure, Folder, Quantity, Summary, charts, report, tables};
use crate::error::Result;
use crate::formats::{npy, vtk};
use crate::scene::units::Units;

/// A larger array is written as `.npy` only.
const MAX_CSV_ROWS: usize = 100_000;
/// The stem of the table of single numbers.
const NUMBERS: &str = "results";

/// Of each array that has files of its own, by its name.
fn array_stems(results: &[Quantity]) -> IndexMap<&str, String> {
    let arrays = || results.iter().filter(|result| !result.axes.is_empty() && !result.is_series());
    arrays().map(Quantity::name).zip(stems::of(arrays().map(|result| &result.name))).collect()
}

/// Of the files of a run that will have these `results`.
pub(super) fn all_stems(results: &[Quantity]) -> Vec<String> {
    let series = results.iter().filter(|result| result.is_series()).map(|result| result.axes[0].name.as_str());
    let others = series.chain([REPORT, NUMBERS, CHECKPOINT, FRAMES]).map(String::from);
    array_stems(results).into_values().chain(others).collect()
}

/// Writes the results, beside the `other` files of the run, and returns their summary.
pub(super) fn write_results(
    folder: &mut Folder,
    summary: &Summary,
    setup: &[Figure],
    other: &[String],
) -> Result<Value> {
    let stems = array_stems(&summary.results);
    let stem_of = |result: &Quantity| stems[result.name()].clone();

    folder.write(&format!("{NUMBERS}.csv"), |out| tables::write_numbers(out, summary.numbers()))?;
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
    report::of_run(summary, &setup, &plots, &Vec::from_iter(files.into_iter().cloned())).write(folder)?;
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
    fields.extend(result.sigmas().map(|sigmas| (format!("{}{SIGMA}", result.name), sigmas)));
    for ((_, values), ending) in fields.iter().zip(["", SIGMA]) {
        folder.write(&format!("{stem}{ending}.npy"), |out| npy::write(out, &result.shape(), values))?;
    }
    if let Some(placed) = result.placed_edges().filter(|_| result.axes.len() > 1) {
        folder.write(&format!("{stem}.vtr"), |out| vtk::write_rectilinear(out, placed, &fields))?;
    }
    Ok(())
}

pub(super) fn write_plots(folder: &mut Folder, figures: &[Figure], units: &Units) -> Result<Vec<Plot>> {
    let stems = stems::of(figures.iter().map(|figure| &figure.name));
    let plots: Vec<Plot> = figures.par_iter().zip(stems).map(|(figure, stem)| Plot::new(figure, stem, units)).collect();
    let images: Vec<_> = plots.par_iter().map(Plot::to_png).collect();
    for (plot, png) in plots.iter().zip(images) {
        folder.write(&format!("{}.svg", plot.stem), |out| out.write_all(plot.svg.as_bytes()))?;
        folder.write(&format!("{}.png", plot.stem), |out| out.write_all(&png?))?;
    }
    Ok(plots)
}
