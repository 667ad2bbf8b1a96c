//! What editors and shells complete from.

use std::process::ExitCode;

use clap::CommandFactory;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;

use super::arguments::Command;
use super::terminal::say;
use crate::run::schema;
use crate::solvers;

pub(super) fn schema() -> ExitCode {
    say(format!("{:#}", schema::document()));
    ExitCode::SUCCESS
}

pub(super) fn script(shell: Shell) -> ExitCode {
    // Only here, since `new` itself suggests the nearest name.
    let examples = PossibleValuesParser::new(solvers::examples().map(|own| own.name));
    let mut command =
        Command::command().mut_subcommand("new", |new| new.mut_arg("example", |name| name.value_parser(examples)));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "wgphys", &mut script);
    say(String::from_utf8_lossy(&script).trim_end());
    ExitCode::SUCCESS
}
