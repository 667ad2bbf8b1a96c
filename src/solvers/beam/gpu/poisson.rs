//! The passes of a Poisson solve, from `charges` to `potential`.

use super::records::Grid;
use super::self_field::{grid_shader, with_nodes};
use super::survey::WORKGROUP_SIZE;
use crate::error::Result;
use crate::gpu::{Binding, Buffer, Dispatch, Dispatches, Gpu, Real, Shader, wgsl};
use crate::numerics::fft::Fft;
use crate::solvers::beam::space_charge::SpaceCharge;
use crate::solvers::beam::space_charge::green::{Gaussians, NARROW_TERMS, TAIL, term_weight};

/// Each pass's entry point and axis, and how many times over it goes through the grid.
const OPEN: [(&str, usize, usize); 5] =
    [("forward_x", 0, 1), ("forward_y", 1, 1), ("convolve_z", 2, 2), ("back_y", 1, 1), ("back_x", 0, 1)];
const GROUNDED: [(&str, usize, usize); 5] = [
    ("sine_of_charges", 0, 1),
    ("sine_transform", 1, 1),
    ("divide_z", 2, 1),
    ("sine_transform", 1, 1),
    ("sine_transform", 0, 1),
];

pub(crate) struct Poisson {
    settings: SpaceCharge,
    pub charges: Buffer<u32>,
    pub potential: Buffer<f32>,
    /// What the passes bind after those two.
    further: Vec<Binding>,
    /// Makes the Green function, if the grid says that it is stale.
    spectrum: Option<Dispatch>,
}

/// Few, since they mostly have nothing to do.
fn green_groups(settings: &SpaceCharge) -> usize {
    (settings.node_count() / WORKGROUP_SIZE).min(1024)
}

pub(crate) fn green_shader(settings: &SpaceCharge) -> Shader {
    grid_shader(settings)
        .constant("GROUPS", green_groups(settings))
        .constant("WIDE_TERMS", Gaussians::wide_terms(settings.nodes))
        .constant("NARROW_TERMS", NARROW_TERMS)
        .constant("RUNGS_BELOW", Gaussians::rungs_below(settings.nodes))
        .constant("TERM_WEIGHT", term_weight())
        .constant("TAIL", TAIL)
        .include(wgsl!("beam/green.wgsl"))
}

fn transform(settings: &SpaceCharge, axis: usize, periodic: bool) -> Fft {
    let is_mirrored = settings.grounded && !(periodic && axis == 2);
    Fft { length: settings.nodes[axis] << u32::from(is_mirrored) }
}

pub(crate) fn pass_shader(settings: &SpaceCharge, axis: usize, periodic: bool) -> Shader {
    let ends: &[_] = if settings.grounded {
        &wgsl!("beam/grid.wgsl", "beam/poisson_grounded.wgsl")
    } else {
        &wgsl!("beam/poisson_open.wgsl")
    };
    with_nodes(transform(settings, axis, periodic).shader(axis == 0), Some(settings))
        .constant("AXIS", axis)
        .constant("PERIODIC", periodic && axis == 2)
        .include(wgsl!("beam/lines.wgsl"))
        .include(ends.iter().copied())
}

impl Poisson {
    pub fn new(gpu: &Gpu, settings: &SpaceCharge, grid: &Buffer<Grid>) -> Result<Self> {
        let nodes = settings.node_count();
        let (charges, potential) =
            (gpu.storage("the grid's charge", nodes)?, gpu.storage("the grid's potential", nodes)?);
        let mut own = Self { settings: *settings, charges, potential, further: vec![grid.read_only()], spectrum: None };
        if !settings.grounded {
            let (green, spectra) = (
                gpu.storage::<f32>("the Green function", nodes)?,
                gpu.storage::<[f32; 2]>("the grid's spectra", 2 * nodes)?,
            );
            let gaussians =
                gpu.table("the Green function's terms", &f32::narrow(&Gaussians::new(settings.nodes).table))?;
            let kernel = gpu.kernel(
                &green_shader(settings),
                "spectrum",
                &[grid.read_only(), gaussians.binding(), green.binding()],
            )?;
            (own.further, own.spectrum) =
                (vec![green.read_only(), spectra.binding()], Some((kernel, green_groups(settings) as u32)));
        }
        Ok(own)
    }

    pub fn dispatches(&self, gpu: &Gpu, periodic: bool) -> Result<Dispatches> {
        let settings = &self.settings;
        let pass = |(entry, axis, times): (&'static str, usize, usize)| {
            let fft = transform(settings, axis, periodic);
            let common = [
                gpu.table("the FFT's roots", &fft.roots())?.binding(),
                self.charges.read_only(),
                self.potential.binding(),
            ];
            let kernel =
                gpu.kernel(&pass_shader(settings, axis, periodic), entry, &[&common[..], &self.further].concat())?;
            Ok((kernel, fft.groups(times * settings.node_count() / settings.nodes[axis])))
        };
        self.spectrum
            .clone()
            .map(Ok)
            .into_iter()
            .chain(if settings.grounded { GROUNDED } else { OPEN }.map(pass))
            .collect()
    }
}
