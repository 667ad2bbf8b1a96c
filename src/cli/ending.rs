//! How a command ends: what it prints last, and its exit code.

use std::path::Path;
use std::process::ExitCode;

use serde_json::Value;

use super::terminal::{self, note, say};
use crate::error::{Error, ErrorKind};
use crate::output::{Status, Summary};

pub(super) const FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
pub(super) const INTERRUPTED: u8 = 130;

/// Prints a summary, whose file holds `written` if it has one, and gives the exit code.
pub(super) fn conclude(summary: &Summary, written: Option<(Value, &Path)>, as_json: bool) -> ExitCode {
    let (json, folder) = written.unzip();
    if as_json {
        say(format!("{:#}", json.unwrap_or_else(|| summary.to_json(|_| None))));
    } else {
        terminal::results(summary, folder.is_some());
    }
    if let Some(folder) = folder {
        note(format!("report: {}", folder.join("report.html").display()));
    }
    verdict(summary)
}

/// Says what is wrong, if anything is, and gives the exit code.
pub(super) fn verdict(summary: &Summary) -> ExitCode {
    let (code, verdict) = match summary.status {
        Status::Complete if summary.passed() => return ExitCode::SUCCESS,
        Status::Complete => (FAILED, "failed: an expectation was not met"),
        Status::Failed => (FAILED, "failed: a check does not hold, so the results must not be used"),
        Status::Collapsed => (FAILED, "collapsed: the results end at the last load carried"),
        Status::Partial => (INTERRUPTED, "partial: these are only the results so far"),
    };
    note(verdict);
    ExitCode::from(code)
}

/// Prints `error`, and gives its exit code.
pub(super) fn report(whose: &str, error: &Error) -> u8 {
    note(format!("error: {whose}{error}"));
    if error.kind() == ErrorKind::Input { BAD_INPUT } else { FAILED }
}
