//! The command line: the only code that prints. Results go to standard output, all else to
//! standard error. Not part of the library's interface.

mod arguments;
mod compute;
mod lists;
mod progress;
mod terminal;

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Parser;

use crate::error::ErrorKind;
use arguments::Command;
use terminal::note;

const FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
const INTERRUPTED: u8 = 130;

static STOP_REQUESTED: AtomicBool = AtomicBool::new(false);

/// Runs the command that `arguments` give.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    let outcome = match Command::parse_from(arguments) {
        Command::Run(options) => compute::run(&options),
        Command::Check(options) => compute::check(&options),
        Command::Solve(options) => compute::solve(&options),
        Command::Fold(options) => compute::fold(&options),
        Command::Bench(options) => compute::bench(&options),
        Command::New { example, out } => lists::new(example.as_deref(), &out),
        Command::Devices { json } => Ok(lists::devices(json)),
        Command::Materials { filter, json } => lists::materials(filter.as_deref(), json),
    };
    outcome.unwrap_or_else(|error| {
        note(format!("error: {error}"));
        ExitCode::from(if error.kind() == ErrorKind::Input { BAD_INPUT } else { FAILED })
    })
}

/// From now on, Ctrl-C or a scheduler's signal asks the run to stop; a second one ends the program.
fn catch_interrupts() {
    let handler = || {
        if STOP_REQUESTED.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED.into());
        }
    };
    if let Err(cause) = ctrlc::set_handler(handler) {
        log::warn!("an interrupt will end the run without results: {cause}");
    }
}

fn go_on() -> std::ops::ControlFlow<()> {
    if STOP_REQUESTED.load(Ordering::Relaxed) {
        std::ops::ControlFlow::Break(())
    } else {
        std::ops::ControlFlow::Continue(())
    }
}
