//! Text for a terminal.

use std::fmt::Display;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::Value;

use crate::output::{Quantity, Summary, Warning};

/// An array of up to so many values is printed even though it is in a file.
const MAX_PRINTED: usize = 12;
const LINE_WIDTH: usize = 100;

/// Only one of several ranks speaks.
static QUIET: AtomicBool = AtomicBool::new(false);

pub(super) fn set_quiet(quiet: bool) {
    QUIET.store(quiet, Ordering::Relaxed);
}

pub(super) fn is_quiet() -> bool {
    QUIET.load(Ordering::Relaxed)
}

/// In one piece, so that the lines of several processes do not mix. A closed pipe is no reason to stop.
fn print(mut out: impl Write, text: impl Display) {
    if !is_quiet() {
        out.write_all(format!("{text}\n").as_bytes()).ok();
    }
}

/// To standard output.
pub(super) fn say(text: impl Display) {
    print(std::io::stdout(), text);
}

/// To standard error.
pub(super) fn note(text: impl Display) {
    print(std::io::stderr(), text);
}

pub(super) fn warnings(warnings: &[Warning]) {
    for warning in warnings {
        note(format!("warning [{}]: {}", warning.code(), warning.message()));
    }
}

pub(super) fn columns(rows: impl Iterator<Item = Vec<String>>) {
    let rows: Vec<Vec<String>> = rows.collect();
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    for row in &rows {
        say(row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  ")).collect::<String>().trim_end());
    }
}

/// Large arrays are left out if they are `in_files`.
pub(super) fn results(summary: &Summary, in_files: bool) {
    let value =
        |result: &Quantity, index: usize| summary.units.show(result.values[index], result.sigma(index), &result.unit);
    let is_printed = |result: &&Quantity| !in_files || result.values.len() <= MAX_PRINTED;
    let numbers = summary.numbers().map(|result| vec![result.name.clone(), value(result, 0)]);
    let large = summary.arrays().filter(|result| !is_printed(result)).map(|result| {
        let axes: Vec<String> = result.axes.iter().map(|axis| format!("{} {}", axis.len(), axis.name)).collect();
        vec![result.name.clone(), format!("{}, in the run's folder", axes.join(" × "))]
    });
    columns(numbers.chain(large));
    for series in summary.series() {
        say("");
        let axis = &series[0].axes[0].name;
        match summary.series_table(&series) {
            Some(rows) => columns(rows.into_iter()),
            None => say(format!("The results by {axis} are in {axis}.csv, in the run's folder.")),
        }
    }
    for result in summary.arrays().filter(is_printed) {
        say(format!("\n{}: {}", result.name, result.description));
        columns((0..result.values.len()).map(|index| {
            let place = result.axes.iter().enumerate().map(|(position, axis)| {
                format!("  {} {}", axis.name, axis.describe(result.bin(index, position), &summary.units))
            });
            place.chain([value(result, index)]).collect()
        }));
    }
    if !summary.notes.is_empty() {
        say(format!("\n{}", summary.notes.join("\n")));
    }
    if !summary.checks.is_empty() {
        say("");
    }
    columns(summary.checks.iter().map(|check| {
        vec![if check.passed { "passed" } else { "FAILED" }.into(), check.name.clone(), check.detail.clone()]
    }));
}

/// JSON, with whatever fits on a line kept on one.
pub(super) fn compact(value: &Value, indent: usize) -> String {
    let (open, close, items): (_, _, Vec<String>) = match value {
        Value::Array(items) => ("[", "]", items.iter().map(|item| compact(item, indent + 2)).collect()),
        Value::Object(entries) => (
            "{",
            "}",
            entries
                .iter()
                .map(|(key, item)| format!("{}: {}", Value::from(key.as_str()), compact(item, indent + 2)))
                .collect(),
        ),
        _ => return value.to_string(),
    };
    let line = format!("{open}{}{close}", items.join(", "));
    if indent + line.len() <= LINE_WIDTH && !line.contains('\n') {
        return line;
    }
    let margin = " ".repeat(indent);
    format!("{open}\n{margin}  {}\n{margin}{close}", items.join(&format!(",\n{margin}  ")))
}
