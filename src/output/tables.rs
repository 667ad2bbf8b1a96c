//! Results as CSV, in the units of the summary.

use std::io::{self, Write};

use super::stems::SIGMA;
use super::{Coordinates, Quantity, Ranking, Study};
use crate::scene::units::Units;

/// Users' text, which a spreadsheet must not take for a formula: not even one that splits cells at semicolons or tabs.
fn text(text: &str) -> String {
    let guard = |part: &str| if part.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    text.split_inclusive([';', '\t', '\n']).flat_map(|part| [guard(part), part]).collect()
}

/// `radius [m]`
fn heading(name: &str, unit: &str) -> String {
    format!("{} [{unit}]", text(name))
}

/// That of a result, or of its errors.
fn result_heading(result: &Quantity, is_sigma: bool) -> String {
    heading(&format!("{}{}", result.name, if is_sigma { SIGMA } else { "" }), &result.unit)
}

/// Empty where undefined.
fn number(value: Option<f64>) -> String {
    value.filter(|value| value.is_finite()).map(|value| format!("{value:?}")).unwrap_or_default()
}

/// A row for each single number.
pub(super) fn write_numbers<'a>(out: &mut dyn Write, results: impl Iterator<Item = &'a Quantity>) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(["result", "value", "sigma", "unit"])?;
    for result in results {
        table.write_record([
            text(&result.name),
            number(Some(result.values[0])),
            number(result.sigma(0)),
            result.unit.clone(),
        ])?;
    }
    table.flush()
}

/// A row for each value, after its coordinates.
pub(super) fn write_array(out: &mut dyn Write, result: &Quantity) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    let header = result.axes.iter().flat_map(|axis| match &axis.coordinates {
        Coordinates::Bins { unit, .. } => {
            ["low", "high"].map(|side| heading(&format!("{}_{side}", axis.name), unit)).into()
        }
        Coordinates::Points { unit, .. } => vec![heading(&axis.name, unit)],
        _ => vec![axis.name.clone()],
    });
    table.write_record(header.chain(["value", "sigma"].map(|column| heading(column, &result.unit))))?;
    for (index, &value) in result.values.iter().enumerate() {
        let place = result.axes.iter().enumerate().flat_map(|(position, axis)| {
            let bin = result.bin(index, position);
            match &axis.coordinates {
                Coordinates::Bins { edges, .. } => vec![number(Some(edges[bin])), number(Some(edges[bin + 1]))],
                Coordinates::Points { values, .. } => vec![number(Some(values[bin]))],
                _ => vec![text(&axis.describe(bin, &Units::default()))],
            }
        });
        table.write_record(place.chain([number(Some(value)), number(result.sigma(index))]))?;
    }
    table.flush()
}

/// A row for each point of the axis that the `series` share, and a column for each of them and for its errors.
pub(super) fn write_series(out: &mut dyn Write, series: &[&Quantity]) -> io::Result<()> {
    let Coordinates::Points { unit, values } = &series[0].axes[0].coordinates else { return Ok(()) };
    let mut table = csv::Writer::from_writer(out);
    let mut columns = vec![(heading(series[0].axes[0].title(), unit), &values[..])];
    for result in series {
        columns.push((result_heading(result, false), result.values()));
        columns.extend(result.sigmas().map(|sigmas| (result_heading(result, true), sigmas)));
    }
    table.write_record(columns.iter().map(|column| &column.0))?;
    for index in 0..values.len() {
        table.write_record(columns.iter().map(|column| number(Some(column.1[index]))))?;
    }
    table.flush()
}

/// Rows of `values` under their headings.
pub(super) fn write_list(out: &mut dyn Write, columns: &[String], values: &[f64]) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(columns)?;
    for row in values.chunks(columns.len()) {
        table.write_record(row.iter().map(|&value| number(Some(value))))?;
    }
    table.flush()
}

/// A row for each variant.
pub(super) fn write_study(out: &mut dyn Write, study: &Study) -> io::Result<()> {
    let (mut table, results) = (csv::Writer::from_writer(out), study.results());
    let units = Vec::from_iter((0..study.parameters.len()).map(|parameter| study.unit(parameter)));
    let has_errors =
        |name: &str| study.variants.iter().any(|own| own.result(name).is_some_and(|own| own.sigmas.is_some()));
    let columns =
        results.iter().flat_map(|&own| [(own, false)].into_iter().chain(has_errors(&own.name).then_some((own, true))));
    let columns = Vec::from_iter(columns);

    let parameters = study.parameters.iter().zip(&units).map(|(path, unit)| match unit {
        Some(unit) => heading(path, unit),
        None => text(path),
    });
    let headings = columns.iter().map(|&(own, is_sigma)| result_heading(own, is_sigma));
    let ends = ["folder", "fault"].map(String::from);
    table.write_record(parameters.chain(["status".into()]).chain(headings).chain(ends))?;
    for variant in &study.variants {
        let values = variant.values.iter().zip(&units).map(|(value, unit)| match unit.and(value.number.as_ref()) {
            Some((value, _)) => number(Some(*value)),
            None => text(&value.text),
        });
        let cell = |&(column, is_sigma): &(&Quantity, bool)| {
            number(
                variant.result(&column.name).and_then(|own| if is_sigma { own.sigma(0) } else { Some(own.values[0]) }),
            )
        };
        let ends = [&variant.folder, variant.fault.as_deref().unwrap_or_default()].map(text);
        table.write_record(values.chain([variant.verdict().into()]).chain(columns.iter().map(cell)).chain(ends))?;
    }
    table.flush()
}

/// A row for each speed.
pub(super) fn write_ranking(out: &mut dyn Write, ranking: &Ranking) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(["case", "unit", "file", "device", "value", "size", "ratio", "alike"])?;
    for (index, (case, unit)) in ranking.cases.iter().enumerate() {
        for (own, entry) in ranking.contenders.iter().filter_map(|own| Some((own, own.entries[index]?))) {
            let words = [case, unit, &own.label, &own.device].map(|word| text(word));
            let numbers = [Some(entry.value), entry.size, Some(entry.ratio)].map(number);
            table.write_record(words.into_iter().chain(numbers).chain([entry.is_alike.to_string()]))?;
        }
    }
    table.flush()
}
