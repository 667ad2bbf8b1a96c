//! The time of a batch of tridiagonal solves. `benches/peers/cusparse_gtsv.py` solves the like.

use std::time::Instant;

use rayon::prelude::*;

use crate::error::Result;
use crate::gpu::{Device, Real, Stream};
use crate::numerics::random::Random;
use crate::numerics::tridiagonal::{self, Lines};
use crate::numerics::vector::largest;
use crate::scene::Field;
use crate::solvers::{Timed, Trial, Work};

/// For each wait: on a GPU, and elsewhere.
const SOLVES: [usize; 2] = [2000, 5];
/// Of unknowns that are up to 1/2 in size.
const TOLERANCE: f64 = 2e-6;

pub(super) fn prepare(root: &Field, device: &Device) -> Result<Trial> {
    root.keys(&["length", "systems", "lines"])?;
    let [length, count] = [root.require("length")?.count(1..=1 << 13)?, root.require("systems")?.count(1..=1 << 13)?]
        .map(|own| own as usize);
    let is_contiguous = root.choice_or_first("lines", &[("contiguous", true), ("strided", false)])?;
    let lines = Lines::new(length, count, is_contiguous);
    let (known, rows) = lines.sample(&mut Random::new(1, 0));
    let solves = SOLVES[usize::from(!device.is_hardware())];
    let timed = move |seconds: f64, found: &[f64]| {
        let error = largest(&Vec::from_iter(found.iter().zip(&known).map(|(a, b)| a - b)));
        // A row has four numbers, and its unknown one.
        let unknowns = known.len() as f64;
        let work = Work { dispatches: 1.0, ..Work::new(unknowns, 20.0 * unknowns, 20.0 * unknowns) };
        Timed::new(seconds / solves as f64, work, "solution", error <= TOLERANCE, format!("off by {error:.1e} at most"))
    };
    let Some(gpu) = device.gpu() else {
        let line = move |line: usize| tridiagonal::solve((0..length).map(|position| rows[lines.place(line, position)]));
        return Ok(Box::new(move || {
            let (start, mut solved) = (Instant::now(), Vec::new());
            (0..solves).for_each(|_| (0..count).into_par_iter().map(&line).collect_into_vec(&mut solved));
            let (seconds, mut found) = (start.elapsed().as_secs_f64(), vec![0.0; length * count]);
            (0..found.len()).for_each(|i| found[lines.place(i / length, i % length)] = solved[i / length][i % length]);
            Ok(timed(seconds, &found))
        }));
    };
    let rows = gpu.table("the systems", &Vec::from_iter(rows.iter().map(|row| row.map(|own| own as f32))))?;
    let (solution, flag) = (gpu.storage("the solutions", length * count)?, gpu.storage::<u32>("a flag", 1)?);
    let (kernel, mut stream) = (lines.stored(gpu, &rows, &solution)?, Stream::new(gpu)?);
    Ok(Box::new(move || {
        stream.clear(&solution);
        let start = Instant::now();
        for first in (0..solves).step_by(100) {
            stream.dispatch_all("solve", std::iter::repeat_n((&kernel, lines.groups()), (solves - first).min(100)));
            stream.submit();
        }
        stream.read(&flag)?;
        Ok(timed(start.elapsed().as_secs_f64(), &f32::widen(&stream.read(&solution)?)))
    }))
}
