//! The device and the folder that a command takes, given or not.

use std::path::{Path, PathBuf};

use super::arguments::DeviceChoice;
use super::terminal::note;
use crate::error::Result;
use crate::gpu::Device;

pub(super) fn open(choice: &DeviceChoice, local_rank: usize) -> Result<Device> {
    let device = Device::for_rank(choice.device.as_deref(), choice.portable, local_rank)?;
    if let Some(notice) = device.notice() {
        note(format!("note: {notice}"));
    }
    Ok(device)
}

pub(super) fn folder_or(given: Option<&PathBuf>, default_name: &str) -> PathBuf {
    given.cloned().unwrap_or_else(|| Path::new("out").join(default_name))
}
