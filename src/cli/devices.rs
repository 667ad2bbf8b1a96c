//! `wgphys devices`.

use std::process::ExitCode;

use serde_json::{Value, json};

use super::terminal::{columns, say};
use crate::gpu::{self, DeviceInfo};

pub(super) fn run(as_json: bool) -> ExitCode {
    let adapters = gpu::adapters().into_iter().enumerate().map(|(index, adapter)| (index.to_string(), adapter));
    let devices: Vec<(String, DeviceInfo)> = adapters.chain([("cpu".into(), DeviceInfo::cpu())]).collect();
    let default = devices.iter().position(|(_, device)| device.kind != "software");
    let described =
        devices.into_iter().enumerate().map(|(position, (choice, device))| (choice, device, Some(position) == default));
    if as_json {
        let entry = |(choice, DeviceInfo { name, kind, backend, driver, .. }, default)| {
            json!({
                "device": choice, "name": name, "kind": kind, "backend": backend, "driver": driver, "default": default
            })
        };
        say(format!("{:#}", Value::from_iter(described.map(entry))));
    } else {
        columns(described.map(|(choice, device, default)| {
            vec![
                choice,
                device.name,
                device.kind.into(),
                device.backend,
                device.driver,
                if default { "(default)" } else { "" }.into(),
            ]
        }));
    }
    ExitCode::SUCCESS
}
