//! The report of one run.

use super::page::{Html, Page, Tone, figures, list, table};
use super::{PARTIAL, PASSED};
use crate::formats::number::significant;
use crate::output::plot::Plot;
use crate::output::{Coordinates, Quantity, SUMMARY, Status, Summary};

/// An array of up to so many values is also listed.
const MAX_LISTED: usize = 64;
const HEADLINES: usize = 4;

pub(in crate::output) fn of_run(summary: &Summary, setup: &[Plot], plots: &[Plot], files: &[String]) -> Page {
    let verdict = match summary.status {
        Status::Complete if summary.passed() => PASSED,
        Status::Complete => ("complete, but an expectation failed", Tone::Bad),
        Status::Partial => PARTIAL,
        Status::Collapsed => ("collapsed before the end of its history", Tone::Doubtful),
        Status::Failed => ("failed: do not use these results", Tone::Bad),
    };
    let ranks = if summary.ranks > 1 { format!("{} ranks of ", summary.ranks) } else { String::new() };
    let subtitle = format!("wgphys {} solver on {ranks}{}", summary.solver, device(summary, "name"));
    let listings = summary.arrays().filter(|array| array.values.len() <= MAX_LISTED);
    Page::new(&summary.name, &subtitle, verdict)
        .with(headlines(summary))
        .section("Warnings", [list(summary.warnings.iter().map(|warning| warning.message()), "warnings")])
        .section("Set-up", [figures(setup), list(&summary.notes, "notes")])
        .section("Plots", [figures(plots)])
        .section("Results", [numbers(summary), histories(summary), listings.map(|own| listing(summary, own)).collect()])
        .section("Checks", [checks(summary)])
        .section("Record", record(summary, files))
}

fn device<'a>(summary: &'a Summary, key: &str) -> &'a str {
    summary.device[key].as_str().unwrap_or_default()
}

fn value(summary: &Summary, result: &Quantity, index: usize) -> Html {
    Html::text(result.show(index, &summary.units)).classed("span", "value")
}

fn value_heading<'a>(mut results: impl Iterator<Item = &'a Quantity>) -> &'static str {
    if results.any(|result| result.sigmas.is_some()) { "Value ± standard error" } else { "Value" }
}

/// The first defined number of each of the first few kinds.
fn headlines(summary: &Summary) -> Html {
    let mut kinds = std::collections::HashSet::new();
    let mut defined = Vec::from_iter(summary.numbers().filter(|result| result.values[0].is_finite()));
    defined.retain(|result| kinds.insert(result.name.split('.').next()));
    defined.sort_by_key(|result| result.is_bookkeeping());
    let card = |result: &Quantity| {
        let (number, meaning) = (value(summary, result, 0), Html::text(&result.description));
        Html::from_iter([Html::key(&result.name), number.within("strong"), meaning.within("small")]).within("div")
    };
    Html::from_iter(defined.into_iter().take(HEADLINES).map(card)).classed("div", "cards")
}

fn numbers(summary: &Summary) -> Html {
    let row = |own: &Quantity| vec![Html::key(&own.name), value(summary, own, 0), Html::text(&own.description)];
    table(["Result", value_heading(summary.numbers()), "Meaning"], summary.numbers().map(row)).classed("div", "stacked")
}

fn histories(summary: &Summary) -> Html {
    let number = |cell: &String| Html::text(cell).classed("span", "value");
    let row = |row: &Vec<String>| [Html::key(&row[0])].into_iter().chain(row[1..].iter().map(number)).collect();
    let tables = summary.series().into_iter().filter_map(|series| summary.series_table(&series));
    tables.map(|rows| table(&rows[0], rows[1..].iter().map(row))).collect()
}

fn listing(summary: &Summary, result: &Quantity) -> Html {
    let row = |index: usize| {
        let place = result.axes.iter().zip(0..).map(|(axis, at)| axis.describe(result.bin(index, at), &summary.units));
        place.map(Html::text).chain([value(summary, result, index)]).collect()
    };
    let headings = result.axis_names().into_iter().chain([value_heading([result].into_iter())]);
    let heading = Html::from_iter([Html::key(&result.name), Html::text(format!(" {}", result.description))]);
    // A few named things are shown at once, since they have no plot.
    let is_open = result.axes.iter().all(|axis| matches!(axis.coordinates, Coordinates::Labels { .. }));
    table(headings, (0..result.values.len()).map(row)).folded(heading, is_open)
}

fn checks(summary: &Summary) -> Html {
    let rows = summary.checks.iter().map(|check| {
        let verdict = if check.passed { ("passed", Tone::Good) } else { ("failed", Tone::Bad) };
        vec![Html::key(&check.name), Html::badge(verdict), Html::text(&check.detail)]
    });
    table(["Check", "Verdict", "Detail"], rows).classed("div", "stacked")
}

fn record(summary: &Summary, files: &[String]) -> [Html; 3] {
    let times = summary.times.iter().map(|(stage, seconds)| format!("{stage} {} s", significant(*seconds, 2)));
    let parts = ["name", "backend", "driver"].map(|key| device(summary, key));
    let facts = [
        ("Program", format!("wgphys {}", env!("CARGO_PKG_VERSION"))),
        ("Device", Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(", ")),
        ("Seed", summary.seed.map(|seed| seed.to_string()).unwrap_or_default()),
        ("Time", Vec::from_iter(times).join(", ")),
    ];
    let facts = facts.into_iter().filter(|fact| !fact.1.is_empty());
    let facts = facts.flat_map(|(term, fact)| [Html::text(term).within("dt"), Html::text(fact).within("dd")]);
    let scene = Html::text(format!("{:#}", summary.scene)).within("pre");
    [
        Html::from_iter(facts).within("dl"),
        list(files.iter().map(String::as_str).chain([SUMMARY]), "files").folded(Html::text("Files"), false),
        scene.folded(Html::text("The scene as understood"), false),
    ]
}
