//! A checkpoint is the magic, the format (4 bytes), the header's length (8), the header as JSON, the solver's state,
//! and a CRC-32 of all that. Numbers are little-endian.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Scene;
use super::source::{Input, Source};
use crate::error::{Error, Result};
use crate::gpu::StageTimes;
use crate::numerics::shard::Shard;
use crate::output::{CHECKPOINT, Frames};

const MAGIC: &[u8; 8] = b"wgphysCP";
const FORMAT: u32 = 1;

pub(crate) struct Checkpoint {
    pub header: Header,
    pub(super) state: Vec<u8>,
    /// For messages, and for finding the scene.
    pub(super) path: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Header {
    /// The release that wrote it.
    pub version: String,
    pub source: Source,
    pub inputs: Vec<Input>,
    pub shard: Shard,
    pub finished: bool,
    /// The last one, and the names of all that have had a part in the run.
    pub device: Value,
    pub devices: IndexSet<String>,
    pub times: StageTimes,
    pub frames: Frames,
}

fn checksum(parts: &[&[u8]]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    parts.iter().for_each(|part| crc.update(part));
    crc.sum().to_le_bytes()
}

impl Checkpoint {
    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let header = serde_json::to_vec(&self.header)?;
        let parts = [MAGIC, &FORMAT.to_le_bytes()[..], &(header.len() as u64).to_le_bytes(), &header, &self.state];
        parts.iter().try_for_each(|part| out.write_all(part))?;
        out.write_all(&checksum(&parts))
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(CHECKPOINT);
        Self::parse(std::fs::read(&path).map_err(|cause| Error::reading(&path, cause))?, &path)
    }

    pub(super) fn parse(mut bytes: Vec<u8>, path: &Path) -> Result<Self> {
        let damaged = || Error::reading(path, "it is damaged or cut short");
        if bytes.iter().zip(MAGIC).any(|(own, magic)| own != magic) {
            return Err(Error::reading(path, "this is no checkpoint of wgphys"));
        }
        let (format, rest) = bytes.get(MAGIC.len()..).and_then(<[u8]>::split_first_chunk).ok_or_else(damaged)?;
        let format = u32::from_le_bytes(*format);
        if format > FORMAT {
            let cause = format!("it is of format {format}, from a newer release; this one reads format {FORMAT}");
            return Err(Error::reading(path, cause));
        }
        let (body, sum) = bytes.split_last_chunk().ok_or_else(damaged)?;
        let (length, rest) = rest.split_first_chunk().filter(|_| checksum(&[body]) == *sum).ok_or_else(damaged)?;
        let (header, state) = rest.split_at_checked(u64::from_le_bytes(*length) as usize).ok_or_else(damaged)?;
        let header =
            serde_json::from_slice(header).ok().filter(|own: &Header| own.shard.is_valid()).ok_or_else(damaged)?;
        let (first, end) = (bytes.len() - state.len(), body.len());
        bytes.truncate(end);
        bytes.drain(..first.min(end));
        Ok(Self { header, state: bytes, path: path.into() })
    }

    pub(super) fn refusal(&self, cause: impl std::fmt::Display) -> Error {
        Error::input(format!("cannot go on from {}: {cause}", self.path.display()))
    }

    /// The scene that it holds, at the `given` place or else where that was.
    pub(super) fn source(&self, given: Option<&Path>) -> Source {
        let (source, folder) = (&self.header.source, self.path.parent().unwrap_or(Path::new("")));
        let place = given.map_or_else(|| Source::located(folder, &source.path), Path::to_owned);
        Source { path: place, ..source.clone() }
    }

    /// Loads the scene that it holds, with further `settings`. The scene's file must be unchanged, if it is still there.
    pub fn scene(&self, given: Option<&Path>, settings: &[&str]) -> Result<Scene> {
        let source = self.source(given);
        if given.is_some() || source.is_file && source.path.is_file() {
            let now = Source::read(&source.path, &[])?.with(&source.settings);
            if let Some(change) = now.change_since(&source, &[])? {
                let cause = format!("{} has changed since the run began: {change}", now.path.display());
                return Err(
                    self.refusal(format!("{cause}; undo that, or move the file away to go on with the old scene"))
                );
            }
        }
        let scene = self.load(source.with(settings))?;
        self.check_for_more(&scene).map(|()| scene)
    }

    /// Its input files must be unchanged.
    pub(super) fn load(&self, source: Source) -> Result<Scene> {
        if let Some(input) = self.header.inputs.iter().find(|input| !source.place_of(&input.file).exists()) {
            let path = source.place_of(&input.file);
            return Err(self.refusal(format!("{} is missing; if the scene has moved, give --scene", path.display())));
        }
        let scene = Scene::of(source)?;
        self.check_inputs(&scene).map(|()| scene)
    }

    fn check_inputs(&self, scene: &Scene) -> Result<()> {
        let is_changed = |now: &&Input| self.header.inputs.iter().any(|own| own.file == now.file && own != *now);
        scene.inputs.iter().find(is_changed).map_or(Ok(()), |input| {
            Err(self
                .refusal(format!("{} has changed since the run began", scene.source.place_of(&input.file).display())))
        })
    }

    /// The scene may differ from its own only under the `free` keys.
    pub(super) fn check(&self, scene: &Scene, free: &[&str]) -> Result<()> {
        let Some(change) = scene.source.change_since(&self.header.source, free)? else {
            return self.check_inputs(scene);
        };
        let advice = match free {
            [] => String::new(),
            _ if self.header.shard != Shard::WHOLE => "; to extend shards, merge them and extend that run".into(),
            _ => format!("; only {} may change", free.join(", ")),
        };
        Err(self.refusal(format!("that would be another scene, since {change}{advice}")))
    }

    /// The scene may have gained samples, or have other expectations.
    pub(super) fn check_for_more(&self, scene: &Scene) -> Result<()> {
        let amounts = if self.header.shard == Shard::WHOLE { scene.problem.amounts() } else { &[] };
        self.check(scene, &[amounts, &["expect"]].concat())
    }
}
