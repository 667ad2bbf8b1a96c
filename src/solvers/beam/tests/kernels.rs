use glam::DMat3;

use super::super::benchmarks::deposit::on_gpu;
use super::super::cpu::self_field::deposit;
use super::super::gpu::tables::Tables;
use super::super::gpu::{poisson, program, records, self_field, survey};
use super::super::kernels;
use super::super::moments::Moments;
use super::super::particle::live;
use super::super::space_charge::SpaceCharge;
use super::super::space_charge::grid::Grid;
use super::{CHAIN, read};
use crate::testing::gpus;

#[test]
fn shaders_translate_and_share_the_hosts_layouts() {
    let (model, run) = read(CHAIN, &["tracking.turns=1"]);
    let (tables, _) = Tables::new(&model, &run);
    let (of_settings, of_tracking): (Vec<_>, Vec<_>) =
        records::RECORDS.iter().copied().partition(|record| record.name == "Settings");
    for portable in [true, false] {
        let shader = program::shader(&tables, &model, &run, !portable, portable);
        shader.assert_translates(portable);
        shader.assert_layouts(&of_tracking);
    }
    for (grounded, periodic) in [(false, false), (false, true), (true, false), (true, true)] {
        let settings = SpaceCharge { nodes: [8, 64, 512], grounded, ..SpaceCharge::default() };
        let fit = self_field::fit_shader(&settings, survey::shader(&(0..1000), 1000, &(0..1), 1), periodic);
        fit.assert_layouts(&of_settings);
        let others = [
            fit,
            self_field::deposit_shader(&settings, 1000),
            self_field::gradient_shader(&settings),
            poisson::green_shader(&settings),
        ];
        let passes = (0..3).map(|axis| poisson::pass_shader(&settings, axis, periodic));
        passes.chain(others).for_each(|shader| shader.assert_translates(true));
    }
}

#[test]
fn the_deposit_is_exact_and_agrees_with_its_twin() {
    let grids = [
        r#"{"nodes": [8, 16, 64]}"#,
        r#"{"nodes": 32, "reach": 1.5, "periodic_until": "-1 s"}"#,
        r#"{"nodes": [64, 8, 8], "boundary": "grounded", "size": [2, 3]}"#,
    ];
    for ((count, grid), device) in
        [1, 2, 10_007].into_iter().flat_map(|count| grids.map(|grid| (count, grid))).zip(gpus().iter().cycle())
    {
        let changes =
            [format!("bunch.particles={count}"), format!("space_charge={grid}"), "bunch.position=[0, 0, 0]".into()];
        let (model, run) = read(CHAIN, &["tracking.turns=0.01", "fields=[]", &changes[0], &changes[1], &changes[2]]);
        let (settings, particles) = (run.space_charge.unwrap(), run.bunch.particles(&model.species, &run.clock));
        let ions = live(&particles);
        let (expected, beyond) = deposit(&settings, &Grid::fit(&settings, &ions, settings.is_periodic(0)), &ions);
        let (_, found, outside) = on_gpu(device.gpu().unwrap(), &settings, &particles).unwrap();
        assert_eq!(found.iter().sum::<u32>(), (count - outside) * settings.units, "{count} on {grid}");
        let moved: u32 = found.iter().zip(&expected).map(|(a, b)| a.abs_diff(*b)).sum();
        assert!(
            outside == beyond && moved <= count * settings.units / 10_000,
            "{count} on {grid}: {moved}, {outside}, {beyond}"
        );
    }
}

#[test]
fn moments_agree_with_their_twin_far_from_the_origin() {
    for (count, device) in [1, 1031, 300_007].into_iter().zip(gpus().iter().cycle()) {
        let count = format!("bunch.particles={count}");
        let settings = [
            "tracking.turns=0.01",
            "space_charge=false",
            "fields=[]",
            "bunch.direction=[1, 2, 3]",
            "bunch.energy_spread=0.001",
            &count,
        ];
        let (model, run) = read(CHAIN, &settings);
        let mut kernels = kernels::start(&model, &run, device).unwrap();
        let (found, expected) = (kernels.moments().unwrap(), Moments::of(&live(&kernels.state().unwrap().particles)));
        let figures = |moments: &Moments| {
            let ([size, spread], [energy, energy_spread]) = (moments.spreads(DMat3::IDENTITY), moments.energy());
            let vectors =
                [moments.centroid().position, moments.centroid().momentum, size, spread, moments.emittances()];
            Vec::from_iter(vectors.iter().flat_map(|vector| vector.to_array()).chain([energy, energy_spread]))
        };
        assert_eq!(found.count, expected.count);
        for (found, expected) in figures(&found).into_iter().zip(figures(&expected)) {
            assert!((found - expected).abs() <= 1e-5 * expected.abs(), "{count}: {found} against {expected}");
        }
    }
}
