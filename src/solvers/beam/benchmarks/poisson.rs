//! A Poisson solve in open space, with the Green function at hand.

use std::f64::consts::{PI, SQRT_2};
use std::time::Instant;

use glam::{DVec3, IVec2};

use super::{repeats, seconds_each};
use crate::error::Result;
use crate::gpu::{Device, Real, Stream};
use crate::scene::Field;
use crate::solvers::beam::cpu::poisson::{Open, grounded};
use crate::solvers::beam::gpu::poisson::Poisson;
use crate::solvers::beam::gpu::records::Grid;
use crate::solvers::beam::space_charge::SpaceCharge;
use crate::solvers::beam::space_charge::green::RUNGS;
use crate::solvers::{Timed, Trial, Work};

/// The units of charge at the middle node.
const PEAK: f64 = 1e9;
/// Of the peak potential.
const TOLERANCE: f64 = 1e-4;

/// One solve on its own, with the cell's z as the unit of length.
#[derive(Clone, Copy)]
pub(in crate::solvers::beam) struct Problem {
    pub nodes: [usize; 3],
    pub grounded: bool,
    pub periodic: bool,
    /// log2 of the cell's x and y, in rungs; whole ones in open space.
    pub rungs: [f64; 2],
}

impl Problem {
    pub fn cell(&self) -> DVec3 {
        DVec3::new(self.rungs[0], self.rungs[1], 0.0).map(|rung| (rung / RUNGS).exp2())
    }

    /// From node 0.
    pub fn places(&self) -> impl Iterator<Item = DVec3> + use<> {
        let ([nx, ny, nz], cell) = (self.nodes, self.cell());
        (0..nx * ny * nz).map(move |index| {
            cell * DVec3::from([index % nx, index / nx % ny, index / (nx * ny)].map(|node| node as f64))
        })
    }

    /// The potential, and the seconds that it takes once the Green function is made.
    pub fn solve(&self, charges: &[u32], device: &Device) -> Result<(Vec<f64>, f64)> {
        let (aspect, rungs) = (self.cell().truncate(), IVec2::from(self.rungs.map(|rung| rung as i32)));
        let Some(gpu) = device.gpu() else {
            let (charges, mut open) =
                (Vec::from_iter(charges.iter().map(|&units| f64::from(units))), Open::new(self.nodes));
            open.prepare(rungs, self.periodic);
            let start = Instant::now();
            let potential = if self.grounded {
                grounded(&charges, self.nodes, aspect, self.periodic)
            } else {
                open.solve(&charges)
            };
            return Ok((potential, start.elapsed().as_secs_f64()));
        };
        let (grid, mut stream) = (gpu.storage("the grid's place", 1)?, Stream::new(gpu)?);
        let poisson = Poisson::new(
            gpu,
            &SpaceCharge { nodes: self.nodes, grounded: self.grounded, ..SpaceCharge::default() },
            &grid,
        )?;
        let work = poisson.dispatches(gpu, self.periodic)?;
        let fitted = Grid {
            periodic: self.periodic.into(),
            aspect: aspect.as_vec2().into(),
            rungs: rungs.into(),
            ..Grid::default()
        };
        gpu.write(&grid, &[Grid { stale: 1, ..fitted }]);
        seconds_each(&mut stream, &work, 1, &grid)?;
        gpu.write(&grid, &[fitted]);
        gpu.write(&poisson.charges, charges);
        seconds_each(&mut stream, &work, repeats(gpu), &grid)?;
        let seconds = seconds_each(&mut stream, &work, repeats(gpu), &grid)?;
        Ok((f32::widen(&stream.read(&poisson.potential)?), seconds))
    }
}

/// Five passes move 27 words a node, and make 14 transforms of 3 log2(n) instructions a value.
pub(in crate::solvers::beam) fn work(nodes: f64) -> Work {
    Work { dispatches: 5.0, ..Work::new(nodes, 4.0 * 27.0 * nodes, 14.0 * nodes * nodes.log2()) }
}

pub(in crate::solvers::beam) fn prepare(root: &Field, device: &Device) -> Result<Trial> {
    root.keys(&["nodes"])?;
    let (nodes, device) = (root.require("nodes")?.count(64..=512)?.next_power_of_two() as usize, device.clone());
    let problem = Problem { nodes: [nodes; 3], grounded: false, periodic: false, rungs: [0.0; 2] };
    // Off centre, so that no symmetry hides a fault.
    let (sigma, center) = (nodes as f64 / 14.0, nodes as f64 * DVec3::new(0.45, 0.5, 0.56) + 0.1);
    let charges = Vec::from_iter(
        problem.places().map(|p| (PEAK * (-0.5 * p.distance_squared(center) / (sigma * sigma)).exp()).round() as u32),
    );
    // Each node's charge fills its cell, which adds 1/12 to the variance.
    let (total, width) = (PEAK * (2.0 * PI * sigma * sigma).powf(1.5), SQRT_2 * (sigma * sigma + 1.0 / 12.0).sqrt());
    let exact = move |r: f64| total * libm::erf(r / width) / (4.0 * PI * r);
    Ok(Box::new(move || {
        let (potential, seconds) = problem.solve(&charges, &device)?;
        let errors =
            problem.places().zip(potential).map(|(p, found)| (found - exact(p.distance(center))).abs() / exact(1e-9));
        let worst = errors.max_by(f64::total_cmp).unwrap_or(f64::NAN);
        let detail = format!("within {worst:.1e} of the peak of a Gaussian charge's closed form");
        Ok(Timed::new(seconds, work(charges.len() as f64), "potential", worst <= TOLERANCE, detail))
    }))
}
