//! The multigrid as lists of dispatches. Its user's kernels fill the finest level, and take the solution.

use super::{INDEPENDENCE, Method, NEGLIGIBLE, REDUCTION, TILE, Visit, ZEBRA, hierarchy};
use crate::error::Result;
use crate::gpu::{Binding, Buffer, Dispatch, Gpu, Shader, record, wgsl};
use crate::numerics::tridiagonal::{Lines, WORKGROUP_SIZE};

const HALO: usize = 4;
/// Of a kernel that sums over the finest level.
const MAX_GROUPS: usize = 512;
const PLANES: usize = 8;
pub(super) const SOLUTION: u32 = 2;
const CORRECTION: u32 = 4;

record! {
    struct Convergence {
        first_norm: f32,
        last_square: f32,
        next_square: f32,
        cycles: u32,
        is_done: u32,
        is_solved: u32,
    }

    struct Level {
        counts: [u32; 2],
        first: u32,
        plane: u32,
    }

    struct Sweep {
        axis: u32,
        colour: u32,
        is_first: u32,
        plane: u32,
    }
}

/// The memory that any number of solves share, one after another.
pub(crate) struct Multigrid {
    counts: Vec<[usize; 2]>,
    levels: Vec<Level>,
    pub couplings: Buffer<[f32; 4]>,
    pub vectors: Buffer<f32>,
    pub convergence: Buffer<Convergence>,
    partials: Buffer<[f32; 4]>,
    eliminated: Buffer<[f32; 4]>,
}

/// One way to solve.
pub(crate) struct Solve {
    start: Vec<Dispatch>,
    cycle: Vec<Dispatch>,
}

impl Solve {
    /// With room for so many `cycles`. Those after convergence do nothing.
    pub fn dispatches(&self, cycles: u32) -> impl Iterator<Item = &Dispatch> {
        self.start.iter().chain((0..cycles).flat_map(|_| &self.cycle))
    }
}

/// The length of a plane of `vectors`.
pub(crate) fn plane(counts: [usize; 2]) -> usize {
    hierarchy(counts).iter().map(|own| own[0] * own[1]).sum()
}

fn zebra_lines(counts: [usize; 2], [axis, colour]: [usize; 2]) -> Lines {
    Lines::new(counts[axis], (counts[1 - axis] - colour).div_ceil(2), axis == 1 || counts[1] == 1)
}

fn scratch(counts: [usize; 2]) -> usize {
    hierarchy(counts)
        .into_iter()
        .flat_map(|own| [0, 1].map(|axis| zebra_lines(own, [axis, 0]).scratch()))
        .max()
        .unwrap_or(0)
}

pub(crate) fn memory(counts: [usize; 2]) -> usize {
    (16 + 4 * PLANES) * plane(counts) + 16 * scratch(counts)
}

/// In bytes.
pub(crate) fn largest_buffer(counts: [usize; 2]) -> usize {
    4 * PLANES * plane(counts)
}

/// The shaders for the levels, for lines, and for the acceleration.
pub(super) fn shaders() -> [Shader; 3] {
    let common = Shader::default().constant("WORKGROUP_SIZE", WORKGROUP_SIZE).include(wgsl!(
        "common/dispatch.wgsl",
        "numerics/structured/system.wgsl",
        "numerics/structured/levels.wgsl"
    ));
    let levels = wgsl!(
        "numerics/structured/coarsen.wgsl",
        "numerics/structured/tiles.wgsl",
        "numerics/structured/transfer.wgsl"
    );
    [
        common.clone().constant("TILE", TILE).constant("HALO", HALO).include(levels),
        common.clone().include(wgsl!("numerics/tridiagonal.wgsl", "numerics/structured/zebra.wgsl")),
        common
            .real::<f32>()
            .constant("MAX_GROUPS", MAX_GROUPS)
            .constant("REDUCTION", REDUCTION)
            .constant("NEGLIGIBLE", NEGLIGIBLE)
            .constant("INDEPENDENCE", INDEPENDENCE)
            .include(wgsl!("common/finite.wgsl", "common/reduce.wgsl", "numerics/structured/accelerate.wgsl")),
    ]
}

impl Multigrid {
    pub fn new(gpu: &Gpu, finest: [usize; 2]) -> Result<Self> {
        let (counts, plane, mut first) = (hierarchy(finest), plane(finest), 0);
        let level = |own: &[usize; 2]| {
            let level = Level { counts: own.map(|count| count as u32), first, plane: plane as u32 };
            first += (own[0] * own[1]) as u32;
            level
        };
        let convergence = gpu.storage("the multigrid's scalars", 1)?;
        // As it stays where the grid is one line.
        gpu.write(&convergence, &[Convergence { is_solved: 1, ..Convergence::default() }]);
        Ok(Self {
            levels: counts.iter().map(level).collect(),
            counts,
            couplings: gpu.storage("the multigrid's matrices", plane)?,
            vectors: gpu.storage("the multigrid's vectors", PLANES * plane)?,
            convergence,
            partials: gpu.storage("the multigrid's sums", 2 * MAX_GROUPS)?,
            eliminated: gpu.storage("the lines' factors", scratch(finest))?,
        })
    }

    fn bindings(&self, gpu: &Gpu, depth: usize) -> Result<Vec<Binding>> {
        let levels = gpu.table("the multigrid's levels", &self.levels[depth..])?;
        Ok(vec![levels.binding(), self.couplings.binding(), self.vectors.binding(), self.convergence.binding()])
    }

    /// For a thread a cell.
    fn groups(&self, depth: usize) -> u32 {
        (self.counts[depth][0] * self.counts[depth][1]).div_ceil(WORKGROUP_SIZE) as u32
    }

    fn sweep(&self, gpu: &Gpu, depth: usize, which: [usize; 2], is_first: bool, plane: u32) -> Result<Dispatch> {
        let (lines, [axis, colour]) = (zebra_lines(self.counts[depth], which), which.map(|own| own as u32));
        let sweep = gpu.table("a sweep", &[Sweep { axis, colour, is_first: is_first.into(), plane }])?;
        let own = vec![gpu.table("the lines", &[lines])?.binding(), self.eliminated.binding(), sweep.binding()];
        Ok((gpu.kernel(&shaders()[1], "sweep_lines", &[self.bindings(gpu, depth)?, own].concat())?, lines.groups()))
    }

    /// Adds a level and those below it.
    fn add_level(&self, gpu: &Gpu, depth: usize, method: Method, solve: &mut Solve) -> Result<()> {
        let (bindings, counts) = (self.bindings(gpu, depth)?, self.counts[depth]);
        let dispatch = |entry: &'static str, groups: u32| Ok((gpu.kernel(&shaders()[0], entry, &bindings)?, groups));
        let sweep = |which: [usize; 2], is_first: bool| self.sweep(gpu, depth, which, is_first, CORRECTION);
        let (down, up): (Vec<Result<Dispatch>>, Vec<_>) = match method.smoother.visit(depth, counts) {
            Visit::Line(axis) => return sweep([axis, 0], true).map(|own| solve.cycle.push(own)),
            Visit::Bottom => {
                solve.start.push(dispatch("coarsen_bottom", 1)?);
                return dispatch("cycle_bottom", 1).map(|own| solve.cycle.push(own));
            }
            Visit::Points => {
                let tiles = counts.iter().map(|count| count.div_ceil(TILE - 2 * HALO) as u32).product();
                (vec![dispatch("descend", tiles)], vec![dispatch("ascend", tiles)])
            }
            Visit::Lines => {
                let (down, up) =
                    (ZEBRA.map(|which| sweep(which, which == ZEBRA[0])), ZEBRA.map(|which| sweep(which, false)));
                (
                    down.into_iter().chain([dispatch("gather_residual", self.groups(depth + 1))]).collect(),
                    up.into_iter().chain([dispatch("prolong", self.groups(depth))]).rev().collect(),
                )
            }
        };
        solve.start.push(dispatch("coarsen", self.groups(depth + 1))?);
        solve.cycle.extend(down.into_iter().collect::<Result<Vec<_>>>()?);
        self.add_level(gpu, depth + 1, method, solve)?;
        solve.cycle.extend(up.into_iter().collect::<Result<Vec<_>>>()?);
        Ok(())
    }

    pub fn solve(&self, gpu: &Gpu, method: Method) -> Result<Solve> {
        if let Visit::Line(axis) = method.smoother.visit(0, self.counts[0]) {
            return Ok(Solve { start: vec![self.sweep(gpu, 0, [axis, 0], true, SOLUTION)?], cycle: Vec::new() });
        }
        let (bindings, groups) =
            ([self.bindings(gpu, 0)?, vec![self.partials.binding()]].concat(), self.groups(0).min(MAX_GROUPS as u32));
        let dispatch = |entry: &'static str, groups: u32| {
            gpu.kernel(&shaders()[2], entry, &bindings).map(|kernel| (kernel, groups))
        };
        let mut solve =
            Solve { start: vec![dispatch("begin", groups)?, dispatch("assess_start", 1)?], cycle: Vec::new() };
        self.add_level(gpu, 0, method, &mut solve)?;
        let multiply = if method.is_symmetric { "multiply_symmetric" } else { "multiply_general" };
        solve.cycle.extend([dispatch(multiply, groups)?, dispatch("advance", groups)?, dispatch("assess", 1)?]);
        Ok(solve)
    }
}
