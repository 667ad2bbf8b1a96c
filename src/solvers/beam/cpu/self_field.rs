//! From the ions to their own force. Twins: `shaders/beam/deposit.wgsl`, `gradient.wgsl` and `gather.wgsl`.

use std::sync::atomic::{AtomicU32, Ordering};

use glam::{DVec3, IVec3};
use rayon::prelude::*;

use super::poisson::{self, Open};
use crate::gpu::StageTimes;
use crate::solvers::beam::fields::maps::trilinear;
use crate::solvers::beam::particle::Motion;
use crate::solvers::beam::space_charge::grid::Grid;
use crate::solvers::beam::space_charge::{Ledger, SpaceCharge};

pub(crate) struct SelfField {
    settings: SpaceCharge,
    open: Option<Open>,
    grid: Grid,
    forces: Vec<DVec3>,
    pub ledger: Ledger,
}

/// What stays at the lower node, and what goes to the upper one.
fn split(units: u32, share: f64) -> impl Iterator<Item = (usize, u32)> {
    let upper = (f64::from(units) * share).round() as u32;
    [(0, units - upper), (1, upper)].into_iter()
}

/// The node past the last is the first: a wall in a grounded box, or the same place in a periodic one.
fn node_index([x, y, z]: [usize; 3], [nx, ny, nz]: [usize; 3]) -> usize {
    x % nx + nx * (y % ny + ny * (z % nz))
}

/// The units of charge at each node, and the number of ions beyond the grid.
pub(crate) fn deposit(settings: &SpaceCharge, grid: &Grid, ions: &[Motion]) -> (Vec<u32>, u32) {
    let charges = Vec::from_iter((0..settings.node_count()).map(|_| AtomicU32::new(0)));
    let spread = |([x, y, z], share): ([usize; 3], DVec3)| {
        for (k, face) in split(settings.units, share.z) {
            for (j, edge) in split(face, share.y) {
                for (i, units) in split(edge, share.x) {
                    charges[node_index([x + i, y + j, z + k], settings.nodes)].fetch_add(units, Ordering::Relaxed);
                }
            }
        }
    };
    let outside = ions.par_iter().filter(|ion| grid.cell_of(ion.position).map(spread).is_none()).count();
    (charges.into_iter().map(AtomicU32::into_inner).collect(), outside as u32)
}

impl SelfField {
    pub fn new(settings: SpaceCharge) -> Self {
        let (open, grid) = ((!settings.grounded).then(|| Open::new(settings.nodes)), Grid::fit(&settings, &[], false));
        Self { settings, open, grid, forces: Vec::new(), ledger: Ledger::default() }
    }

    pub fn solve(&mut self, ions: &[Motion], step: u32, times: &mut StageTimes) {
        let periodic = self.settings.is_periodic(step);
        self.grid = times.measure("fit", || Grid::fit(&self.settings, ions, periodic));
        let (charges, outside) = times.measure("deposit", || deposit(&self.settings, &self.grid, ions));
        let (ledger, inside) = (&mut self.ledger, ions.len() as u32 - outside);
        ledger.unaccounted =
            ledger.unaccounted.wrapping_add(inside * self.settings.units).wrapping_sub(charges.iter().sum());
        (ledger.most_outside, ledger.outside) = (ledger.most_outside.max(ledger.outside), outside);

        let (charges, cell) = (Vec::from_iter(charges.into_iter().map(f64::from)), self.grid.cell);
        let potential = times.measure("poisson", || match &mut self.open {
            Some(open) => {
                ledger.spectra += u32::from(open.prepare(self.grid.rungs, periodic));
                open.solve(&charges)
            }
            None => poisson::grounded(&charges, self.settings.nodes, cell.truncate() / cell.z, periodic),
        });
        self.forces = times.measure("gradient", || self.gradient(&potential));
    }

    fn gradient(&self, potential: &[f64]) -> Vec<DVec3> {
        let nodes = IVec3::from(self.settings.nodes.map(|nodes| nodes as i32));
        // Beyond a wall lies the mirror image, with the other sign.
        let at = |node: IVec3| {
            let (mut node, mut sign) = (node.rem_euclid(2 * nodes), 1.0);
            for axis in (0..if self.grid.periodic { 2 } else { 3 }).filter(|_| self.settings.grounded) {
                if node[axis] > nodes[axis] {
                    (node[axis], sign) = (2 * nodes[axis] - node[axis], -sign);
                }
            }
            sign * potential[node_index(node.to_array().map(|index| index as usize), self.settings.nodes)]
        };
        let force = |index: i32| {
            let node = IVec3::new(index, index / (nodes.x + 1), index / (nodes.x + 1) / (nodes.y + 1)) % (nodes + 1);
            self.grid.force(IVec3::AXES.map(|axis| at(node + axis) - at(node - axis)).into())
        };
        (0..(nodes + 1).element_product()).into_par_iter().map(force).collect()
    }

    /// du/dt
    pub fn force(&self, position: DVec3) -> DVec3 {
        let Some(([x, y, z], share)) = self.grid.cell_of(position) else { return self.grid.far_force(position) };
        let corner =
            |i: usize| self.forces[node_index([x + i % 2, y + i / 2 % 2, z + i / 4], self.settings.force_nodes())];
        trilinear(std::array::from_fn(corner), share)
    }
}
