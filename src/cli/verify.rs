//! `wgphys verify` on the terminal.

use std::process::ExitCode;

use serde_json::json;

use super::arguments::Verify;
use super::defaults::open;
use super::ending::{FAILED, INTERRUPTED};
use super::signals::{self, go_on};
use super::terminal::{self, note, say};
use crate::error::{Error, Result};
use crate::formats::number::significant;
use crate::gpu::DeviceInfo;
use crate::output::{Comparison, Status, Summary};
use crate::run::verify::{self, Findings};

/// A solver's own checks show only if they fail.
fn show(findings: &Findings) {
    say(format!("\n{} ({} s)", findings.name, significant(findings.seconds, 2)));
    if !findings.comparisons.is_empty() {
        let headings = Vec::from(Comparison::HEADINGS.map(String::from));
        terminal::columns([headings].into_iter().chain(findings.comparisons.iter().map(Comparison::cells)));
    }
    let failures = findings.checks.iter().filter(|check| !check.passed);
    failures.for_each(|check| say(format!("FAILED   {}: {}", check.name, check.detail)));
}

fn place(DeviceInfo { name, backend, driver, portable, subgroup: [fewest, most], .. }: &DeviceInfo) -> String {
    let subgroups = match most {
        0 | 1 => String::new(),
        _ if fewest == most => format!(", subgroups of {most}"),
        _ => format!(", subgroups of {fewest} to {most}"),
    };
    format!("{name} ({backend}, {driver}{subgroups}){}", if *portable { ", portable" } else { "" })
}

pub(super) fn run(options: &Verify) -> Result<ExitCode> {
    let (mut cases, device) = (verify::select(&options.names, options.quick)?, open(&options.choice, 0)?);
    cases.retain(|case| case.suits(&device));
    if cases.is_empty() {
        return Err(Error::input("`cpu` runs no shaders, so there is nothing to probe; choose a GPU with --device"));
    }
    let info = device.info();
    let place = place(&info);
    note(format!("verifying {} cases on {place}", cases.len()));
    if info.kind != "gpu" && !options.quick {
        note("note: the full cases are sized for a GPU, and may take hours here; --quick takes minutes");
    }
    signals::catch();
    let mut all = Vec::new();
    for findings in cases.iter().map_while(|case| case.run(&device, go_on)) {
        if options.json {
            note(&findings.name)
        } else {
            show(&findings)
        }
        all.push(findings);
    }

    let failures = Vec::from_iter(all.iter().filter(|own| !own.passed()).map(|own| own.name.as_str()));
    let (status, code, verdict) = match all.len() {
        _ if !failures.is_empty() => (Status::Failed, FAILED, format!("failed: {}", failures.join(", "))),
        done if done < cases.len() => (Status::Partial, INTERRUPTED, "partial: it was interrupted".into()),
        _ => (Status::Complete, 0, "verified".into()),
    };
    let tally = format!("{} of {} cases passed on {place}", all.len() - failures.len(), cases.len());
    if options.json {
        let summary = Summary {
            status,
            scene: json!({ "quick": options.quick }),
            times: all.iter().map(|own| (own.name.clone(), own.seconds)).collect(),
            checks: all.iter().flat_map(Findings::all_checks).collect(),
            ..Summary::new("verify", "verify", info)
        };
        let mut json = summary.to_json(|_| None);
        json["cases"] = json!(all);
        say(format!("{json:#}"));
    } else {
        say(format!("\n{tally}."));
    }
    note(verdict);
    Ok(code.into())
}
