//! The shaders' variants, and the host's tables. The physics of whole runs is in `tests/heat/`.

use std::path::Path;

use super::gpu::fusion::{Marcher, SHUFFLED, SMALL, STEPS, TUNED};
use super::gpu::layout::Layout;
use super::gpu::program::Program;
use super::gpu::tables::Tables;
use super::gpu::tiles::RECORDS;
use super::law::Law;
use super::network::operator_shader;
use crate::numerics::cg::direct_shader;
use crate::scene::Document;

#[test]
fn shaders_translate() {
    let document =
        Document::parse(include_str!("../../../scenes/heat/laser_spot.json"), Path::new("scene.json"), &[]).unwrap();
    let model = super::scene::read(&document.root()).unwrap();
    let constants = Tables::new(&model, &Layout::whole(&model), 0, 4096.0).constants;
    for is_wide in [true, false] {
        let program = Program::new(constants.clone().real::<f32>(), is_wide);
        let others = [program.euler(), program.commit(), program.survey(true)];
        (1..=3).map(|stage| program.rkl2(stage)).chain(others).for_each(|shader| shader.assert_translates(true));
        let tuned =
            [Marcher::Linear(TUNED[usize::from(is_wide)]), Marcher::Linear(SHUFFLED), Marcher::Tabled(TUNED[2])];
        tuned.into_iter().for_each(|marcher| program.fused(marcher, STEPS[1]).0.assert_translates(false));
        for marcher in [Marcher::Linear(SMALL), Marcher::Tabled(SMALL), Marcher::Mixed, Marcher::General] {
            let (shader, _) = program.fused(marcher, STEPS[0]);
            shader.assert_translates(true);
            shader.assert_layouts(RECORDS);
        }
    }
    direct_shader::<f32>(operator_shader(&[100, 10, 1]), false).assert_translates(true);
}

#[test]
fn a_table_follows_a_debye_solid_over_eight_decades_of_enthalpy() {
    let law = Law::tabulated(|t| 0.01 * t * t, |t| 20.0 * t.powi(3), [3.0, 300.0], [].into_iter()).unwrap();
    for t in (0..=1000).map(|i| 3.0 * 100f64.powf(f64::from(i) / 1000.0)) {
        let point = law.at(f64::from(law.ends[0]) + 5.0 * (t.powi(4) - 81.0) / law.capacity);
        let errors = [
            point.temperature / t,
            (point.potential + 0.09) / (t.powi(3) / 300.0),
            point.conductivity / (0.01 * t * t),
        ];
        assert!(errors.iter().all(|ratio| (ratio - 1.0).abs() < 1e-5), "{errors:?} at {t} K");
        assert!((law.at(law.level_of(t)).temperature / t - 1.0).abs() < 1e-12);
    }
}
