//! `report.html`: one page that needs no other file.

use super::plot::Plot;
use super::{Coordinates, Quantity, Ranking, Status, Study, Summary, Variant};
use crate::formats::markup::{base64, escape};
use crate::formats::number::significant;

/// An array of up to so many values is also listed.
const MAX_LISTED: usize = 64;
const HEADLINES: usize = 4;
/// Of a study's results, in its table.
const STUDY_COLUMNS: usize = 6;

pub(super) fn page(summary: &Summary, setup: &[Plot], plots: &[Plot], files: &[String]) -> String {
    let (verdict, tone) = match summary.status {
        Status::Complete if summary.passed() => ("complete, all checks passed", "good"),
        Status::Complete => ("complete, but an expectation failed", "bad"),
        Status::Partial => ("partial: stopped before its end", "warn"),
        Status::Collapsed => ("collapsed before the end of its history", "warn"),
        Status::Failed => ("failed: do not use these results", "bad"),
    };
    let device = |key: &str| summary.device[key].as_str().unwrap_or_default();
    let sections = [
        ("", headlines(summary)),
        ("Warnings", list(summary.warnings.iter().map(|warning| warning.message()), "warnings")),
        ("Set-up", figures(setup) + &list(summary.notes.iter().map(String::as_str), "notes")),
        ("Plots", figures(plots) + &summary.arrays().map(|array| listing(summary, array)).collect::<String>()),
        ("History", history(summary)),
        ("Results", numbers(summary)),
        ("Checks", checks(summary)),
        (
            "Record",
            record(summary, &format!("{} ({}, {})", device("name"), device("backend"), device("driver")), files),
        ),
    ];
    let place = if summary.ranks > 1 {
        format!("{} ranks of {}", summary.ranks, device("name"))
    } else {
        device("name").into()
    };
    whole(&summary.name, &format!("wgphys {} solver on {place}", summary.solver), (verdict, tone), &sections)
}

pub(super) fn study_page(study: &Study, plots: &[Plot]) -> String {
    let verdict = match study.status() {
        Status::Partial => ("partial: stopped before its end", "warn"),
        _ if study.variants.iter().all(|variant| variant.passed) => ("complete, all checks passed", "good"),
        _ => ("complete, but not all variants passed", "bad"),
    };
    let rows = study.rows(STUDY_COLUMNS);
    let row = |(variant, cells): (&Variant, &Vec<String>)| {
        let link = format!("<a href=\"./{}/report.html\">report</a>", escape(&variant.folder));
        cells
            .iter()
            .map(|cell| escape(cell))
            .chain([if variant.results.is_empty() { String::new() } else { link }])
            .collect()
    };
    let header = Vec::from_iter(rows[0].iter().map(String::as_str).chain([""]));
    let faults = study.variants.iter().filter_map(|own| Some(format!("{}: {}", own.folder, own.fault.as_ref()?)));
    let sections = [
        ("Faults", list(Vec::from_iter(faults).iter().map(String::as_str), "warnings")),
        ("Variants", table(&header, study.variants.iter().zip(&rows[1..]).map(row))),
        ("Plots", figures(plots)),
    ];
    whole(
        &study.name,
        &format!("wgphys {} solver, {} variants", study.solver, study.variants.len()),
        verdict,
        &sections,
    )
}

pub(super) fn ranking_page(ranking: &Ranking, plots: &[Plot]) -> String {
    let verdict = if ranking.warnings.is_empty() { ("like with like", "good") } else { ("see the warnings", "warn") };
    let rows = ranking.rows();
    let speeds = table(
        &Vec::from_iter(rows[0].iter().map(String::as_str)),
        rows[1..].iter().map(|row| row.iter().map(|cell| escape(cell)).collect()),
    );
    let sections = [
        ("Warnings", list(ranking.warnings.iter().map(|own| own.message()), "warnings")),
        ("Speeds", format!("{speeds}<p>{}</p>\n", Ranking::KEY)),
        ("Chart", figures(plots)),
    ];
    whole("compare", &format!("{} bench files", ranking.contenders.len()), verdict, &sections)
}

/// Each of `sections` has a heading, and HTML.
fn whole(name: &str, subtitle: &str, (verdict, tone): (&str, &str), sections: &[(&str, String)]) -> String {
    let name = escape(name);
    let section = |(heading, body): &(&str, String)| match heading {
        _ if body.is_empty() => String::new(),
        &"" => body.clone(),
        _ => format!("<section><h2>{heading}</h2>\n{body}</section>\n"),
    };
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{name} · wgphys</title>\n<style>\n{}</style>\n<main>\n\
         <header><h1>{name}</h1><p>{} <span class=\"badge {tone}\">{verdict}</span></p></header>\n{}</main>\n</html>\n",
        include_str!("report.css"),
        escape(subtitle),
        sections.iter().map(section).collect::<String>(),
    )
}

fn value(summary: &Summary, result: &Quantity, index: usize) -> String {
    escape(&summary.units.show(result.values[index], result.sigma(index), &result.unit))
}

/// The first defined number of each of the first few kinds.
fn headlines(summary: &Summary) -> String {
    let mut kinds = Vec::new();
    let mut cards = String::new();
    for result in summary.numbers().filter(|result| result.values[0].is_finite()) {
        let kind = result.name.split('.').next();
        if kinds.len() < HEADLINES && !kinds.contains(&kind) {
            kinds.push(kind);
            let (name, description) = (escape(&result.name), escape(&result.description));
            cards += &format!(
                "<div><code>{name}</code><strong>{}</strong><small>{description}</small></div>",
                value(summary, result, 0)
            );
        }
    }
    format!("<div class=\"cards\">{cards}</div>\n")
}

fn list<'a>(items: impl Iterator<Item = &'a str>, class: &str) -> String {
    let items: String = items.map(|item| format!("<li>{}</li>", escape(item))).collect();
    if items.is_empty() { items } else { format!("<ul class=\"{class}\">{items}</ul>\n") }
}

fn figures(plots: &[Plot]) -> String {
    let image = |plot: &Plot| {
        format!(
            "<img alt=\"{}\" src=\"data:image/svg+xml;base64,{}\">\n",
            escape(&plot.title),
            base64(plot.svg.as_bytes())
        )
    };
    let images: String = plots.iter().map(image).collect();
    if images.is_empty() { images } else { format!("<div class=\"figures\">\n{images}</div>\n") }
}

/// From cells that are already HTML.
fn table(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let cells =
        |cells: &[String], tag: &str| cells.iter().map(|cell| format!("<{tag}>{cell}</{tag}>")).collect::<String>();
    let rows: String = rows.map(|row| format!("<tr>{}</tr>\n", cells(&row, "td"))).collect();
    let header: Vec<String> = header.iter().map(|cell| escape(cell)).collect();
    if rows.is_empty() { rows } else { format!("<table><tr>{}</tr>\n{rows}</table>\n", cells(&header, "th")) }
}

fn code(text: &str) -> String {
    format!("<code>{}</code>", escape(text))
}

fn numbers(summary: &Summary) -> String {
    let row = |result: &Quantity| vec![code(&result.name), value(summary, result, 0), escape(&result.description)];
    let has_errors = summary.numbers().any(|result| result.sigmas.is_some());
    table(
        &["Result", if has_errors { "Value ± standard error" } else { "Value" }, "Meaning"],
        summary.numbers().map(row),
    )
}

fn history(summary: &Summary) -> String {
    let row = |row: &Vec<String>| [code(&row[0])].into_iter().chain(row[1..].iter().map(|cell| escape(cell))).collect();
    let tables = summary.series().into_iter().filter_map(|series| summary.series_table(&series));
    tables.map(|rows| table(&Vec::from_iter(rows[0].iter().map(String::as_str)), rows[1..].iter().map(row))).collect()
}

fn listing(summary: &Summary, result: &Quantity) -> String {
    if result.values.len() > MAX_LISTED {
        return String::new();
    }
    let row = |index: usize| {
        let place = result
            .axes
            .iter()
            .enumerate()
            .map(|(position, axis)| escape(&axis.describe(result.bin(index, position), &summary.units)));
        place.chain([value(summary, result, index)]).collect()
    };
    let header: Vec<&str> =
        result.axes.iter().map(|axis| axis.name.as_str()).chain(["Value ± standard error"]).collect();
    // What has no plot is shown at once.
    let is_plotted =
        result.axes.iter().any(|axis| axis.len() > 1 && matches!(axis.coordinates, Coordinates::Bins { .. }));
    let (open, rows) = (if is_plotted { "" } else { " open" }, table(&header, (0..result.values.len()).map(row)));
    format!(
        "<details{open}><summary>{} {}</summary>\n{rows}</details>\n",
        code(&result.name),
        escape(&result.description)
    )
}

fn checks(summary: &Summary) -> String {
    let rows = summary.checks.iter().map(|check| {
        let (tone, verdict) = if check.passed { ("good", "passed") } else { ("bad", "failed") };
        vec![code(&check.name), format!("<span class=\"badge {tone}\">{verdict}</span>"), escape(&check.detail)]
    });
    table(&["Check", "Verdict", "Detail"], rows)
}

fn record(summary: &Summary, device: &str, files: &[String]) -> String {
    let times: Vec<String> =
        summary.times.iter().map(|(stage, seconds)| format!("{stage} {} s", significant(*seconds, 2))).collect();
    let facts = [
        ("Program", format!("wgphys {}", env!("CARGO_PKG_VERSION"))),
        ("Device", device.into()),
        ("Seed", summary.seed.map(|seed| seed.to_string()).unwrap_or_default()),
        ("Time", times.join(", ")),
        ("Files", format!("summary.json, {}", files.join(", "))),
    ];
    let facts: String = facts
        .iter()
        .filter(|fact| !fact.1.is_empty())
        .map(|(term, fact)| format!("<dt>{term}</dt><dd>{}</dd>", escape(fact)))
        .collect();
    format!(
        "<dl>{facts}</dl>\n<details><summary>The scene as understood</summary><pre>{}</pre></details>\n",
        escape(&format!("{:#}", summary.scene))
    )
}
