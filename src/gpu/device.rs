//! Choosing what to compute on.

use std::sync::{Arc, LazyLock};

use serde::Serialize;
use wgpu::{Adapter, Backends, DeviceType};

use super::Gpu;
use super::allocation::{Card, allotted};
use crate::error::{Error, Result};

const DRIVER_ADVICE: &str = "Install your GPU's Vulkan driver (on Debian and Ubuntu: libvulkan1, \
    with mesa-vulkan-drivers or NVIDIA's driver)";
/// Shaders index with 32 bits, and some drivers take those for signed.
const LARGEST_BINDING: u64 = 1 << 31;
const NONE_ALLOTTED: &str = "CUDA_VISIBLE_DEVICES or its like allots no GPU to this job";

/// A GPU, or the host's own cores.
///
/// Open one and share it: some drivers crash when devices are made on several threads. A clone is the same device,
/// and keeps the shaders that have been compiled for it.
///
/// ```
/// let device = wgphys::Device::open(None, false)?;
/// if let Some(notice) = device.notice() {
///     eprintln!("{notice}");
/// }
/// assert_eq!(wgphys::Device::open(Some("cpu"), false)?.name(), "cpu");
/// # Ok::<(), wgphys::Error>(())
/// ```
#[derive(Clone)]
pub struct Device {
    gpu: Option<Arc<Gpu>>,
    notice: Option<String>,
    /// On the PCI bus, which tells this machine's GPUs apart.
    address: String,
}

impl std::fmt::Debug for Device {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Device").field(&self.name()).finish()
    }
}

/// How a summary records a device.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct DeviceInfo {
    pub name: String,
    /// `gpu`, `software` or `cpu`.
    pub kind: &'static str,
    pub backend: String,
    pub driver: String,
    pub portable: bool,
    /// The fewest and the most threads in a subgroup.
    #[serde(skip)]
    pub subgroup: [u32; 2],
}

impl Device {
    /// Opens the device that `choice` names, as `--device` does. An explicit choice never falls back to another.
    ///
    /// | `choice` | Device |
    /// |---|---|
    /// | `None` | As `gpu`; if there is none, `cpu` with a [notice](Self::notice). |
    /// | `gpu` | The best real GPU that a scheduler has allotted, as by `CUDA_VISIBLE_DEVICES`. |
    /// | `software` | The shaders on the host's cores: lavapipe or WARP. |
    /// | `cpu` | Plain Rust in f64, which needs no driver. |
    /// | An index, or part of a name | One of those that `wgphys devices` lists. |
    ///
    /// A `portable` device uses no optional GPU feature, and only WebGPU's default limits.
    ///
    /// # Errors
    ///
    /// [`Input`](crate::ErrorKind::Input), if no device or several match; [`Run`](crate::ErrorKind::Run), if the
    /// driver cannot open it.
    pub fn open(choice: Option<&str>, portable: bool) -> Result<Self> {
        Self::for_rank(choice, portable, 0)
    }

    /// The ranks of one machine take its best GPUs in turn.
    pub(crate) fn for_rank(choice: Option<&str>, portable: bool, local_rank: usize) -> Result<Self> {
        let has_gpus = || adapters().iter().any(|adapter| adapter.kind == "gpu");
        let index = match choice {
            Some("cpu") => None,
            None => allotted_gpu(local_rank)?,
            Some("gpu") if has_gpus() => {
                Some(allotted_gpu(local_rank)?.ok_or_else(|| Error::input(format!("--device gpu: {NONE_ALLOTTED}")))?)
            }
            Some(choice) => Some(choose(choice, &adapters())?),
        };
        let notice = (choice.is_none() && index.is_none()).then(|| match has_gpus() {
            true => format!("{NONE_ALLOTTED}, so this runs on `cpu`, far more slowly."),
            false => format!("no GPU was found, so this runs on `cpu`, far more slowly. {DRIVER_ADVICE}."),
        });
        let adapter = index.map(|index| &ADAPTERS[index]);
        let gpu =
            adapter.map(|adapter| Gpu::open(adapter, describe(adapter, portable), LARGEST_BINDING)).transpose()?;
        let address = adapter.map(|adapter| adapter.get_info().device_pci_bus_id).unwrap_or_default();
        Ok(Self { gpu: gpu.map(Arc::new), notice, address })
    }

    /// One on which small problems meet the limit of a binding.
    #[cfg(test)]
    pub(crate) fn cramped(choice: &str, portable: bool, largest_binding: u64) -> Self {
        let adapter = &ADAPTERS[choose(choice, &adapters()).unwrap()];
        let gpu = Gpu::open(adapter, describe(adapter, portable), largest_binding).unwrap();
        Self { gpu: Some(Arc::new(gpu)), notice: None, address: String::new() }
    }

    pub(crate) fn address(&self) -> &str {
        &self.address
    }

    /// The device's name, as its driver gives it; or `cpu`.
    pub fn name(&self) -> String {
        self.info().name
    }

    /// Why this is `cpu`, if no device was chosen and no GPU could be had. It is meant to be shown to the user.
    pub fn notice(&self) -> Option<&str> {
        self.notice.as_deref()
    }

    pub(crate) fn gpu(&self) -> Option<&Arc<Gpu>> {
        self.gpu.as_ref()
    }

    /// Whether this is a real GPU: neither `cpu` nor a software adapter.
    pub(crate) fn is_hardware(&self) -> bool {
        self.gpu().is_some_and(|gpu| !gpu.is_software())
    }

    pub(crate) fn info(&self) -> DeviceInfo {
        self.gpu.as_ref().map_or_else(DeviceInfo::cpu, |gpu| gpu.info.clone())
    }
}

impl DeviceInfo {
    pub fn cpu() -> Self {
        let driver = format!("{} threads, f64", rayon::current_num_threads());
        Self { name: "cpu".into(), kind: "cpu", backend: "Rust".into(), driver, portable: false, subgroup: [1; 2] }
    }
}

/// Best first, and from one back end only, since a card appears once in each.
static ADAPTERS: LazyLock<Vec<Adapter>> = LazyLock::new(|| {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.flags = wgpu::InstanceFlags::empty().with_env();
    descriptor.backends = Backends::from_env().unwrap_or(Backends::PRIMARY);
    let mut adapters = pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(Backends::PRIMARY));
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    });
    let backend = adapters.first().map(|best| best.get_info().backend);
    adapters.retain(|adapter| Some(adapter.get_info().backend) == backend);
    adapters
});

/// The index of the adapter whose turn it is, among the allotted ones of the best type.
fn allotted_gpu(turn: usize) -> Result<Option<usize>> {
    let infos = Vec::from_iter(ADAPTERS.iter().map(Adapter::get_info));
    let real = infos.iter().enumerate().filter(|(_, info)| info.device_type != DeviceType::Cpu);
    let cards = real.map(|(index, info)| Card::new(index, info.vendor, info.device_pci_bus_id.clone())).collect();
    let mut indices = Vec::from_iter(allotted(cards, |name| std::env::var(name).ok())?.iter().map(|card| card.index));
    let Some(&best) = indices.iter().min() else { return Ok(None) };
    indices.retain(|&index| infos[index].device_type == infos[best].device_type);
    Ok(Some(indices[turn % indices.len()]))
}

/// The adapters, in the order of their indices.
pub(crate) fn adapters() -> Vec<DeviceInfo> {
    ADAPTERS.iter().map(|adapter| describe(adapter, false)).collect()
}

fn describe(adapter: &Adapter, portable: bool) -> DeviceInfo {
    let info = adapter.get_info();
    DeviceInfo {
        name: info.name,
        kind: if info.device_type == DeviceType::Cpu { "software" } else { "gpu" },
        backend: format!("{:?}", info.backend),
        driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
        portable,
        subgroup: [info.subgroup_min_size, info.subgroup_max_size],
    }
}

pub(super) fn choose(choice: &str, adapters: &[DeviceInfo]) -> Result<usize> {
    let mut indices = 0..adapters.len();
    let matches: Vec<usize> = match (choice, choice.parse::<usize>()) {
        ("gpu" | "software", _) => indices.find(|&i| adapters[i].kind == choice).into_iter().collect(),
        // A longer number is part of a name: 4090.
        (_, Ok(index)) if choice.len() <= 2 => indices.filter(|&i| i == index).collect(),
        _ => indices.filter(|&i| adapters[i].name.to_lowercase().contains(&choice.to_lowercase())).collect(),
    };
    let listed: String = adapters.iter().enumerate().map(|(i, adapter)| format!("{i} ({}), ", adapter.name)).collect();
    let cause = match matches[..] {
        [index] => return Ok(index),
        [] if choice == "gpu" || adapters.is_empty() => format!("there is no such device. {DRIVER_ADVICE}"),
        [] => "there is no such device".into(),
        _ => "several devices match; give an index".into(),
    };
    Err(Error::input(format!("--device {choice}: {cause}. Found: {listed}cpu")))
}
