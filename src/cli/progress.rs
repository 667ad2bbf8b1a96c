//! A progress bar on a terminal, and plain lines in a log.

use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::signals;
use super::terminal::{is_quiet, note};
use crate::error::Error;
use crate::formats::number::significant;
use crate::run::Observer;
use crate::solvers::Progress;

const STEPS: f64 = 1000.0;
/// Lines come ever more rarely between these intervals, so that a long run's log stays short.
const LINE_INTERVALS: [Duration; 2] = [Duration::from_secs(2), Duration::from_secs(300)];

pub(super) struct Meter {
    bar: Option<ProgressBar>,
    next_line: Duration,
    last: Option<Progress>,
}

fn describe(progress: &Progress) -> String {
    let (done, seconds) = (progress.done as f64, progress.elapsed.as_secs_f64());
    let unit =
        if progress.done == 1 { progress.unit.trim_end_matches('s').replace("ie", "y") } else { progress.unit.into() };
    let mut text = format!("{} {unit} in {} s", significant(done, 4), significant(seconds, 3));
    if progress.done > 1 {
        text += &format!(", {}/s", significant(done / seconds, 3));
    }
    let left = progress.fraction.filter(|_| !progress.finished).map(|fraction| seconds * (1.0 - fraction) / fraction);
    match left.and_then(|left| Duration::try_from_secs_f64(left).ok()) {
        Some(left) => format!("{text}; {} left", HumanDuration(left)),
        None => text,
    }
}

impl Meter {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:24.cyan/blue} {percent:>3} %  {wide_msg}").ok();
        let bar = style
            .filter(|_| std::io::stderr().is_terminal() && !is_quiet())
            .map(|style| ProgressBar::new(STEPS as u64).with_style(style));
        Self { bar, next_line: LINE_INTERVALS[0], last: None }
    }

    fn show(&mut self, progress: &Progress) {
        self.last = Some(*progress);
        let fraction = progress.fraction.unwrap_or(0.0);
        if let Some(bar) = &self.bar {
            bar.set_position((fraction * STEPS) as u64);
            bar.set_message(describe(progress));
        } else if progress.elapsed >= self.next_line && !progress.finished {
            self.next_line = progress.elapsed + (progress.elapsed / 2).clamp(LINE_INTERVALS[0], LINE_INTERVALS[1]);
            note(format!("{:3.0} %  {}", 100.0 * fraction, describe(progress)));
        }
    }

    pub fn finish(self) {
        if let Some(bar) = self.bar {
            bar.finish_and_clear();
        }
        if let Some(last) = self.last {
            note(describe(&Progress { finished: true, ..last }));
        }
    }
}

impl Observer for Meter {
    fn progress(&mut self, progress: &Progress) -> ControlFlow<()> {
        self.show(progress);
        signals::go_on()
    }

    fn not_saved(&mut self, cause: &Error) {
        let warn = || note(format!("warning [not_saved]: {cause}; the run goes on, and will try again"));
        self.bar.as_ref().map_or_else(warn, |bar| bar.suspend(warn));
    }
}
