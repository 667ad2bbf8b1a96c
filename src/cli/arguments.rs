//! The commands and their flags.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser};
use clap_complete::Shell;

use crate::formats::numeral;
use crate::numerics::shard::Shard;
use crate::scene::units;
use crate::solvers::photon::spectrum::Intensity;

/// Physics solvers as WGSL compute shaders, for any GPU
#[derive(Parser)]
#[command(
    name = "wgphys",
    version,
    after_help = "To begin: wgphys new nai_detector, then wgphys run nai_detector.json"
)]
pub(super) enum Command {
    /// Run a scene, and write its summary, tables, plots and report
    Run(Run),
    /// Go on with a stopped run, or extend a finished Monte Carlo run: --set histories=1e10
    Resume(Resume),
    /// Join the shards of a Monte Carlo run
    Merge(Merge),
    /// Validate a scene, print it as understood with its memory need, and draw it; needs no GPU
    Check(Check),
    /// List the built-in examples, or write one out with the files it needs
    New {
        /// The one to write [default: list them]
        example: Option<String>,
        /// The folder to write it to
        #[arg(long, value_name = "DIR", default_value = ".")]
        out: PathBuf,
    },
    /// Solve a sparse positive definite system from Matrix Market files
    Solve(Solve),
    /// Apply a stored photon response matrix to a new spectrum
    Fold(Fold),
    /// List what --device can choose
    Devices {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// List the built-in photon materials
    Materials {
        /// Only those whose name contains this, with their composition
        filter: Option<String>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print the JSON Schema of scenes, which gives editors completion and help
    Schema,
    /// Print a script that completes these commands in a shell
    Completions {
        /// The shell to write it for
        shell: Shell,
    },
    /// Prove a device: probe it, and run every solver's reference cases on it
    Verify(Verify),
    /// Measure the speed of the solvers, and the device's own limits
    Bench(Bench),
    /// Set the output of several `wgphys bench --json` side by side, as a table and a chart
    Compare(Compare),
}

#[derive(Args)]
pub(super) struct DeviceChoice {
    /// An index, part of a name, gpu, software or cpu [default: the best GPU, else cpu]
    #[arg(long)]
    pub device: Option<String>,
    /// Use no optional GPU feature, and only WebGPU's default limits
    #[arg(long)]
    pub portable: bool,
}

#[derive(Args)]
pub(super) struct Settings {
    /// Change a value of the scene: --set histories=1e8 --set bodies.crystal.material=Ge
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
}

impl Settings {
    pub fn list(&self) -> Vec<&str> {
        self.set.iter().map(String::as_str).collect()
    }
}

#[derive(Args)]
pub(super) struct Run {
    /// A JSON scene
    pub scene: PathBuf,
    /// Run only part I of N of a Monte Carlo scene, counted from 0, into out/NAME.shard-I-of-N
    #[arg(long, value_name = "I/N", conflicts_with = "sweep")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
pub(super) struct Resume {
    /// The folder of the run
    #[arg(value_name = "DIR")]
    pub run: PathBuf,
    /// Where the scene is now, if it or the folder has moved
    #[arg(long, value_name = "FILE")]
    pub scene: Option<PathBuf>,
    #[command(flatten)]
    pub settings: Settings,
    #[command(flatten)]
    pub computing: Computing,
}

#[derive(Args)]
pub(super) struct Merge {
    /// The folders of the shards
    #[arg(value_name = "DIR", required = true)]
    pub shards: Vec<PathBuf>,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Replace a run that is in that folder
    #[arg(long)]
    pub overwrite: bool,
    /// Where the scene is now, if it names files, and it or the shards have moved
    #[arg(long, value_name = "FILE")]
    pub scene: Option<PathBuf>,
    /// Print the summary as JSON, and nothing else
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub(super) struct Solve {
    /// A Matrix Market file, which may be gzipped
    #[arg(value_name = "A.mtx")]
    pub matrix: String,
    /// The right-hand side [default: A times a vector of ones]
    #[arg(long, value_name = "B.mtx")]
    pub rhs: Option<String>,
    /// The relative residual to reach [default: 1e-8]
    #[arg(long, value_name = "T", value_parser = residual)]
    pub tolerance: Option<f64>,
    #[command(flatten)]
    pub running: Running,
}

fn residual(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| *number > 0.0 && *number < 1.0).ok_or("expected a positive number below 1")
}

#[derive(Args)]
pub(super) struct Running {
    /// The folder for the results [default: out/NAME, after the file]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Replace a run that is in that folder
    #[arg(long)]
    pub overwrite: bool,
    #[command(flatten)]
    pub settings: Settings,
    /// Run a variant for each value, or for each item of a JSON array: --sweep thickness=2mm,3mm,5mm
    #[arg(long, value_name = "PATH=A,B,C")]
    pub sweep: Vec<String>,
    /// Pair the values of several sweeps, in place of running their grid
    #[arg(long, requires = "sweep")]
    pub zip: bool,
    #[command(flatten)]
    pub computing: Computing,
}

fn interval(text: &str) -> Result<Duration, String> {
    let seconds =
        units::convert(text, units::TIME).map_err(|_| "expected a time with its unit, such as 90s, 10min or 2h")?;
    Duration::try_from_secs_f64(seconds).map_err(|_| "the time is negative, or too long".into())
}

#[derive(Args)]
pub(super) struct Computing {
    /// How often to save a checkpoint and the results so far
    #[arg(long, value_name = "TIME", default_value = "5min", value_parser = interval)]
    pub checkpoint_every: Duration,
    #[command(flatten)]
    pub choice: DeviceChoice,
    /// Print the summary as JSON, and nothing else
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub(super) struct Check {
    /// A JSON scene
    pub scene: PathBuf,
    /// The folder for the drawings [default: out/NAME.check, after the scene]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub settings: Settings,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub(super) struct Fold {
    /// The folder of a run that has a tally with bins in source_energy
    #[arg(value_name = "DIR")]
    pub run: PathBuf,
    /// Two columns: energy and intensity
    pub spectrum: PathBuf,
    /// The unit of the first column, such as keV
    #[arg(long, value_name = "UNIT")]
    pub energy_unit: String,
    /// What the second column holds
    #[arg(long)]
    pub intensity: Intensity,
    /// Also write tables, plots and a report to this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Replace a run that is in that folder
    #[arg(long)]
    pub overwrite: bool,
    /// Print the summary as JSON, and nothing else
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub(super) struct Bench {
    /// Benchmarks, or solvers: photon.mesh, photon [default: all]
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// Of the full size, for every case: 1, 1/16 or 0.1 [default: the largest that suits the device]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    pub size: Option<f64>,
    #[command(flatten)]
    pub settings: Settings,
    #[command(flatten)]
    pub choice: DeviceChoice,
    /// Print the summary as JSON, and nothing else
    #[arg(long)]
    pub json: bool,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    let share = numeral::real(above).zip(numeral::real(below)).map(|(above, below)| above / below);
    share
        .filter(|share| *share > 0.0 && *share <= 1.0)
        .ok_or("expected a share of the full size, up to 1, such as 1/16")
}

#[derive(Args)]
pub(super) struct Compare {
    /// Bench files; the first is the yardstick
    #[arg(value_name = "FILE", required = true, num_args = 2..)]
    pub files: Vec<PathBuf>,
    /// The folder for the table and the chart [default: out/compare]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub(super) struct Verify {
    /// Cases, solvers, or `device` for the probes: heat.nafems_t4, photon [default: all]
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// Fewer and smaller cases, which need no real GPU
    #[arg(long)]
    pub quick: bool,
    #[command(flatten)]
    pub choice: DeviceChoice,
    /// Print the summary as JSON, and nothing else
    #[arg(long)]
    pub json: bool,
}
