//! RK4 through maps of E and B. Their fields are linear, so the motion has a closed form.

use std::f64::consts::TAU;
use std::time::Instant;

use glam::{DVec2, DVec3};

use super::read_run;
use crate::error::Result;
use crate::gpu::Device;
use crate::scene::Field;
use crate::solvers::beam::fields::maps::{Grid, Map};
use crate::solvers::beam::fields::{Fields, Shape, Source};
use crate::solvers::beam::kernels;
use crate::solvers::beam::particle::Particle;
use crate::solvers::{Timed, Trial, Work};

const NODES: usize = 128;
const CELL: f64 = 0.01;
/// Of the vertical oscillation in E. It is weak, so that γ stays as it is.
const TUNE: f64 = 0.1;
/// In cells.
const TOLERANCE: f64 = 0.01;

fn tabulated(electric: bool, field: impl Fn(DVec3) -> DVec3) -> Shape {
    let origin = DVec3::splat(-CELL * (NODES - 1) as f64 / 2.0);
    let node = |index: usize| {
        origin + CELL * DVec3::from([1, NODES, NODES * NODES].map(|stride| (index / stride % NODES) as f64))
    };
    let grid = Grid { electric, axisymmetric: false, origin, spacing: DVec3::splat(CELL), counts: [NODES; 3] };
    Shape::Map(Map { grid, values: (0..NODES.pow(3)).map(node).map(field).collect(), precedence: 0, confines: true })
}

pub(in crate::solvers::beam) fn prepare(root: &Field, device: &Device) -> Result<Trial> {
    let ((mut model, run), device) = (read_run(root)?, device.clone());
    let mount = model.fields.magnets().next().ok_or_else(|| root.error("the benchmark needs a magnet"))?.mount.clone();
    let (magnetic, species) = (model.fields.static_magnetic(DVec3::ZERO).unwrap_or_default(), model.species);
    let per_mass = species.charge / (run.bunch.reference.gamma() * species.mass);
    let omega = -per_mass * magnetic.z;
    let maps =
        [tabulated(true, |p| -(TUNE * omega).powi(2) / per_mass * p.z * DVec3::Z), tabulated(false, |_| magnetic)];
    model.fields = Fields::new(maps.map(|shape| Source { mount: mount.clone(), shape }).into(), Vec::new());
    let (count, steps) = (run.bunch.count(), run.clock.steps);
    let angle = omega * f64::from(steps) * run.clock.step;

    Ok(Box::new(move || {
        let mut kernels = kernels::start(&model, &run, &device)?;
        let before = kernels.state()?.particles;
        let start = Instant::now();
        kernels.run(&run.legs(0, steps))?;
        let seconds = start.elapsed().as_secs_f64() / (count as f64 * f64::from(steps));
        let miss = |(before, after): (&Particle, Particle)| {
            let (start, arm) = (before.motion.position, -before.motion.velocity().truncate().perp() / omega);
            let expected =
                (start.truncate() - arm + DVec2::from_angle(angle).rotate(arm)).extend(start.z * (TUNE * angle).cos());
            expected.distance(after.motion.position) / CELL
        };
        let worst = before.iter().zip(kernels.state()?.particles).map(miss).max_by(f64::total_cmp).unwrap_or(f64::NAN);
        let detail =
            format!("after {:.1} turns, no ion is more than {worst:.1e} cells from the closed form", angle.abs() / TAU);
        // Each of four stages interpolates six components, in 14 instructions each, and takes 40 for the rest.
        Ok(Timed::new(
            seconds,
            Work::new(count as f64, 0.0, 4.0 * (6.0 * 14.0 + 40.0)),
            "orbits",
            worst <= TOLERANCE,
            detail,
        ))
    }))
}
