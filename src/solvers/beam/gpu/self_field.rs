//! The stages from the ions to their own force.

use super::chunks::{Chunk, Chunks};
use super::poisson::Poisson;
use super::records::{Grid, Settings, floats};
use super::survey::{self, Survey, WORKGROUP_SIZE};
use crate::error::Result;
use crate::gpu::{Binding, Buffer, Dispatches, Gpu, Shader, wgsl};
use crate::solvers::beam::space_charge::green::{MAX_RUNG, RUNGS};
use crate::solvers::beam::space_charge::grid::{FIT_MARGIN, RUNG_SLACK, SMALLEST_CELL};
use crate::solvers::beam::space_charge::{Extent, Ledger, SpaceCharge};

/// The stages of a solve, in order.
pub(crate) type Solve = [(&'static str, Dispatches); 4];

/// Without settings it has only what the tracking kernel binds.
pub(crate) struct SelfField {
    settings: Option<SpaceCharge>,
    grid: Buffer<Grid>,
    forces: Buffer<[f32; 4]>,
    pub ledger: Buffer<Ledger>,
    pub poisson: Option<Poisson>,
    /// For a bunch on its own, and for a periodic one, where they are needed.
    solves: [Option<Solve>; 2],
}

pub(super) fn with_grid(shader: Shader, settings: Option<&SpaceCharge>) -> Shader {
    with_nodes(shader, settings).include(wgsl!("beam/grid.wgsl"))
}

pub(super) fn with_nodes(shader: Shader, settings: Option<&SpaceCharge>) -> Shader {
    let [x, y, z] = settings.map_or([8; 3], |settings| settings.nodes);
    shader
        .constant("NODES_X", x)
        .constant("NODES_Y", y)
        .constant("NODES_Z", z)
        .constant("GROUNDED", settings.is_some_and(|settings| settings.grounded))
        .constant("UNITS", settings.map_or(1, |settings| settings.units))
        .include(wgsl!("beam/nodes.wgsl"))
}

pub(crate) fn fit_shader(settings: &SpaceCharge, survey: Shader, periodic: bool) -> Shader {
    with_grid(survey, Some(settings))
        .constant("PERIODIC", periodic)
        .constant("FIXED", matches!(settings.extent, Extent::Fixed { .. }))
        .constant("FIT_MARGIN", FIT_MARGIN)
        .constant("SMALLEST_CELL", SMALLEST_CELL)
        .constant("RUNGS", RUNGS)
        .constant("MAX_RUNG", MAX_RUNG)
        .constant("RUNG_SLACK", RUNG_SLACK)
        .include(wgsl!("common/elementary.wgsl", "beam/fit.wgsl"))
}

pub(super) fn grid_shader(settings: &SpaceCharge) -> Shader {
    with_grid(Shader::default(), Some(settings))
        .constant("WORKGROUP_SIZE", WORKGROUP_SIZE)
        .include(wgsl!("common/dispatch.wgsl"))
}

pub(crate) fn deposit_shader(settings: &SpaceCharge, count: usize) -> Shader {
    grid_shader(settings)
        .constant("COUNT", count)
        .constant("GROUPS", survey::groups(count))
        .include(wgsl!("beam/particle.wgsl", "beam/deposit.wgsl"))
}

pub(crate) fn gradient_shader(settings: &SpaceCharge) -> Shader {
    grid_shader(settings).include(wgsl!("beam/gradient.wgsl"))
}

fn record(settings: &SpaceCharge) -> Settings {
    let wavelength = settings.periodic.map_or(0.0, |periodic| periodic.wavelength as f32);
    let common = Settings { wavelength, strength: settings.strength as f32, ..Default::default() };
    match settings.extent {
        Extent::Fitted { reach } => Settings { reach: reach as f32, ..common },
        Extent::Following { size } => Settings { size: floats(size), ..common },
        Extent::Fixed { center, size } => Settings { size: floats(size), center: floats(center), ..common },
    }
}

impl SelfField {
    pub fn new(gpu: &Gpu, settings: Option<SpaceCharge>, particles: &Chunks, survey: &Survey) -> Result<Self> {
        let force_nodes = settings.map_or(0, |settings| settings.force_nodes().iter().product());
        gpu.check_fit(force_nodes, "nodes of the self-field", 16.0)?;
        let (grid, ledger) = (gpu.storage("the grid's place", 1)?, gpu.storage("the ledger of charge", 1)?);
        let forces = gpu.storage("the self-field", force_nodes)?;
        let mut own = Self { settings, grid, forces, ledger, poisson: None, solves: [None, None] };
        let Some(settings) = &settings else { return Ok(own) };

        let poisson = Poisson::new(gpu, settings, &own.grid)?;
        let (grid, charges, ledger) = (own.grid.read_only(), poisson.charges.binding(), own.ledger.binding());
        let deposit = |Chunk { ions, buffer }: &Chunk| {
            let bindings = [buffer.read_only(), grid.clone(), charges.clone(), ledger.clone()];
            Ok((
                gpu.kernel(&deposit_shader(settings, ions.len()), "deposit", &bindings)?,
                survey::groups(ions.len()) as u32,
            ))
        };
        let deposit = particles.parts.iter().map(deposit).collect::<Result<Dispatches>>()?;
        let bindings = [grid, poisson.potential.read_only(), charges, own.forces.binding(), ledger.clone()];
        let gradient = (
            gpu.kernel(&gradient_shader(settings), "gradient", &bindings)?,
            force_nodes.div_ceil(WORKGROUP_SIZE) as u32,
        );
        let written = [gpu.table("the grid's settings", &[record(settings)])?.binding(), own.grid.binding(), ledger];
        for periodic in [settings.is_periodic(0), settings.is_periodic(u32::MAX - 1)] {
            let fit = gpu.kernel(
                &fit_shader(settings, survey.sequel.0.clone(), periodic),
                "fit",
                &[&survey.sequel.1[..], &written].concat(),
            )?;
            own.solves[usize::from(periodic)] = Some([
                ("fit", [survey.extent(), vec![(fit, 1)]].concat()),
                ("deposit", deposit.clone()),
                ("poisson", poisson.dispatches(gpu, periodic)?),
                ("gradient", vec![gradient.clone()]),
            ]);
        }
        Ok(Self { poisson: Some(poisson), ..own })
    }

    pub fn for_gathering(&self) -> [Binding; 2] {
        [self.grid.read_only(), self.forces.read_only()]
    }

    /// That before `step`.
    pub fn solve(&self, step: u32) -> Option<&Solve> {
        self.solves[usize::from(self.settings?.is_periodic(step))].as_ref()
    }
}
