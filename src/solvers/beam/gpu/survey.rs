//! Sums over the live ions.

use std::ops::Range;

use glam::DVec3;

use super::chunks::Chunks;
use super::records::doubles;
use crate::error::Result;
use crate::gpu::{Binding, Buffer, Dispatches, Gpu, Shader, Stream, wgsl};
use crate::solvers::beam::moments::{Moments, SAMPLE, TERMS};
use crate::solvers::beam::particle::Motion;

pub(super) const WORKGROUP_SIZE: usize = 256;
/// The rows of partial sums before those of the moments.
const FIRST_TERM: usize = 6;
/// Counts come in two digits, since f32 counts only to 2²⁴.
const DIGIT: u32 = 4096;

pub(crate) struct Survey {
    /// Of all chunks together.
    groups: usize,
    partials: Buffer<[f32; 4]>,
    /// `survey`, `extent` and `moments`, each over all chunks.
    stages: [Dispatches; 3],
    /// With the bindings of the first chunk: what a kernel that follows these starts from.
    pub(super) sequel: (Shader, [Binding; 2]),
}

/// Enough to fill a GPU, and few enough for each to add up the others' sums.
pub(super) fn groups(count: usize) -> usize {
    count.div_ceil(4 * WORKGROUP_SIZE).clamp(1, 1024)
}

/// For these `ions` out of `count`, and these of `all_groups`.
pub(crate) fn shader(ions: &Range<usize>, count: usize, own_groups: &Range<usize>, all_groups: usize) -> Shader {
    Shader::default()
        .real::<f32>()
        .constant("WORKGROUP_SIZE", WORKGROUP_SIZE)
        .constant("FIRST_ION", ions.start)
        .constant("COUNT", ions.len())
        .constant("FIRST_GROUP", own_groups.start)
        .constant("OWN_GROUPS", own_groups.len())
        .constant("GROUPS", all_groups)
        .constant("FIRST_TERM", FIRST_TERM)
        .constant("TERMS", TERMS)
        .constant("DIGIT", DIGIT)
        .constant("SAMPLE_STRIDE", count.div_ceil(SAMPLE))
        .include(wgsl!("common/dispatch.wgsl", "common/reduce.wgsl", "beam/particle.wgsl", "beam/survey.wgsl"))
}

impl Survey {
    pub fn new(gpu: &Gpu, particles: &Chunks) -> Result<Self> {
        let (count, chunks) = (particles.count(), particles.parts.len());
        let each = groups(count).div_ceil(chunks);
        let partials = gpu.storage("the bunch's moments", (FIRST_TERM + TERMS) * each * chunks + 2 + SAMPLE)?;
        let program = |number: usize| {
            let (chunk, own) = (&particles.parts[number], number * each..(number + 1) * each);
            (shader(&chunk.ions, count, &own, each * chunks), [chunk.buffer.read_only(), partials.binding()])
        };
        let mut stages = [Vec::new(), Vec::new(), Vec::new()];
        for (shader, bindings) in (0..chunks).map(program) {
            let kernels = gpu.kernels(&shader, &["survey", "extent", "moments"], &bindings)?;
            stages.iter_mut().zip(kernels).for_each(|(stage, kernel)| stage.push((kernel, each as u32)));
        }
        Ok(Self { groups: each * chunks, sequel: program(0), partials, stages })
    }

    /// What must precede the fit of a grid.
    pub(super) fn extent(&self) -> Dispatches {
        self.stages[..2].concat()
    }

    pub(super) fn moments(&self, stream: &mut Stream) -> Result<Moments> {
        let (groups, work) = (self.groups, self.stages[0].iter().chain(&self.stages[2]));
        stream.dispatch_all("moments", work.map(|(kernel, groups)| (kernel, *groups)));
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
