//! Multigrid for five-point systems on a grid of any size, whose second axis varies fastest.
//!
//! A row is own·x + Σ coupling·(x − neighbour) = rhs, in amounts for the whole cell, with x = 0 beyond the grid.
//! No term is negative. What two neighbours' couplings have in common is conduction, and the rest is upwind flow.
//!
//! A coarser cell is 2 × 2 cells. It sums their terms, and halves conduction for the doubled distance. Transfers are
//! piecewise constant, which needs no geometry and holds across jumps of any height. Each V-cycle then gives a direction
//! for flexible conjugate gradients; or, where there is flow, for a step of least residual.

pub(crate) mod cpu;
pub(crate) mod gpu;
#[cfg(test)]
mod tests;

/// A solve ends when the residual's summed size has fallen by this factor, or is negligible.
pub(crate) const REDUCTION: f64 = 1e-4;
const NEGLIGIBLE: f64 = 1e-28;
pub(crate) const MAX_CYCLES: u32 = 256;
/// A direction of which less than this share is new starts afresh.
const INDEPENDENCE: f64 = 1e-4;
/// The side of the levels that one workgroup holds.
const TILE: usize = 32;

/// How the levels are smoothed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Smoother {
    /// Two red-black sweeps. It needs cells that are about square.
    Points,
    /// Zebra lines along each axis in turn, for cells of any shape.
    Lines,
    /// The same, but by points on the small levels, where a GPU would only wait.
    FineLines,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Method {
    pub smoother: Smoother,
    pub is_symmetric: bool,
}

/// What a cycle does on a level.
#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Points,
    Lines,
    /// This level and all below are smoothed by points within one tile.
    Bottom,
    /// It is one line along this axis, and is solved.
    Line(usize),
}

impl Smoother {
    fn visit(self, depth: usize, counts: [usize; 2]) -> Visit {
        let is_small = counts.iter().all(|&count| count <= TILE);
        match self {
            _ if counts.contains(&1) && (depth == 0 || !is_small || self == Self::Lines) => {
                Visit::Line(usize::from(counts[0] == 1))
            }
            Self::Points if is_small => Visit::Bottom,
            Self::FineLines if is_small && depth > 0 => Visit::Bottom,
            Self::Points => Visit::Points,
            _ => Visit::Lines,
        }
    }
}

/// The cells along each axis, level by level down to a single one.
fn hierarchy(counts: [usize; 2]) -> Vec<[usize; 2]> {
    std::iter::successors(Some(counts), |&own| (own != [1, 1]).then(|| own.map(|count| count.div_ceil(2)))).collect()
}

/// Along which axis and from which line, on the way down. The way up takes them backwards.
const ZEBRA: [[usize; 2]; 4] = [[0, 0], [0, 1], [1, 0], [1, 1]];
