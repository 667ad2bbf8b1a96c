//! A scene under way on a device.

use std::path::Path;

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::Scene;
use super::checkpoint::{Checkpoint, Header};
use crate::error::{Error, ErrorKind, Result};
use crate::gpu::{Device, StageTimes};
use crate::numerics::shard::Shard;
use crate::output::{CHECKPOINT, Frames, Status, Summary};
use crate::solvers::{Progress, Share, Simulation};

pub(super) struct Course<'a> {
    pub scene: &'a Scene,
    pub simulation: Box<dyn Simulation + 'a>,
    pub share: Share,
    pub device: Value,
    /// The names of all that have had a part in the run.
    pub devices: IndexSet<String>,
    /// Those of a resumed run include the earlier ones.
    pub times: StageTimes,
    pub finished: bool,
}

impl Scene {
    /// Refuses to divide what cannot be.
    pub(crate) fn check_share(&self, share: Share) -> Result<()> {
        let (has_shards, has_ranks) = (share.shard != Shard::WHOLE, !share.ranks.is_alone());
        let objection = match has_shards && self.problem.amounts().is_empty() {
            true => Some("only Monte Carlo runs have shards: those of photon and tasep".into()),
            false => (has_shards || has_ranks).then(|| self.problem.objection(share)).flatten(),
        };
        let parts = if has_shards { "into shards".into() } else { format!("among {} ranks", share.ranks.size()) };
        objection.map_or(Ok(()), |cause| {
            let (path, solver) = (self.source.path.display(), self.solver);
            Err(Error::input(format!("{path}: this {solver} scene cannot be divided {parts}: {cause}")))
        })
    }
}

impl<'a> Course<'a> {
    /// The checkpoint has been checked against the scene.
    pub fn start(scene: &'a Scene, device: &Device, share: Share, from: Option<Checkpoint>) -> Result<Self> {
        let mut times = from.as_ref().map(|checkpoint| checkpoint.header.times.clone()).unwrap_or_default();
        let mut devices = from.as_ref().map(|checkpoint| checkpoint.header.devices.clone()).unwrap_or_default();
        devices.insert(device.name());
        times.add("load", scene.load_seconds);
        let mut simulation = times.measure("start", || scene.problem.start(device, share))?;
        if let Some(checkpoint) = from {
            let blame = |cause: Error| if cause.kind() == ErrorKind::Input { checkpoint.refusal(cause) } else { cause };
            times.measure("start", || simulation.restore(&checkpoint.state)).map_err(blame)?;
        }
        Ok(Self { scene, simulation, share, device: json!(device.info()), devices, times, finished: false })
    }

    /// The one loop. `goes_on` is asked after each piece of work.
    pub fn follow(&mut self, mut goes_on: impl FnMut(&mut Self, &Progress) -> Result<bool>) -> Result<()> {
        loop {
            let progress = self.times.measure("compute", || self.simulation.advance())?;
            self.finished = progress.finished;
            if !goes_on(self, &progress)? || self.finished {
                return Ok(());
            }
        }
    }

    /// For a run in `folder`. A finished run has one only if it can be extended.
    pub fn checkpoint(&mut self, folder: Option<&Path>, frames: Frames) -> Result<Option<Checkpoint>> {
        if self.finished && self.scene.problem.amounts().is_empty() {
            return Ok(None);
        }
        let state = self.times.measure("save", || self.simulation.save())?;
        let header = Header {
            version: env!("CARGO_PKG_VERSION").into(),
            source: self.scene.source.seen_from(folder),
            inputs: self.scene.inputs.clone(),
            shard: self.share.shard,
            finished: self.finished,
            device: self.device.clone(),
            devices: self.devices.clone(),
            times: self.times.clone(),
            frames,
        };
        Ok(Some(Checkpoint { header, state, path: CHECKPOINT.into() }))
    }

    /// For a run in `folder`.
    pub fn summary(&mut self, folder: Option<&Path>) -> Result<Summary> {
        let (scene, results) = (self.scene, self.times.measure("results", || self.simulation.results())?);
        let status = match self.finished {
            _ if results.checks.iter().any(|check| !check.passed) => Status::Failed,
            true if results.collapsed => Status::Collapsed,
            true => Status::Complete,
            false => Status::Partial,
        };
        let shard = Some(self.share.shard).filter(|&shard| shard != Shard::WHOLE);
        let shard_note = shard.map(|shard| {
            format!(
                "These are the samples of shard {shard} alone. `wgphys merge` joins the shards, and judges \"expect\"."
            )
        });
        let names = Vec::from_iter(self.devices.iter().map(String::as_str));
        let device_note =
            (names.len() > 1).then(|| format!("Parts of this run were made on {}.", names.join(" and on ")));
        let expectations = scene.expectations.iter().filter(|_| shard.is_none());
        let verdicts = expectations.map(|own| own.judge(&results.quantities, self.finished, &scene.units));
        let parts = results.times.0.into_iter().map(|(part, seconds)| (format!("compute.{part}"), seconds));
        Ok(Summary {
            status,
            is_final: self.finished,
            scene: scene.understood.clone(),
            source: json!({ "path": scene.source.seen_from(folder).path, "settings": scene.source.settings }),
            inputs: scene.fingerprint(),
            units: scene.units.clone(),
            ranks: self.share.ranks.size(),
            shard,
            seed: results.seed,
            times: self.times.0.clone().into_iter().chain(parts).collect(),
            notes: [shard_note.as_slice(), device_note.as_slice(), &scene.plan.notes, &results.notes].concat(),
            figures: results.figures,
            exports: results.exports,
            warnings: [&scene.plan.warnings[..], &results.warnings].concat(),
            checks: results.checks.into_iter().chain(verdicts).collect(),
            results: results.quantities,
            ..Summary::new(&scene.source.name, scene.solver, &self.device)
        })
    }
}
