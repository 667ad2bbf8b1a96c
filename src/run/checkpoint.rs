//! The envelope around a solver's saved state: magic, format, the scene's checksum, the state,
//! and a checksum of all that. Numbers are little-endian.

use serde_json::Value;

use crate::error::{Error, Result};

const MAGIC: &[u8; 8] = b"wgphysCP";
const FORMAT: u32 = 1;

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

pub(super) fn seal(state: &[u8], scene: &Value) -> Vec<u8> {
    let mut sealed = [MAGIC, &FORMAT.to_le_bytes()[..], &checksum(scene.to_string().as_bytes()), state].concat();
    sealed.extend(checksum(&sealed));
    sealed
}

pub(super) fn open<'a>(sealed: &'a [u8], scene: &Value) -> Result<&'a [u8]> {
    let refuse = |cause: &str| Error::input(format!("cannot resume: {cause}"));
    let rest = sealed.strip_prefix(MAGIC).ok_or_else(|| refuse("this is no checkpoint"))?;
    sealed
        .split_last_chunk()
        .filter(|(body, sum)| checksum(body) == **sum)
        .ok_or_else(|| refuse("the checkpoint is damaged or cut short"))?;
    let rest =
        rest.strip_prefix(&FORMAT.to_le_bytes()).ok_or_else(|| refuse("the checkpoint is from a newer release"))?;
    let rest = rest
        .strip_prefix(&checksum(scene.to_string().as_bytes()))
        .ok_or_else(|| refuse("the checkpoint is from another scene"))?;
    Ok(&rest[..rest.len().saturating_sub(4)])
}
