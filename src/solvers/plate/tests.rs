//! The element against closed forms, and the kernels against their twins.

use std::path::Path;

use glam::{DVec2, DVec3};

use super::cpu::CpuKernels;
use super::element::{self, Element};
use super::gpu::{self, GpuKernels};
use super::kernels::Kernels;
use super::material::{Mode, to_cartesian_axes};
use super::*;
use crate::numerics::vector;
use crate::scene::Document;
use crate::testing::gpus;

fn model(settings: &[&str]) -> Model {
    let document = Document::parse(
        SOLVER.examples[1].scene,
        Path::new("test.json"),
        &[&["geometry.element_size=37"], settings].concat(),
    )
    .unwrap();
    Model::new(scene::Setup::read(&document.root()).unwrap()).unwrap()
}

fn assert_close(ours: &[f64], twin: &[f64], tolerance: f64, label: &str) {
    let gap = vector::largest(&ours.iter().zip(twin).map(|(a, b)| a - b).collect::<Vec<_>>());
    assert!(
        ours.len() == twin.len() && gap <= tolerance * vector::largest(twin),
        "{label}: {gap:e} of {:e}",
        vector::largest(twin)
    );
}

/// A smooth motion that makes part of the plate yield.
fn wave(model: &Model, size: f64, number: f64) -> Vec<f64> {
    let motion = |p: &DVec2| {
        let (sin, cos) = (number * (p.x + 0.4 * p.y * p.y)).sin_cos();
        [sin, number * cos, 0.8 * number * p.y * cos].map(|part| size * part / (number * number))
    };
    model.positions.iter().flat_map(motion).collect()
}

fn forces(model: &Model, kernels: &mut dyn Kernels, increment: &[f64], mode: Mode) -> Vec<f64> {
    let mut forces = vec![0.0; model.unknowns()];
    model.gather(&kernels.respond(increment, &model.setup.material.step(3.0), mode).unwrap(), &mut forces);
    forces
}

#[test]
fn an_element_is_exact_for_quadratics() {
    let element = Element([DVec2::new(1.3, 0.2), DVec2::new(-0.4, 0.9)]);
    let motion = |DVec2 { x, y }| {
        DVec3::new(
            7.0 + x - 2.0 * y + x * x + 3.0 * x * y - 2.0 * y * y,
            1.0 + 2.0 * x + 3.0 * y,
            -2.0 + 3.0 * x - 4.0 * y,
        )
    };
    let motions = [DVec2::ZERO, element.0[0], element.0[1]].map(motion);
    let bend = element.bend(motions);
    for b in (0..3).map(|point| element.curvatures(point)) {
        assert!(to_cartesian_axes(b[0] * bend[0] + b[1] * bend[1]).abs_diff_eq(DVec3::new(2.0, -4.0, 6.0), 1e-13));
    }
    let deflection: f64 = element
        .deflection_shapes(DVec3::new(0.2, 0.3, 0.5))
        .iter()
        .zip(motions)
        .map(|(shape, motion)| shape.dot(motion))
        .sum();
    assert!((deflection - motion(0.3 * element.0[0] + 0.5 * element.0[1]).x).abs() < 1e-13);
}

#[test]
fn the_tangent_is_the_derivative_of_the_forces() {
    let model = model(&[]);
    let (mut kernels, mut increment, change) =
        (CpuKernels::new(&model), wave(&model, 4e-3, 5.0), wave(&model, 1e-10, 3.0));
    let step = model.setup.material.step(3.0);
    let (before, stiffnesses) =
        (kernels.respond(&increment, &step, Mode::Trial).unwrap(), kernels.stiffnesses().unwrap());
    vector::update(&mut increment, &change, |a, b| a + b);
    let after = kernels.respond(&increment, &step, Mode::Trial).unwrap();
    let (mut found, mut predicted) = (Vec::new(), Vec::new());
    for index in 0..model.element_count() {
        let ([first, mixed, second], [a, b]) =
            (element::unpack(&stiffnesses[index]), model.element(index).bend(model.motions(index, &change)));
        predicted.extend([first * a + mixed * b, mixed.transpose() * a + second * b].iter().flat_map(DVec3::to_array));
        found.extend((0..2).flat_map(|i| (after[index][i] - before[index][i]).to_array()));
    }
    assert_close(&predicted, &found, 1e-4, "forces");
}

#[test]
fn kernels_match_their_twins_through_yield_and_reversal() {
    let two_terms = r#"material.prony=[{"fraction": 0.3, "time": 2}, {"fraction": 0.2, "time": 50}]"#;
    for settings in [&[two_terms][..], &["material.hardening_modulus=0", "material.prony=null", "layers=3"]] {
        let model = model(settings);
        for gpu in gpus().iter().filter_map(Device::gpu) {
            let (mut ours, mut twin) = (GpuKernels::new(&model, gpu).unwrap(), CpuKernels::new(&model));
            for (size, number, mode) in [
                (4e-3, 5.0, Mode::Predict),
                (4e-3, 5.0, Mode::Commit),
                (-0.1, 2.0, Mode::Trial),
                (-6e-3, 4.0, Mode::Commit),
            ] {
                let [ours, twin] = [&mut ours as &mut dyn Kernels, &mut twin].map(|kernels| {
                    let forces = forces(&model, kernels, &wave(&model, size, number), mode);
                    let widened = |values: &[f32]| values.iter().copied().map(f64::from).collect::<Vec<_>>();
                    let (stiffnesses, sections) = (kernels.stiffnesses().unwrap(), kernels.sections().unwrap());
                    [
                        forces,
                        widened(bytemuck::cast_slice(&stiffnesses)),
                        widened(bytemuck::cast_slice(&sections)),
                        kernels.state().unwrap().into_flattened(),
                    ]
                });
                for ((ours, twin), label) in ours.iter().zip(&twin).zip(["forces", "stiffness", "sections", "state"]) {
                    assert_close(ours, twin, 1e-4, label);
                }
            }
            assert!(twin.state().unwrap().iter().any(|field| field[3] > 1e-3));
        }
    }
}

#[test]
fn shaders_translate_and_share_their_layouts() {
    for settings in [&[][..], &["material.yield_stress=null", "material.hardening_modulus=null", "material.prony=null"]]
    {
        let shader = gpu::response_shader(&model(settings).setup.material);
        shader.assert_translates(true);
        shader.assert_layouts(gpu::RECORDS);
    }
    gpu::operator::force_shader().assert_translates(true);
    crate::numerics::cg::direct_shader::<f32>(gpu::operator::operator_shader(), false).assert_translates(true);
}
