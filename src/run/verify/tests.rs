//! The cases pass, and fail once a shader is broken.

use std::ops::ControlFlow;

use serde::Deserialize;

use super::{Findings, select};
use crate::Device;
use crate::gpu::tampering::with_fault;
use crate::testing::{gpus, sized};

#[derive(Deserialize)]
struct Fault {
    /// The case that notices it.
    case: String,
    file: String,
    sound: String,
    broken: String,
}

fn findings(names: &[&str], is_quick: bool, device: &Device) -> impl Iterator<Item = Findings> {
    let cases = select(&Vec::from_iter(names.iter().map(|&name| name.into())), is_quick).unwrap();
    cases.into_iter().map(|case| case.run(device, || ControlFlow::Continue(())).unwrap())
}

fn assert_passes(names: &[&str], device: &Device) {
    for own in findings(names, sized(0.0, 1.0) == 0, device) {
        assert!(own.passed() && !own.comparisons.is_empty(), "{:?}", Vec::from_iter(own.all_checks()));
    }
}

fn assert_passes_until_broken(solver: &str) {
    let faults: Vec<Fault> = serde_json::from_str(&std::fs::read_to_string("tests/faults.json").unwrap()).unwrap();
    let faults = Vec::from_iter(faults.iter().filter(|fault| fault.case.starts_with(solver)));
    assert_passes(&Vec::from_iter(faults.iter().map(|fault| &*fault.case).chain([solver])), &gpus()[1]);
    let is_unnoticed = |Fault { case, file, sound, broken }: &&&Fault| {
        let failure =
            with_fault([file, sound, broken], || findings(&[case], true, &gpus()[1]).find(|own| !own.passed()));
        let check = failure.and_then(|own| own.all_checks().find(|check| !check.passed));
        println!("{file}: {broken}: {check:?}");
        check.is_none_or(|check| check.detail.contains("cannot compile"))
    };
    let unnoticed = Vec::from_iter(faults.iter().filter(is_unnoticed).map(|fault| (&fault.file, &fault.broken)));
    assert!(faults.len() >= 3 && unnoticed.is_empty(), "{unnoticed:#?}");
}

#[test]
fn probes_pass_with_and_without_optional_features() {
    gpus().iter().for_each(|device| assert_passes(&["device"], device));
}

#[test]
fn every_case_is_a_valid_scene_at_both_sizes() {
    for case in [false, true].into_iter().flat_map(|is_quick| select(&[], is_quick).unwrap()) {
        if let super::Subject::Scene(reference, size) = case.subject {
            assert!(
                !reference.example.load(&[size, case.variant.as_slice()].concat()).unwrap().expectations.is_empty()
            );
        }
    }
}

macro_rules! pass_until_broken {
    ($($name:ident),+) => {$(
        #[test]
        fn $name() {
            assert_passes_until_broken(stringify!($name));
        }
    )+};
}

pass_until_broken!(device, photon, plate, linear, beam, tasep, heat, porous);
