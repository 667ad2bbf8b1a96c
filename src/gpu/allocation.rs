//! The GPUs that a scheduler has given to this process. Vulkan ignores the variables that say so.

use crate::error::{Error, Result};

/// By PCI vendor: NVIDIA, AMD and Intel. Each variable picks from what the one before it has left.
const VARIABLES: [(u32, &str); 4] = [
    (0x10de, "CUDA_VISIBLE_DEVICES"),
    (0x1002, "ROCR_VISIBLE_DEVICES"),
    (0x1002, "HIP_VISIBLE_DEVICES"),
    (0x8086, "ZE_AFFINITY_MASK"),
];

pub(super) struct Card {
    /// Among the adapters.
    pub index: usize,
    pub vendor: u32,
    /// Its PCI address, in whose order schedulers count.
    pub bus: String,
    /// What NVIDIA's driver says of it, with its UUID.
    pub description: String,
}

impl Card {
    pub fn new(index: usize, vendor: u32, bus: String) -> Self {
        let description = std::fs::read_to_string(format!("/proc/driver/nvidia/gpus/{bus}/information"));
        Self { index, vendor, bus, description: description.unwrap_or_default() }
    }
}

/// Those of `cards` that the environment's `variable`s leave.
pub(super) fn allotted(mut cards: Vec<Card>, variable: impl Fn(&str) -> Option<String>) -> Result<Vec<Card>> {
    cards.sort_by(|a, b| a.bus.cmp(&b.bus));
    for (vendor, name) in VARIABLES {
        let Some(list) = variable(name) else { continue };
        let entries = list.split(',').map(str::trim).take_while(|entry| !["", "-1", "NoDevFiles"].contains(entry));
        let (entries, own) =
            (Vec::from_iter(entries), Vec::from_iter(cards.iter().filter(|card| card.vendor == vendor)));
        // A control group hides the others, and then the numbers mean nothing here.
        if entries.len() >= own.len() {
            continue;
        }
        let find = |entry: &&str| {
            let by_uuid = || own.iter().find(|card| entry.starts_with("GPU-") && card.description.contains(entry));
            let card = entry.parse::<usize>().map_or_else(|_| by_uuid(), |number| own.get(number));
            card.map(|card| card.index).ok_or_else(|| {
                Error::input(format!(
                    "{name}={list}: {entry} is none of the {} GPUs here; choose with --device",
                    own.len()
                ))
            })
        };
        let kept = entries.iter().map(find).collect::<Result<Vec<_>>>()?;
        cards.retain(|card| card.vendor != vendor || kept.contains(&card.index));
    }
    Ok(cards)
}

#[cfg(test)]
mod tests {
    use super::{Card, allotted};

    #[test]
    fn a_schedulers_variables_pick_cards_in_the_order_of_their_buses() {
        let pick = |cards: &[(u32, &str)], set: &[(&str, &str)]| {
            let card = |(index, &(vendor, bus)): (usize, &(u32, &str))| Card {
                index,
                vendor,
                bus: bus.into(),
                description: format!("GPU UUID: GPU-{bus}-77"),
            };
            let variable = |name: &str| set.iter().find(|own| own.0 == name).map(|own| own.1.into());
            allotted(cards.iter().enumerate().map(card).collect(), variable)
                .map(|own| Vec::from_iter(own.iter().map(|own| own.index)))
        };
        let four = ["c1", "1b", "9a", "43"].map(|bus| (0x10de, bus));
        let visible = |list: &str| pick(&four, &[("CUDA_VISIBLE_DEVICES", list)]);
        assert_eq!(pick(&four, &[("ROCR_VISIBLE_DEVICES", "0")]).unwrap(), [1, 3, 2, 0]);
        assert_eq!(visible("2,3").unwrap(), [2, 0]);
        assert_eq!(visible("GPU-43").unwrap(), [3]);
        assert!(["", "-1", "NoDevFiles"].iter().all(|none| visible(none).unwrap().is_empty()));
        assert!(visible("4").unwrap_err().to_string().contains("4 is none of the 4 GPUs"));
        assert_eq!(pick(&four[..1], &[("CUDA_VISIBLE_DEVICES", "6")]).unwrap(), [0]);
        let amd = four.map(|(_, bus)| (0x1002, bus));
        assert_eq!(pick(&amd, &[("ROCR_VISIBLE_DEVICES", "1,2"), ("HIP_VISIBLE_DEVICES", "1")]).unwrap(), [2]);
    }
}
