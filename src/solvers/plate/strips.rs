//! Conjugate gradients divided among ranks, each with a strip across the plate. All else is done on every rank: under
//! Jacobi it is a thousandth of the work.

use std::sync::Arc;

use super::element::{PackedStiffness, Pair};
use super::gpu::operator::Elements;
use super::kernels::{Kernels, Sections};
use super::material::{Mode, Step};
use super::mesh::bounds;
use super::model::Model;
use super::preconditioner;
use crate::error::Result;
use crate::gpu::{Buffer, Device, Gpu, StageTimes};
use crate::numerics::cg::{Cg, CpuCg, GpuStripCg, Rows, StripOperator, Strips};
use crate::numerics::communicator::Ranks;
use crate::numerics::strip::Strip;

enum Solver {
    Host(Box<Strips<CpuCg<Rows>>>),
    /// With the elements within the strip, and those that its border cuts: their indices and their stiffnesses.
    Gpu(Box<Strips<GpuStripCg<f32>>>, Arc<Gpu>, Vec<(Vec<usize>, Buffer<PackedStiffness>)>),
}

pub(super) struct Divided<'a> {
    model: &'a Model,
    ranks: Ranks,
    whole: Box<dyn Kernels + 'a>,
    solver: Solver,
}

/// Equal numbers of nodes, along the plate's longer side.
fn strip(model: &Model, ranks: Ranks) -> Strip {
    let ([low, high], count) = (bounds(model.positions.iter().copied()), model.positions.len());
    let (axis, mut order, mut owners) = ((high - low).max_position(), Vec::from_iter(0..count), vec![0; count]);
    order.sort_by(|&a, &b| model.positions[a][axis].total_cmp(&model.positions[b][axis]));
    order.iter().enumerate().for_each(|(place, &node)| owners[node] = place * ranks.size() / count);
    Strip::new(ranks, &owners, 3, model.setup.mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]))
}

fn on_gpu(model: &Model, strip: &Arc<Strip>, gpu: &Arc<Gpu>) -> Result<Solver> {
    let mut sets = Vec::new();
    let cg = Strips::on_gpu(gpu, strip, |z, rim| {
        let elements = Elements::new(model, gpu, strip.nodes())?;
        let mut set =
            |corners: &[usize], nodes: &[u32], place: &dyn Fn(u32) -> Option<usize>, motions: &Buffer<f32>| {
                let own_corners =
                    |index: usize| model.setup.mesh.triangles[index].iter().flat_map(|&node| strip.place(node)).count();
                let indices =
                    Vec::from_iter((0..model.element_count()).filter(|&index| corners.contains(&own_corners(index))));
                let stiffnesses = gpu.storage("the stiffness", indices.len())?;
                let table = elements.table(indices.iter().copied(), |node| place(node).unwrap_or(0) as u32)?;
                let dispatches = vec![elements.forces(&table, &stiffnesses, nodes, motions)?];
                sets.push((indices, stiffnesses));
                Ok(dispatches)
            };
        let interior = set(&[3], strip.nodes(), &|node| strip.place(node), z)?;
        let on_rim = set(&[1, 2], &strip.rim, &|node| strip.place_in_rim(node), rim)?;
        Ok(StripOperator { interior: elements.operator(interior)?, on_rim })
    })?;
    Ok(Solver::Gpu(Box::new(cg), gpu.clone(), sets))
}

impl<'a> Divided<'a> {
    pub fn new(model: &'a Model, whole: Box<dyn Kernels + 'a>, device: &Device, ranks: Ranks) -> Result<Self> {
        let strip = Arc::new(strip(model, ranks));
        let solver = match device.gpu() {
            Some(gpu) => on_gpu(model, &strip, gpu)?,
            None => {
                let none_yet = vec![PackedStiffness::default(); model.element_count()];
                Solver::Host(Box::new(Strips::on_host(&strip, &preconditioner::assemble(model, &none_yet, false))))
            }
        };
        Ok(Self { model, ranks, whole, solver })
    }
}

impl Kernels for Divided<'_> {
    fn respond(&mut self, increment: &[f64], step: &Step, mode: Mode) -> Result<Vec<Pair>> {
        // Unlike GPUs round differently, and the ranks must take the same decisions.
        let mut forces = Vec::from_iter(
            self.whole.respond(increment, step, mode)?.iter().map(|pair| pair.map(|half| half.to_array())),
        );
        self.ranks.broadcast(0, bytemuck::cast_slice_mut(&mut forces));
        if mode != Mode::Commit {
            let all = self.whole.stiffnesses()?;
            match &mut self.solver {
                Solver::Host(cg) => cg.replace(&preconditioner::assemble(self.model, &all, false)),
                Solver::Gpu(_, gpu, sets) => sets.iter().for_each(|(indices, stiffnesses)| {
                    gpu.write(stiffnesses, &Vec::from_iter(indices.iter().map(|&index| all[index])))
                }),
            }
        }
        Ok(forces.iter().map(|pair| pair.map(Into::into)).collect())
    }

    fn stiffnesses(&mut self) -> Result<Vec<PackedStiffness>> {
        self.whole.stiffnesses()
    }

    fn sections(&mut self) -> Result<Vec<Sections>> {
        self.whole.sections()
    }

    fn cg(&mut self) -> &mut dyn Cg {
        match &mut self.solver {
            Solver::Host(cg) => &mut **cg,
            Solver::Gpu(cg, ..) => &mut **cg,
        }
    }

    fn state(&mut self) -> Result<Vec<[f64; 4]>> {
        self.whole.state()
    }

    fn set_state(&mut self, state: &[[f64; 4]]) {
        self.whole.set_state(state);
    }

    fn times(&self) -> StageTimes {
        let mut times = self.whole.times();
        if let Solver::Gpu(cg, ..) = &self.solver {
            times.merge(&cg.kernel_times());
        }
        times
    }
}
