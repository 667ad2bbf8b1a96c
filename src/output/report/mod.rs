//! `report.html`: one page that needs no other file.

mod page;
mod run;

use super::plot::Plot;
use super::{Ranking, Status, Study, Variant};
use page::{Html, Page, Tone, figures, list, table};
pub(super) use run::of_run;

/// The stem of its file.
pub(super) const REPORT: &str = "report";
/// Of a study's results, in its table.
const STUDY_COLUMNS: usize = 6;
const PASSED: (&str, Tone) = ("complete, all checks passed", Tone::Good);
const PARTIAL: (&str, Tone) = ("partial: stopped before its end", Tone::Doubtful);

pub(super) fn of_study(study: &Study, plots: &[Plot]) -> Page {
    let verdict = match study.status() {
        Status::Partial => PARTIAL,
        _ if study.variants.iter().all(|variant| variant.passed) => PASSED,
        _ => ("complete, but not all variants passed", Tone::Bad),
    };
    let rows = study.rows(STUDY_COLUMNS);
    let row = |(variant, cells): (&Variant, &Vec<String>)| {
        let link = Html::link(&format!("./{}/{REPORT}.html", variant.folder), "report");
        let link = if variant.results.is_empty() { Html::default() } else { link };
        [link].into_iter().chain(cells.iter().map(Html::text)).collect()
    };
    let headings = [""].into_iter().chain(rows[0].iter().map(String::as_str));
    let faults = study.variants.iter().filter_map(|own| Some(format!("{}: {}", own.folder, own.fault.as_ref()?)));
    Page::new(&study.name, &format!("wgphys {} solver, {} variants", study.solver, study.variants.len()), verdict)
        .section("Faults", [list(faults, "warnings")])
        .section("Variants", [table(headings, study.variants.iter().zip(&rows[1..]).map(row))])
        .section("Plots", [figures(plots)])
}

pub(super) fn of_ranking(ranking: &Ranking, plots: &[Plot]) -> Page {
    let verdict =
        if ranking.warnings.is_empty() { ("like with like", Tone::Good) } else { ("see the warnings", Tone::Doubtful) };
    let rows = ranking.rows();
    let speeds = table(&rows[0], rows[1..].iter().map(|row| row.iter().map(Html::text).collect()));
    Page::new("compare", &format!("{} bench files", ranking.contenders.len()), verdict)
        .section("Warnings", [list(ranking.warnings.iter().map(|own| own.message()), "warnings")])
        .section("Speeds", [speeds, Html::text(Ranking::KEY).within("p")])
        .section("Chart", [figures(plots)])
}
