//! The shaders' layout, translation and samplers. Whole runs are tested in `tests/photon/`.

use std::path::Path;

use super::super::cpu::CpuKernels;
use super::super::physics::data::DATA;
use super::super::physics::element::Element;
use super::super::physics::{ELECTRON_MASS, HC, angles::Scattering};
use super::super::tally::layout::Counter;
use super::*;
use crate::gpu::wgsl;
use crate::numerics::random::Random;
use crate::numerics::spline::Spline;
use crate::scene::Document;
use crate::testing::{gpus, sized};

fn model(text: &str, settings: &[&str]) -> Model {
    let document = Document::parse(text, Path::new("scenes/photon/test.json"), settings).unwrap();
    Model::new(Setup::read(&document.root()).unwrap()).unwrap()
}

const SLAB: &str = r#"{
    "units": {"length": "cm", "energy": "keV"}, "histories": 1,
    "bodies": [{"name": "slab", "material": "Al", "shape": {"slab": {"z": [0, 1]}}}],
    "source": {"beam": {"pencil": {"position": [0, 0, 0], "direction": [0, 0, 1]}}, "spectrum": {"lines": [{"energy": 100}]}}
}"#;

#[test]
fn records_match_the_shader() {
    program::shader(&model(SLAB, &[]), true, false).assert_layouts(records::RECORDS);
}

#[test]
fn every_variant_translates() {
    let solver = &super::super::SOLVER;
    let scenes =
        solver.examples.iter().map(|example| example.scene).chain(solver.benchmarks.iter().map(|case| case.scene));
    // The most bodies and tallies that a scene may have.
    let body = |i| {
        format!(
            r#"{{"name": "{i}", "material": "Pb", "priority": {i}, "position": [{i}, 0, 0], "shape": {{"cone": {{"radius": [0, 0.4], "z": [0, 1]}}}}}}"#
        )
    };
    let tally = |i| {
        format!(
            r#""{i}": {{"score": "pulse_height", "body": "0", "bins": {{"energy": {{"from": 0, "to": 9, "count": 25}}}}}}"#
        )
    };
    let bodies = format!("bodies=[{}]", (0..256).map(body).collect::<Vec<_>>().join(","));
    let tallies = format!("tallies={{{}}}", (0..64).map(tally).collect::<Vec<_>>().join(","));
    for mut model in scenes.map(|scene| model(scene, &[])).chain([model(SLAB, &[&bodies, &tallies])]) {
        for (kernels, portable) in
            [Fusion::Fused, Fusion::Staged].into_iter().flat_map(|kernels| [(kernels, true), (kernels, false)])
        {
            model.setup.fusion = kernels;
            program::shader(&model, true, !portable).assert_translates(portable);
            assert!(memory(&model) - 16 * (model.layout.len as u64) < 256_000_000);
        }
    }
}

#[test]
fn histories_past_2_to_the_32_have_streams_of_their_own() {
    let model = model(SLAB, &[r#"source.spectrum={"groups": [{"from": 10, "to": 100}]}"#]);
    let emitted = |kernels: &mut dyn Kernels, first: u64| {
        kernels.run(first..first + 10).unwrap();
        kernels.collect().unwrap()[Counter::Emitted as usize] as f64
    };
    for device in gpus() {
        let mut gpu = GpuKernels::new(&model, device.gpu().unwrap()).unwrap();
        // Both draw a source's energy from the same words.
        for first in [0, (1 << 32) - 5, 1 << 32, 7 << 40] {
            assert!((emitted(&mut gpu, first) / emitted(&mut CpuKernels::new(&model), first) - 1.0).abs() < 1e-6);
        }
        assert_ne!(emitted(&mut gpu, 0), emitted(&mut gpu, 1 << 32));
    }
}

/// Edges in t = 1 - cos θ that reach far into both tails, and the probability between each two,
/// by quadrature of the law over the raw data.
fn quadrature(symbol: &str, scattering: Scattering, energy: f64, samples: f64) -> (Vec<f64>, Vec<f64>) {
    let record = Element::by_symbol(symbol).unwrap().record;
    let curve =
        |values: &[f64]| Spline::linear(DATA.x.iter().zip(values).map(|(x, value)| (x.ln(), value.max(1e-20).ln())));
    let (form, binding) = (curve(&record.form_factor), curve(&record.scattering_function));
    let density = |t: f64| {
        let (cos, log_x) = (1.0 - t, (energy / HC * (t / 2.0).sqrt()).max(DATA.x[0]).ln());
        let r = 1.0 / (1.0 + energy / ELECTRON_MASS * t);
        match scattering {
            Scattering::Rayleigh => (1.0 + cos * cos) * (2.0 * form.at(log_x)).exp(),
            Scattering::Compton => r * r * (r + 1.0 / r - 1.0 + cos * cos) * binding.at(log_x).exp(),
        }
    };
    let nodes: Vec<f64> = (0..=400_000).map(|i| 2.0 * (-40.0 * (1.0 - f64::from(i) / 4e5).powi(2)).exp()).collect();
    let areas: Vec<f64> =
        nodes.windows(2).map(|ends| density((ends[0] + ends[1]) / 2.0) * (ends[1] - ends[0])).collect();
    let total: f64 = areas.iter().sum();
    let (mut edges, mut shares, mut below, mut share) = (vec![0.0], Vec::new(), 0.0_f64, 0.0);
    for (area, &node) in areas.iter().zip(&nodes[1..]) {
        share += area / total;
        let above = 1.0 - below - share;
        // 2.5 % each; in the tails as much as lies beyond, down to 50 counts.
        if share >= below.min(above).clamp(50.0 / samples, 0.025) && above > 50.0 / samples && node < 2.0 - 2e-4 {
            edges.push(node);
            below += share;
            shares.push(std::mem::take(&mut share));
        }
    }
    edges.push(2.5);
    shares.push(share);
    (edges, shares)
}

/// Fails at p < 0.001, by Wilson and Hilferty's approximation.
fn assert_chi_square(counts: &[u64], shares: &[f64], samples: u64, label: &str) {
    assert_eq!(counts.iter().sum::<u64>(), samples, "{label}");
    let terms = counts
        .iter()
        .zip(shares)
        .map(|(&count, share)| (count as f64 - share * samples as f64).powi(2) / (share * samples as f64));
    let (chi_square, freedom) = (terms.sum::<f64>(), counts.len() as f64 - 1.0);
    let spread = 2.0 / (9.0 * freedom);
    println!("{label}: chi-square {chi_square:.1} for {freedom}");
    assert!(
        chi_square < freedom * (1.0 - spread + 3.09 * spread.sqrt()).powi(3),
        "{label}: {chi_square} for {freedom}"
    );
}

#[test]
fn sampled_angles_follow_their_laws() {
    let samples = sized(1e6, 1e8);
    let gpu = gpus()[0].gpu().unwrap();
    let laws = [(Scattering::Rayleigh, "rayleigh_deflections"), (Scattering::Compton, "compton_deflections")];
    for (symbol, energy) in
        ["H", "Al", "Pb"].into_iter().flat_map(|symbol| [10.0, 100.0, 5000.0].map(|energy| (symbol, energy)))
    {
        for (scattering, entry) in laws {
            let label = format!("{scattering:?} on {symbol} at {energy} keV");
            let (edges, shares) = quadrature(symbol, scattering, energy, samples as f64);
            let settings = [
                format!("bodies.slab.material={symbol}"),
                format!("source.spectrum.lines.0.energy={energy}"),
                format!(r#"tallies.t={{"score": "events", "bins": {{"energy": {{"edges": {edges:?}}}}}}}"#),
            ];
            let model = model(SLAB, &settings.each_ref().map(String::as_str));

            let with_tests = |shader: Shader| shader.include(wgsl!("tests/photon.wgsl"));
            let mut kernels = GpuKernels::with_entries(&model, gpu, with_tests, &[entry]).unwrap();
            let lanes = 1 << 15;
            gpu.write(&kernels.piece, &[Piece { histories: samples as u32, lanes, ..Piece::default() }]);
            kernels.run_rounds(1, lanes / WORKGROUP_SIZE).unwrap();
            let counts = &kernels.collect().unwrap()[model.layout.tallies[0].first_bin..];
            assert_chi_square(counts, &shares, samples, &format!("{label}, in WGSL"));

            let host_samples = sized(1e6, 1e7);
            let (edges, shares) = quadrature(symbol, scattering, energy, host_samples as f64);
            let (mut counts, mut random) = (vec![0; shares.len()], Random::new(1, 0));
            for _ in 0..host_samples {
                let t = model.medium(0).angles.as_ref().unwrap().sample(scattering, energy, &mut random);
                counts[edges.partition_point(|&edge| edge <= t) - 1] += 1;
            }
            assert_chi_square(&counts, &shares, host_samples, &format!("{label}, on the host"));
        }
    }
}
