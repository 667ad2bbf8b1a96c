//! Cloud-in-cell deposit of ions in no order.

use std::sync::Arc;
use std::time::Instant;

use super::{read_run, repeats, seconds_each};
use crate::error::Result;
use crate::gpu::{Device, Gpu, Stream};
use crate::scene::Field;
use crate::solvers::beam::cpu::self_field::deposit;
use crate::solvers::beam::gpu::chunks::Chunks;
use crate::solvers::beam::gpu::self_field::SelfField;
use crate::solvers::beam::gpu::survey::Survey;
use crate::solvers::beam::particle::{Particle, live};
use crate::solvers::beam::space_charge::SpaceCharge;
use crate::solvers::beam::space_charge::grid::Grid;
use crate::solvers::{Timed, Trial, Work};

/// Of all the charge: what f32 and the rounding of single units may put on other nodes.
const TOLERANCE: f64 = 1e-3;

/// The seconds of a deposit, its charges, and the ions beyond the grid; no charges if repeats of it differ.
pub(in crate::solvers::beam) fn on_gpu(
    gpu: &Arc<Gpu>,
    settings: &SpaceCharge,
    ions: &[Particle],
) -> Result<(f64, Vec<u32>, u32)> {
    let (particles, mut stream) = (Chunks::new(gpu, "the particles", ions.len(), [1; 2])?, Stream::new(gpu)?);
    particles.write(gpu, ions);
    let (self_field, repeats) =
        (SelfField::new(gpu, Some(*settings), &particles, &Survey::new(gpu, &particles)?)?, repeats(gpu));
    let (Some(poisson), Some([fit, deposit, ..])) = (&self_field.poisson, self_field.solve(0)) else {
        return Ok(Default::default());
    };
    seconds_each(&mut stream, &[&fit.1[..], &deposit.1].concat(), 1, &self_field.ledger)?;
    let (mut once, outside) = (stream.read(&poisson.charges)?, stream.read(&self_field.ledger)?[0].outside);
    // The GPU has been idle while the host prepared, so the first round is a warm-up.
    seconds_each(&mut stream, &deposit.1, repeats, &self_field.ledger)?;
    let seconds = seconds_each(&mut stream, &deposit.1, repeats, &self_field.ledger)?;
    if !once.iter().map(|units| units.wrapping_mul(2 * repeats + 1)).eq(stream.read(&poisson.charges)?) {
        once.clear();
    }
    Ok((seconds, once, outside))
}

pub(in crate::solvers::beam) fn prepare(root: &Field, device: &Device) -> Result<Trial> {
    let ((model, run), device) = (read_run(root)?, device.clone());
    let settings = run.space_charge.ok_or_else(|| root.error("the benchmark needs space charge"))?;
    let particles = run.bunch.particles(&model.species, &run.clock);
    let ions = live(&particles);
    let (grid, count) = (Grid::fit(&settings, &ions, false), ions.len());
    let on_host = move || {
        let start = Instant::now();
        let (charges, outside) = deposit(&settings, &grid, &ions);
        (start.elapsed().as_secs_f64(), charges, outside)
    };
    let expected = on_host().1;
    Ok(Box::new(move || {
        let (seconds, charges, outside) =
            device.gpu().map_or_else(|| Ok(on_host()), |gpu| on_gpu(gpu, &settings, &particles))?;
        let (found, given) = (
            charges.iter().map(|&units| u64::from(units)).sum::<u64>(),
            (count as u64 - u64::from(outside)) * u64::from(settings.units),
        );
        let moved = charges.iter().zip(&expected).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / given as f64;
        let detail = format!("{found} of {given} units are on the grid, and {moved:.1e} of them elsewhere than in f64");
        let work = Work { dispatches: 1.0 / count as f64, ..Work::new(count as f64, 32.0, 100.0) };
        Ok(Timed::new(seconds / count as f64, work, "charge", found == given && moved <= TOLERANCE, detail))
    }))
}
