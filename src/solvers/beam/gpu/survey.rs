//! Sums over the live ions.

use glam::DVec3;

use super::records::{Particle, doubles};
use crate::error::Result;
use crate::gpu::{Binding, Buffer, Gpu, Kernel, Shader, Stream, wgsl};
use crate::solvers::beam::moments::{Moments, SAMPLE, TERMS};
use crate::solvers::beam::particle::Motion;

pub(super) const WORKGROUP_SIZE: usize = 256;
/// The rows of partial sums before those of the moments.
const FIRST_TERM: usize = 6;
/// Counts come in two digits, since f32 counts only to 2²⁴.
const DIGIT: u32 = 4096;

pub(crate) struct Survey {
    pub(super) count: usize,
    pub(super) particles: Buffer<Particle>,
    partials: Buffer<[f32; 4]>,
    /// `survey`, `extent` and `moments`.
    kernels: Vec<Kernel>,
}

/// Enough to fill a GPU, and few enough for each to add up the others' sums.
pub(super) fn groups(count: usize) -> usize {
    count.div_ceil(4 * WORKGROUP_SIZE).clamp(1, 1024)
}

pub(crate) fn shader(count: usize) -> Shader {
    Shader::default()
        .real::<f32>()
        .constant("WORKGROUP_SIZE", WORKGROUP_SIZE)
        .constant("COUNT", count)
        .constant("GROUPS", groups(count))
        .constant("FIRST_TERM", FIRST_TERM)
        .constant("TERMS", TERMS)
        .constant("DIGIT", DIGIT)
        .constant("SAMPLE_STRIDE", count.div_ceil(SAMPLE))
        .include(wgsl!("common/dispatch.wgsl", "common/reduce.wgsl", "beam/particle.wgsl", "beam/survey.wgsl"))
}

impl Survey {
    pub fn new(gpu: &Gpu, particles: &Buffer<Particle>, count: usize) -> Result<Self> {
        let partials = gpu.storage("the bunch's moments", (FIRST_TERM + TERMS) * groups(count) + 2 + SAMPLE)?;
        let mut survey = Self { count, particles: particles.clone(), partials, kernels: Vec::new() };
        survey.kernels = gpu.kernels(&shader(count), &["survey", "extent", "moments"], &survey.bindings())?;
        Ok(survey)
    }

    pub(super) fn bindings(&self) -> [Binding; 2] {
        [self.particles.read_only(), self.partials.binding()]
    }

    /// What must precede the fit of a grid.
    pub(super) fn extent(&self) -> Vec<(Kernel, u32)> {
        self.kernels[..2].iter().map(|kernel| (kernel.clone(), groups(self.count) as u32)).collect()
    }

    pub(super) fn moments(&self, stream: &mut Stream) -> Result<Moments> {
        let groups = groups(self.count);
        stream.dispatch_all("moments", [0, 2].map(|kernel| (&self.kernels[kernel], groups as u32)));
        let partials = stream.read(&self.partials)?;
        let (terms, about) = partials[FIRST_TERM * groups..].split_at(TERMS * groups);
        let sample = about[2..].iter().filter(|ion| ion[3] > 0.0).map(|ion| doubles(ion));
        let moments = Moments {
            core: DVec3::NAN,
            count: f64::from(about[0][3]) + f64::from(DIGIT) * f64::from(about[1][3]),
            about: Motion { position: doubles(&about[0]), momentum: doubles(&about[1]) },
            sums: std::array::from_fn(|term| {
                terms[term * groups..][..groups].iter().map(|sum| doubles(sum)).sum::<DVec3>()
            }),
        };
        Ok(moments.with_core(sample))
    }
}
