//! The kernels against a scalar sweep and against each other. The physics of whole runs is in `tests/tasep/`.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use super::automaton::Automaton;
use super::gpu::program::Program;
use super::gpu::{GpuKernels, RECORDS};
use super::kernels::{self, Kernels};
use super::replica::Replica;
use super::tally::Tally;
use crate::Device;
use crate::gpu::wgsl;
use crate::numerics::random::Random;
use crate::scene::Document;
use crate::testing::gpus;

fn automaton(mut scene: Value) -> Arc<Automaton> {
    (scene["times"], scene["samples"]) = (json!(1), json!(1));
    let document = Document::parse(&scene.to_string(), Path::new("scene.json"), &[]).unwrap();
    Arc::new(Automaton::new(&super::scene::read(&document.root()).unwrap().ensembles[0].process))
}

/// Every update, start, kind of coin and place for the lattice, at awkward sizes.
fn variants() -> Vec<Arc<Automaton>> {
    let ring = |sites: u32, particles: u32| json!({"ring": {"sites": sites, "particles": particles}});
    let open = |sites: u32| json!({"open": {"sites": sites, "entry": 0.6, "exit": 0.7}});
    let uneven = |count: u32| json!(Vec::from_iter((0..count).map(|site| [0.31, 1.0, 0.5, 0.93][site as usize % 4])));
    let scene = |(lattice, update, hop, start): (Value, &str, Value, &str)| {
        let mut scene = json!({"lattice": lattice, "update": update, "hop_probability": hop, "start": start});
        if update == "generalised" {
            scene["follow_probability"] = json!(0.97);
        }
        automaton(scene)
    };
    let variants = [
        (ring(160, 80), "backward", json!(0.5), "stationary"),
        (ring(97, 80), "generalised", json!(0.3), "stationary"),
        (ring(64, 20), "parallel", json!(0.75), "flat"),
        (ring(33, 9), "forward", uneven(33), "bernoulli"),
        (ring(4159, 4000), "backward", json!(1), "step"),
        (ring(9001, 3000), "parallel", json!(0.3), "stationary"),
        (ring(70, 31), "random", uneven(70), "step"),
        (open(65), "generalised", uneven(64), "flat"),
        (open(32), "forward", json!(0.6), "empty"),
        (open(4128), "random", json!(1), "bernoulli"),
    ];
    variants.map(scene).into()
}

#[test]
fn shaders_translate() {
    for automaton in variants() {
        for has_int64 in [false, true] {
            let program = Program::new(&automaton, has_int64);
            [program.housekeeping(), program.march()].iter().for_each(|shader| shader.assert_translates(!has_int64));
            program.march().assert_layouts(RECORDS);
        }
    }
}

#[test]
fn every_device_makes_the_same_replicas() {
    // The streams' low word wraps within the wave.
    let streams = (1 << 32) - 100..(1 << 32) + 31;
    for (number, automaton) in variants().into_iter().enumerate() {
        let outcome = |device: &Device, pieces: &[u64]| {
            let mut kernels = kernels::start(automaton.clone(), 150, device).unwrap();
            kernels.begin(u64::MAX - 5, streams.clone()).unwrap();
            pieces.iter().for_each(|&turns| kernels.march(turns).unwrap());
            (kernels.readings().unwrap(), kernels.occupations().unwrap(), kernels.replicas().unwrap())
        };
        let expected = outcome(&Device::open(Some("cpu"), false).unwrap(), &[301]);
        assert!(expected.0.iter().all(|own| !own.is_astray()) && expected.0.iter().any(|own| own.jumps > 0));
        gpus().iter().for_each(|gpu| assert!(outcome(gpu, &[1, 300]) == expected, "variant {number}"));
    }
}

/// From a hole backwards, each particle hops if it is willing and the site ahead is free by now.
fn scalar_sweep(sites: &mut [bool], is_willing: &[bool]) -> (u64, u32) {
    let (count, mut jumps, mut crossings) = (sites.len(), 0, 0);
    let Some(hole) = sites.iter().position(|&is_full| !is_full) else { return (0, 0) };
    for site in (1..count).map(|back| (hole + count - back) % count) {
        if sites[site] && is_willing[site] && !sites[(site + 1) % count] {
            sites.swap(site, (site + 1) % count);
            (jumps, crossings) = (jumps + 1, crossings + u32::from(site == count / 3));
        }
    }
    (jumps, crossings)
}

fn packed(sites: &[bool]) -> Vec<u32> {
    let bits = Vec::from_iter(sites.iter().rev());
    bits.chunks(32).map(|own| own.iter().enumerate().map(|(bit, &&is_set)| u32::from(is_set) << bit).sum()).collect()
}

/// Each case is a state and its coins. Returns the replicas after a step, on the host and on each of `devices`.
fn packed_sweeps(cases: &[[Vec<bool>; 2]], devices: &[Device]) -> Vec<Vec<Replica>> {
    let sites = cases[0][0].len();
    let lattice = json!({"ring": {"sites": sites, "particles": 1}});
    let automaton = automaton(json!({"lattice": lattice, "hop_probability": 0.5, "bond": sites / 3}));
    let replicas =
        Vec::from_iter(cases.iter().map(|case| Replica::from_words(&[vec![0; 8], packed(&case[0])].concat())));
    let coins = Vec::from_iter(cases.iter().map(|case| packed(&case[1])));
    let mut on_host = replicas.clone();
    for (replica, coins) in on_host.iter_mut().zip(&coins) {
        replica.sweep(&automaton, |_, word, particles, _| particles & coins[word]);
    }
    let on_gpu = |device: &Device| {
        let gpu = device.gpu().unwrap();
        let mut kernels = GpuKernels::new(automaton.clone(), cases.len(), gpu).unwrap();
        let shader = Program::new(&automaton, gpu.has_int64()).marching(&wgsl!("tests/tasep.wgsl", "tasep/sweep.wgsl"));
        let bindings = [&kernels.bindings[..], &[gpu.table("coins", &coins.concat()).unwrap().binding()]].concat();
        kernels.march = gpu.kernel(&shader, "march", &bindings).unwrap();
        kernels.set_replicas(replicas.clone());
        kernels.march(1).unwrap();
        kernels.replicas().unwrap()
    };
    [on_host].into_iter().chain(devices.iter().map(on_gpu)).collect()
}

#[test]
fn the_packed_step_is_a_scalar_sweep_bit_for_bit() {
    let mut random = Random::new(1, 0);
    for sites in (2..=201).chain([4096, 4097, 4500]) {
        // Nearly full and nearly all willing too, for runs that go through several words and round the ring.
        let mut draw = |gaps: u32| Vec::from_iter((0..sites).map(|_| random.below(gaps) > 0));
        let cases =
            Vec::from_iter((0..500).map(|case| [case % 5, case / 5 % 5].map(|own| draw([1, 2, 5, 60, 3000][own]))));
        let is_compiled = [2, 31, 32, 33, 64, 97, 201, 4096, 4097, 4500].contains(&sites);
        for replicas in packed_sweeps(&cases, if is_compiled { &gpus()[1..] } else { &[] }) {
            for (replica, [state, coins]) in replicas.iter().zip(&cases) {
                let mut state = state.clone();
                let counts = scalar_sweep(&mut state, coins);
                assert!(
                    (replica.jumps, replica.crossings) == counts && replica.words == packed(&state),
                    "{sites} sites"
                );
            }
        }
    }
}

#[test]
fn the_packed_step_gives_the_known_answers() {
    for (sites, state, coins, next, jumps) in [
        (8, 0xc7, 0xff, 0xe3, 5),
        (8, 0xc7, 0xfe, 0x67, 2),
        (8, 0xc7, 0xbf, 0xc7, 0),
        (20, 0xb73ad, 0xdf6ef, 0xebb56, 10),
        (64, 0xffff_ffff_ffff_ffdf, 0xffff_ffff_ffff_ffff, 0xffff_ffff_ffff_ffef, 63),
        (64, 0xf0f1_ffff_ffe0_c3a7, 0xfbdf_ffff_ff7e_f7ef, 0xf8e9_ffff_ffb0_61d3, 16),
        (70, 0x3f_ffff_ffff_ffff_fff7, 0x3f_ffff_ffff_ffff_fffd, 0x3f_ffff_ffff_ffff_fffe, 67),
    ] {
        let unpacked = |bits: u128| Vec::from_iter((0..sites).rev().map(|bit| bits >> bit & 1 == 1));
        for replicas in packed_sweeps(&[[state, coins].map(unpacked)], gpus()) {
            assert_eq!((&replicas[0].words, replicas[0].jumps), (&packed(&unpacked(next)), jumps));
        }
    }
}

#[test]
fn a_tally_does_not_depend_on_its_pieces() {
    // Its range keeps growing, so its bins do.
    let value = |replica: u64| (1 << 50) + u64::from(Random::new(1, replica).below(1 + replica as u32));
    let tally = |piece: u64| {
        let mut tally = Tally::default();
        for first in (0..10_000).step_by(piece as usize) {
            tally.add(first..10_000.min(first + piece), |own| value(first + own as u64));
        }
        tally
    };
    assert!(tally(37) == tally(10_000));
    let (mut saved, mut restored) = (Vec::new(), Tally::default());
    tally(37).save(&mut |count| saved.push(count));
    restored.restore(&mut saved.into_iter()).unwrap();
    assert!(restored == tally(37) && restored.histogram(64).counts.iter().sum::<u64>() == 10_000);
}

#[test]
fn cumulants_lose_nothing_beside_a_large_mean() {
    // The k-statistics of 0, 1, 1, 2 and 6.
    let mut tally = Tally::default();
    tally.add(0..5, |replica| (1 << 51) + [0, 1, 1, 2, 6][replica]);
    let found = tally.cumulants().whole();
    let expected = [2f64.powi(51) + 2.0, 5.5, 22.5, 100.5];
    assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-12), "{found:?}");
}
