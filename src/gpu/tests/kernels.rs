use std::sync::Arc;

use super::gpus;
use crate::gpu::{Gpu, Shader, Stream, wgsl};
use crate::numerics::random::{Random, words};

const WORKGROUP_SIZE: u32 = 64;
const BINS: usize = 11;

fn shader(has_int64: bool) -> Shader {
    Shader::default()
        .constant("WORKGROUP_SIZE", WORKGROUP_SIZE)
        .constant("HOT_BINS", 3_u32)
        .constant("HOT_COPIES", 8_u32)
        .constant("LOCAL_BINS", 7_u32)
        .wide_integers(has_int64)
        .include(wgsl!(
            "common/accumulate.wgsl",
            "common/dispatch.wgsl",
            "common/elementary.wgsl",
            "common/loop_cap.wgsl",
            "common/random.wgsl",
            "tests/common.wgsl"
        ))
}

/// Runs `entry` with `per_group` items a workgroup, and returns the items and the sums.
fn run(gpu: &Arc<Gpu>, entry: &'static str, per_group: u32, input: &[[u32; 4]]) -> (Vec<[u32; 4]>, Vec<u64>) {
    let job = gpu.uniform("the job", &[[input.len() as u32, 2]]).unwrap();
    let (sums, items) = (gpu.storage("the sums", BINS).unwrap(), gpu.storage("the items", input.len()).unwrap());
    gpu.write(&items, input);
    let kernels =
        gpu.kernels(&shader(gpu.has_int64()), &[entry], &[job.binding(), sums.binding(), items.binding()]).unwrap();
    let mut stream = Stream::new(gpu).unwrap();
    stream.dispatch(&kernels[0], (input.len() as u32).div_ceil(per_group));
    (stream.read(&items).unwrap(), stream.read(&sums).unwrap())
}

#[test]
fn common_shaders_translate() {
    shader(false).assert_translates(true);
    shader(true).assert_translates(false);
    Shader::default().include(wgsl!("common/complete.wgsl")).assert_translates(true);
}

#[test]
fn every_workgroup_runs_once_even_past_65535() {
    for gpu in gpus() {
        for count in [0, 1, 65_535, 65_536, 200_003] {
            let (items, _) = run(gpu, "mark_groups", 1, &vec![[0; 4]; count]);
            assert!(items.iter().map(|item| item[0] as usize).eq(1..=count), "{count} groups");
        }
    }
}

#[test]
fn random_streams_match_their_twins() {
    let keys: Vec<(u64, u64)> = (0..331).map(|i| (u64::MAX / (i + 1), (1 << 32) - 100 + i)).collect();
    let input: Vec<[u32; 4]> = keys.iter().map(|&(seed, index)| bytemuck::cast([words(seed), words(index)])).collect();
    let twin = |&(seed, index): &(u64, u64)| {
        let mut random = Random::new(seed, index);
        [(); 4].map(|()| random.word())
    };
    for gpu in gpus() {
        assert_eq!(run(gpu, "draw_words", WORKGROUP_SIZE, &input).0, keys.iter().map(twin).collect::<Vec<_>>());
    }
}

#[test]
fn sums_are_exact_across_carries() {
    let mut random = Random::new(1, 0);
    for count in [0, 1, 100_003] {
        let input: Vec<[u32; 4]> =
            (0..count).map(|_| [random.word() % BINS as u32, random.word(), random.word() % 3, 0]).collect();
        let mut expected = vec![0; BINS];
        for [bin, low, high, _] in &input {
            expected[*bin as usize] += u64::from(*low) + (u64::from(*high) << 32);
        }
        for gpu in gpus() {
            assert_eq!(run(gpu, "add_items", WORKGROUP_SIZE, &input).1, expected);
        }
    }
}

#[test]
fn amounts_round_up_by_their_fraction() {
    let cases = [
        (0.25, 0.2, 1),
        (0.25, 0.3, 0),
        (7.0, 0.0, 7),
        (4_294_967_040.0, 0.5, 4_294_967_040),
        (21_474_838_528.0, 0.9, 21_474_838_528),
    ];
    let input = cases.map(|(amount, dither, _)| [amount, dither, 0.0, 0.0].map(f32::to_bits));
    for gpu in gpus() {
        let (items, _) = run(gpu, "round_items", WORKGROUP_SIZE, &input);
        assert_eq!(items.iter().map(|item| [item[0], item[1]]).collect::<Vec<_>>(), cases.map(|case| words(case.2)));
    }
}

#[test]
fn elementary_functions_keep_their_digits() {
    let arguments: Vec<f32> = (1..2000).map(|i| (-0.01 * i as f32).exp()).collect();
    let input: Vec<[u32; 4]> = arguments.iter().map(|&x| [x, 1.0 - x, 0.0, 0.0].map(f32::to_bits)).collect();
    for gpu in gpus() {
        for (&x, item) in arguments.iter().zip(run(gpu, "apply_functions", WORKGROUP_SIZE, &input).0) {
            let x = f64::from(x);
            for (found, exact) in item.into_iter().zip([-(-4.0 * x).exp_m1(), -(-x).ln_1p(), (1.5 * x).sin()]) {
                // WebGPU lets `log` be off by 2^-21, and it is used from ln(7/8) on.
                assert!(
                    (f64::from(f32::from_bits(found)) / exact - 1.0).abs() < 2f64.powi(-21) / 0.125,
                    "{exact} at {x}"
                );
            }
        }
    }
}

#[test]
fn angles_are_right_all_round_the_circle() {
    let tau = std::f64::consts::TAU;
    let turns = (-2400..2400).map(|i| f64::from(i) / 1600.0 + 1e-9);
    let input: Vec<[f32; 4]> =
        turns.map(|x| [x, x * (tau * x).cos(), x * (tau * x).sin(), 0.0].map(|x| x as f32)).collect();
    for gpu in gpus() {
        for (given, item) in input.iter().zip(run(gpu, "apply_angles", WORKGROUP_SIZE, bytemuck::cast_slice(&input)).0)
        {
            let [angle, x, y, _] = given.map(f64::from);
            let exact = [(tau * angle).cos(), (tau * angle).sin(), angle.sin() / angle, y.atan2(x) / tau];
            for (found, exact) in item.map(f32::from_bits).into_iter().zip(exact) {
                // WebGPU lets a division be off by 2.5 ulp.
                assert!(
                    (f64::from(found) - exact).abs() < 4.0 * f64::from(f32::EPSILON),
                    "{found} for {exact} at {given:?}"
                );
            }
        }
    }
}

#[test]
fn loops_that_were_cut_short_are_noticed() {
    for gpu in gpus() {
        for wanted in [1000, 200_000] {
            let [turns, intact, ..] = run(gpu, "long_loop", 1, &[[wanted, 0, 0, 0]]).0[0];
            assert_eq!(intact == 1, turns == wanted, "{turns} of {wanted} turns");
        }
    }
}
