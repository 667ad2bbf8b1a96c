//! Which fused kernels take a problem, and how many steps they fuse.

use std::sync::Arc;

use super::tiles::{Squares, Tile};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::solvers::heat::model::{Model, Precision};

/// The fewest steps that are fused, and the most.
pub(crate) const STEPS: [usize; 2] = [8, 16];
/// With fewer cells, large windows leave a GPU's cores idle.
const FILLING: usize = 1 << 21;
/// With fewer cells, a nonlinear problem gains nothing from fusion.
const NONLINEAR_FROM: usize = 1 << 20;
/// Of the grid in mixed tiles: beyond these, the fewest steps are fused; and in a nonlinear problem, none.
const MIXED_SHARES: [f64; 2] = [0.1, 0.25];
/// The side of the general kernel's window.
pub(crate) const GENERAL_WINDOW: usize = 40;

/// How a workgroup holds a window in its registers.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    /// Down and across.
    pub threads: [usize; 2],
    /// Of each thread. A quad is four columns.
    pub rows: usize,
    pub quads: usize,
    /// Whether a row of threads lies within a subgroup, and trades its columns there.
    pub shuffles: bool,
}

/// It fits any device.
pub(crate) const SMALL: Window = Window { threads: [16, 16], rows: 4, quads: 1, shuffles: false };
/// The fastest on an H100: for floats, for the wide state, and with a table.
pub(crate) const TUNED: [Window; 3] = [
    Window { rows: 8, quads: 2, ..SMALL },
    Window { threads: [16, 32], rows: 6, ..SMALL },
    Window { threads: [16, 32], ..SMALL },
];
/// Faster still for floats, with the fewest steps. The others gain nothing by shuffles.
pub(crate) const SHUFFLED: Window = Window { threads: [8, 32], rows: 8, quads: 1, shuffles: true };

#[derive(Clone, Copy)]
pub(crate) enum Marcher {
    /// One material of constant properties.
    Linear(Window),
    /// One material with a table.
    Tabled(Window),
    /// Anything else: in a linear problem, and in another.
    Mixed,
    General,
}

pub(super) struct Fusion {
    pub steps: usize,
    pub parts: Vec<(Marcher, Vec<Tile>)>,
}

impl Window {
    pub fn workgroup_size(&self) -> usize {
        self.threads[0] * self.threads[1]
    }

    fn cells(&self) -> [usize; 2] {
        [self.threads[0] * self.rows, self.threads[1] * 4 * self.quads]
    }

    fn fits(&self, gpu: &Gpu) -> bool {
        let edges = if self.shuffles { 16 * self.quads } else { 8 * self.quads + 2 * self.rows };
        self.workgroup_size() <= gpu.max_workgroup_size()
            && self.workgroup_size() * 4 * edges <= gpu.max_workgroup_bytes()
            && (!self.shuffles || self.threads[1] <= gpu.narrowest_subgroup())
    }

    /// Tests are to reach the shuffles on a software device, whose subgroups are narrow.
    fn shuffled(gpu: &Gpu) -> Self {
        let across = gpu.narrowest_subgroup().clamp(4, 16);
        if gpu.is_software() {
            Self { threads: [16, across], rows: 4, quads: 16 / across, ..SHUFFLED }
        } else {
            SHUFFLED
        }
    }
}

impl Fusion {
    /// `None` where single steps are faster, as they are in f64. A slab owns a `band` of rows.
    pub fn new(model: &Model, gpu: &Arc<Gpu>, band: usize) -> Result<Option<Self>> {
        let body = &model.body;
        if body.grid.lines.len() != 2 || body.fields() > 1 || model.precision == Precision::Double {
            return Ok(None);
        }
        // Tests are to reach every kernel on a software device, whose grids are small.
        let has = |cells: usize| body.grid.cells >= if gpu.is_software() { cells / 64 } else { cells };
        let usable = |window: Window| Some(window).filter(|window| has(FILLING) && window.fits(gpu));
        let linear = match (model.precision, usable(Window::shuffled(gpu))) {
            (Precision::Wide, _) => usable(TUNED[1]),
            (_, Some(shuffled)) if gpu.fills_subgroups(shuffled.workgroup_size())? => Some(shuffled),
            _ => usable(TUNED[0]),
        };
        let near = Squares::new(body);
        let (mut steps, mut squares) = (STEPS[0], near.widened(STEPS[0]));
        if !body.is_linear() && (!has(NONLINEAR_FROM) || squares.mixed_share() > MIXED_SHARES[1]) {
            return Ok(None);
        }
        // More steps waste more of a small window. That pays only where dispatches set the pace.
        let wants_more = linear.map_or(!has(FILLING / 4), |window| !window.shuffles);
        if body.is_linear() && wants_more && squares.mixed_share() < MIXED_SHARES[0] {
            (steps, squares) = (STEPS[1], near.widened(STEPS[1]));
        }
        let [linear, tabled] = [linear, usable(TUNED[2])].map(|window| window.unwrap_or(SMALL));
        let is_constant = |material: u8| body.materials[usize::from(material)].laws[0].is_constant();
        let part = |marcher: Marcher, cells: [usize; 2], kind: Option<bool>| {
            (marcher, squares.cover(cells.map(|count| count - 2 * steps), band, |own| own.map(is_constant) == kind))
        };
        let parts = vec![
            part(Marcher::Linear(linear), linear.cells(), Some(true)),
            part(Marcher::Tabled(tabled), tabled.cells(), Some(false)),
            if body.is_linear() {
                part(Marcher::Mixed, SMALL.cells(), None)
            } else {
                part(Marcher::General, [GENERAL_WINDOW; 2], None)
            },
        ];
        Ok(Some(Self { steps, parts }))
    }
}
