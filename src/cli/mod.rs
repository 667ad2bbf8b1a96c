//! The command line: the only code that prints. Results go to standard output, all else to
//! standard error. Not part of the library's interface.

mod arguments;
mod bench;
mod check;
mod completion;
mod defaults;
mod devices;
mod ending;
mod fold;
mod jobs;
mod materials;
mod new;
mod progress;
mod signals;
mod study;
mod terminal;
mod verify;

use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;

use crate::error::{Error, Result};
use crate::run::cluster::{self, Cluster};
use arguments::Command;
use ending::report;

/// A rank that fails waits so long for rank 0 to report the same fault, and end the job.
const DEFERENCE: Duration = Duration::from_secs(3);

/// Runs the command that `arguments` give.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    let command = Command::parse_from(arguments);
    let cluster = match join(&command) {
        Ok(cluster) => cluster,
        Err(error) => return report("", &error).into(),
    };
    if cluster.ranks.is_alone() {
        return execute(command, &cluster).unwrap_or_else(|error| report("", &error).into());
    }
    let (rank, leads) = (cluster.ranks.rank(), cluster.ranks.leads());
    terminal::set_quiet(!leads);
    let outcome = catch_unwind(AssertUnwindSafe(|| execute(command, &cluster)));
    match outcome.unwrap_or_else(|_| Err(Error::run("a fault in wgphys itself"))) {
        Ok(code) => {
            cluster.leave();
            code
        }
        Err(error) => {
            if !leads {
                std::thread::sleep(DEFERENCE);
            }
            terminal::set_quiet(false);
            let code = report(&format!("rank {rank}: "), &error);
            cluster.abort(code);
            code.into()
        }
    }
}

fn join(command: &Command) -> Result<Cluster> {
    let Some(size) = cluster::launched() else { return Ok(Cluster::alone()) };
    let refuse = |what: &str| Err(Error::input(format!("{size} processes were started, but {what} runs on one")));
    match command {
        Command::Devices { .. } | Command::Materials { .. } => Ok(Cluster::alone()),
        Command::Run(options) if options.shard.is_some() => Ok(Cluster::alone()),
        Command::Run(options) if !options.running.sweep.is_empty() => refuse("--sweep"),
        Command::Solve(options) if !options.running.sweep.is_empty() => refuse("--sweep"),
        Command::Run(_) | Command::Solve(_) | Command::Resume(_) => Cluster::join(size),
        _ => refuse("this command"),
    }
}

fn execute(command: Command, cluster: &Cluster) -> Result<ExitCode> {
    match command {
        Command::Run(options) => jobs::run(&options, cluster),
        Command::Resume(options) => jobs::resume(&options, cluster),
        Command::Merge(options) => jobs::merge(&options),
        Command::Solve(options) => jobs::solve(&options, cluster),
        Command::Check(options) => check::run(&options),
        Command::Fold(options) => fold::run(&options),
        Command::Verify(options) => verify::run(&options),
        Command::Bench(options) => bench::run(&options),
        Command::Compare(options) => bench::compare(&options),
        Command::New { example, out } => new::run(example.as_deref(), &out),
        Command::Schema => Ok(completion::schema()),
        Command::Completions { shell } => Ok(completion::script(shell)),
        Command::Devices { json } => Ok(devices::run(json)),
        Command::Materials { filter, json } => materials::run(filter.as_deref(), json),
    }
}
