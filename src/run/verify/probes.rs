//! Probes of what every solver relies on: the device, and `shaders/common/` as its compiler builds that.

use std::f64::consts::TAU;
use std::sync::Arc;

use crate::error::Result;
use crate::gpu::{Gpu, Shader, Stream, wgsl};
use crate::numerics::random::{Random, words};
use crate::output::Comparison;

const WORKGROUP_SIZE: u32 = 64;
/// The first of them are gathered in workgroup memory.
const BINS: usize = 11;
const LOCAL_BINS: usize = 7;
const LONG_LOOP: u32 = 200_000;

type Item = [u32; 4];
pub(super) type Probe = fn(&Arc<Gpu>) -> Result<Vec<Comparison>>;

pub(super) const PROBES: [(&str, Probe); 7] = [
    ("device.loops", loops),
    ("device.dispatch", dispatch),
    ("device.atomics", atomics),
    ("device.wide_accumulators", wide_accumulators),
    ("device.rounding", rounding),
    ("device.random_streams", random_streams),
    ("device.elementary_functions", elementary_functions),
];

/// Runs `entry` with `per_group` items a workgroup, and returns the items and the sums.
fn run(gpu: &Arc<Gpu>, entry: &'static str, per_group: u32, input: &[Item]) -> Result<(Vec<Item>, Vec<u64>)> {
    let shader = Shader::default()
        .constant("WORKGROUP_SIZE", WORKGROUP_SIZE)
        .constant("HOT_BINS", 3_u32)
        .constant("HOT_COPIES", 8_u32)
        .constant("LOCAL_BINS", LOCAL_BINS)
        .wide_integers(gpu.has_int64())
        .include(wgsl!("common/accumulate.wgsl", "common/dispatch.wgsl", "common/elementary.wgsl"))
        .include(wgsl!("common/fixed_point.wgsl", "common/loop_cap.wgsl", "common/random.wgsl", "probes/common.wgsl"));
    let job = gpu.uniform("the job", &[[input.len() as u32, 2]])?;
    let (sums, items) = (gpu.storage("the sums", BINS)?, gpu.storage("the items", input.len())?);
    gpu.write(&items, input);
    let kernel = gpu.kernel(&shader, entry, &[job.binding(), sums.binding(), items.binding()])?;
    let mut stream = Stream::new(gpu)?;
    stream.dispatch(&kernel, (input.len() as u32).div_ceil(per_group));
    Ok((stream.read(&items)?, stream.read(&sums)?))
}

fn apply(gpu: &Arc<Gpu>, entry: &'static str, input: &[Item]) -> Result<Vec<Item>> {
    Ok(run(gpu, entry, WORKGROUP_SIZE, input)?.0)
}

/// Of a count of what has gone wrong.
fn none(name: &str, faults: usize, source: &str) -> Comparison {
    Comparison::at_most(name, faults as f64, 0.0, source)
}

fn unlike<T: PartialEq>(found: impl IntoIterator<Item = T>, expected: impl IntoIterator<Item = T>) -> usize {
    found.into_iter().zip(expected).filter(|(found, expected)| found != expected).count()
}

fn loops(gpu: &Arc<Gpu>) -> Result<Vec<Comparison>> {
    let (mut unnoticed, mut longest) = (0, 0);
    for wanted in [1000, LONG_LOOP] {
        let [turns, is_intact, ..] = run(gpu, "long_loop", 1, &[[wanted, 0, 0, 0]])?.0[0];
        (unnoticed, longest) = (unnoticed + usize::from((is_intact == 1) != (turns == wanted)), turns);
    }
    // Solvers keep within lavapipe's cap on software devices only.
    let needed = if gpu.is_software() { u16::MAX.into() } else { LONG_LOOP };
    Ok(vec![
        Comparison::at_least(
            &format!("turns made of {LONG_LOOP}"),
            longest.into(),
            needed.into(),
            "what kernels assume",
        ),
        none("loops misjudged by the guard", unnoticed, "the turns made"),
    ])
}

fn dispatch(gpu: &Arc<Gpu>) -> Result<Vec<Comparison>> {
    let mut faults = 0;
    for count in [0, 1, 65_535, 65_536, 200_003] {
        faults += unlike(run(gpu, "mark_groups", 1, &vec![[0; 4]; count])?.0.iter().map(|item| item[0]), 1..);
    }
    Ok(vec![none("workgroups not run once", faults, "dispatches of 0 to 200,003")])
}

fn atomics(gpu: &Arc<Gpu>) -> Result<Vec<Comparison>> {
    let (mut random, mut faults) = (Random::new(1, 0), [0; 2]);
    for count in [0, 1, 100_003] {
        let input =
            Vec::from_iter((0..count).map(|_| [random.word() % BINS as u32, random.word(), random.word() % 3, 0]));
        for (bin, found) in run(gpu, "add_items", WORKGROUP_SIZE, &input)?.1.into_iter().enumerate() {
            let terms = input.iter().filter(|item| item[0] as usize == bin);
            let sum: u64 = terms.map(|item| u64::from(item[1]) + (u64::from(item[2]) << 32)).sum();
            faults[usize::from(bin >= LOCAL_BINS)] += usize::from(found != sum);
        }
    }
    let source = "64-bit sums on the host";
    Ok(vec![none("wrong sums in workgroups", faults[0], source), none("wrong sums in buffers", faults[1], source)])
}

fn wide_accumulators(gpu: &Arc<Gpu>) -> Result<Vec<Comparison>> {
    // Starts on both sides of a carry and of zero, and changes of either sign from 1 to 2⁴⁶.
    let starts = [0, -1, 1, (1 << 32) - 2, 1 << 32, -(1 << 32), 1 << 61, -(1 << 61) + 12_345_i64];
    let changes = || (0..24).flat_map(|shift| [1, -1, 0x55_5555, -0x55_5555].map(|digits: i64| digits << shift));
    let cases = Vec::from_iter(starts.into_iter().flat_map(|start| changes().map(move |change| (start, change))));
    let item = |(count, float): (i64, i64)| {
        let [low, high] = words(count as u64);
        [low, high, (float as f32).to_bits(), 0]
    };
    let found = apply(gpu, "change_items", &Vec::from_iter(cases.iter().copied().map(item)))?;
    let changed = unlike(found, cases.iter().map(|&(start, change)| item((start + 3 * change, 3 * change))));

    let amounts = [
        (0.25, 0.2, 1),
        (0.25, 0.3, 0),
        (7.0, 0.0, 7),
        (4_294_967_040.0, 0.5, 4_294_967_040),
        (21_474_838_528.0, 0.9, 21_474_838_528),
    ];
    let found =
        apply(gpu, "round_items", &amounts.map(|(amount, dither, _)| [amount, dither, 0.0, 0.0].map(f32::to_bits)))?;
    let rounded = unlike(found.iter().map(|item| [item[0], item[1]]), amounts.map(|case| words(case.2)));
    let source = "64-bit integers on the host";
    Ok(vec![none("wrong changes of a state", changed, source), none("wrong conversions of a score", rounded, source)])
}

fn rounding(gpu: &Arc<Gpu>) -> Result<Vec<Comparison>> {
    let pairs = Vec::from_iter((1..100).map(|i| [1.0 + 0.01 * i as f32, 1e-8 * i as f32, 0.0, 0.0]));
    let found = apply(gpu, "regroup_items", bytemuck::cast_slice(&pairs))?;
    let faults = unlike(found.iter().map(|item| f32::from_bits(item[0])), pairs.iter().map(|[a, b, ..]| (a + b) - a));
    Ok(vec![none("guarded sums regrouped", faults, "IEEE 754 on the host")])
}

fn random_streams(gpu: &Arc<Gpu>) -> Result<Vec<Comparison>> {
    let keys = || (0..331).map(|i| (u64::MAX / (i + 1), (1 << 32) - 100 + i));
    let input = Vec::from_iter(keys().map(|(seed, index)| bytemuck::cast([words(seed), words(index)])));
    let twin = |(seed, index)| {
        let mut random = Random::new(seed, index);
        [(); 4].map(|()| random.word())
    };
    Ok(vec![none("wrong streams", unlike(apply(gpu, "draw_words", &input)?, keys().map(twin)), "the same on the host")])
}

/// The largest `error` of each of a kernel's values. It is given the input, the value and its place.
fn largest_errors(
    gpu: &Arc<Gpu>,
    entry: &'static str,
    input: &[[f32; 4]],
    error: impl Fn([f64; 4], f64, usize) -> f64,
) -> Result<impl Fn(usize) -> f64> {
    let (found, input) = (apply(gpu, entry, bytemuck::cast_slice(input))?, input.to_vec());
    Ok(move |place: usize| {
        let each =
            input.iter().zip(&found).map(|(x, own)| error(x.map(f64::from), f32::from_bits(own[place]).into(), place));
        each.map(f64::abs).max_by(f64::total_cmp).unwrap_or(f64::NAN)
    })
}

fn elementary_functions(gpu: &Arc<Gpu>) -> Result<Vec<Comparison>> {
    let small = Vec::from_iter((1..2000).map(|i| (-0.01 * i as f32).exp()).map(|x| [x, 1.0 - x, 0.0, 0.0]));
    let relative = largest_errors(gpu, "apply_functions", &small, |[x, ..], found, place| {
        found / [-(-4.0 * x).exp_m1(), -(-x).ln_1p(), (1.5 * x).sin()][place] - 1.0
    })?;
    let turns = (-2400..2400).map(|i| f64::from(i) / 1600.0 + 1e-9);
    let angles = Vec::from_iter(turns.map(|x| [x, x * (TAU * x).cos(), x * (TAU * x).sin(), 0.0].map(|x| x as f32)));
    let absolute = largest_errors(gpu, "apply_angles", &angles, |[angle, x, y, _], found, place| {
        found - [(TAU * angle).cos(), (TAU * angle).sin(), angle.sin() / angle, y.atan2(x) / TAU][place]
    })?;
    // WebGPU lets `log` be off by 2⁻²¹, and it is used from ln(7/8) on. A division may be off by 2.5 ulp.
    let (bounds, source) = ([2f64.powi(-21) / 0.125, 4.0 * f64::from(f32::EPSILON)], "f64 on the host");
    let relative = ["1 - exp(-x)", "ln(1 - x)", "sin x near 0"].into_iter().enumerate().map(|(place, function)| {
        Comparison::at_most(&format!("relative error of {function}"), relative(place), bounds[0], source)
    });
    let absolute = ["cos", "sin", "sinc", "atan2"].into_iter().enumerate().map(|(place, function)| {
        Comparison::at_most(&format!("error of {function}"), absolute(place), bounds[1], source)
    });
    Ok(relative.chain(absolute).collect())
}
