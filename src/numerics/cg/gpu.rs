//! Conjugate gradients in WGSL: two dispatches a pass under Jacobi, with all scalars on the GPU.

use std::sync::Arc;

use super::{Cg, DIVERGENCE, Goal, HISTORY, Preconditioner, State, Verdict};
use crate::error::Result;
use crate::gpu::{Binding, Buffer, Dispatch, Gpu, Real, Shader, StageTimes, Stream, wgsl};
use crate::numerics::multigrid;

const WORKGROUP_SIZE: usize = 256;
/// Enough to fill any GPU; each workgroup adds up this many partial sums.
const MAX_GROUPS: usize = 1024;
/// So many dispatches are recorded while the GPU runs those before.
const DISPATCHES_PER_SUBMISSION: usize = 128;
pub(super) const VERDICTS: [Verdict; 5] =
    [Verdict::Running, Verdict::Converged, Verdict::NoCurvature, Verdict::BadPreconditioner, Verdict::Diverged];

// Places among the `Scalars` of `cg_scalars.wgsl`.
pub(super) const DIRECTED: usize = 2;
pub(super) const NORMS: usize = 14;
// Places among the partial sums.
pub(super) const RESIDUAL_SUMS: usize = 0;
pub(super) const CURVATURE_SUMS: usize = MAX_GROUPS;

/// A matrix, stored or not, as WGSL that gives `apply(i)`: row i of its product with `z`.
pub(crate) struct GpuOperator {
    pub shader: Shader,
    /// From binding 5 on.
    pub bindings: Vec<Binding>,
    /// The most loop turns of one `apply`.
    pub turns: usize,
    /// They prepare for `apply`, once `z` is known.
    pub before: Vec<Dispatch>,
}

pub(crate) struct GpuCg<T> {
    pub(super) gpu: Arc<Gpu>,
    pub(super) stream: Stream,
    operator: GpuOperator,
    pub(super) groups: u32,
    pub(super) scalars: Buffer<T>,
    pub(super) partial_sums: Buffer<[T; 4]>,
    /// x, r, z, p and q = A p.
    pub(super) vectors: [Buffer<T>; 5],
    pub(super) pass: Vec<Dispatch>,
}

pub(super) fn shader<T: Real>(operator: Shader, jacobi: bool) -> Shader {
    operator
        .real::<T>()
        .constant("WORKGROUP_SIZE", WORKGROUP_SIZE)
        .constant("RESIDUAL_SUMS", RESIDUAL_SUMS)
        .constant("CURVATURE_SUMS", CURVATURE_SUMS)
        .constant("HISTORY", HISTORY)
        .constant("DIVERGENCE", DIVERGENCE)
        .constant("JACOBI", jacobi)
        .constant("RUNNING", Verdict::Running as u32)
        .constant("CONVERGED", Verdict::Converged as u32)
        .constant("NO_CURVATURE", Verdict::NoCurvature as u32)
        .constant("BAD_PRECONDITIONER", Verdict::BadPreconditioner as u32)
        .constant("DIVERGED", Verdict::Diverged as u32)
        .include(wgsl!("common/dispatch.wgsl", "common/reduce.wgsl", "numerics/cg_scalars.wgsl"))
}

pub(crate) fn direct_shader<T: Real>(operator: Shader, jacobi: bool) -> Shader {
    shader::<T>(operator, jacobi).include(wgsl!("numerics/cg_direct.wgsl"))
}

impl<T: Real> GpuCg<T> {
    /// For `len` unknowns. `operator` is given the buffer `z`.
    pub fn new(gpu: &Arc<Gpu>, len: usize, operator: impl FnOnce(&Buffer<T>) -> Result<GpuOperator>) -> Result<Self> {
        let vector = || gpu.storage::<T>("a vector of unknowns", len);
        let vectors = [vector()?, vector()?, vector()?, vector()?, vector()?];
        let operator = operator(&vectors[2])?;
        // In software a barrier is dear, so threads take many rows, as far as its cap on loops allows.
        let per_thread = if gpu.is_software() { (16_000 / (operator.turns + 8)).clamp(1, 32) } else { 1 };
        Ok(Self {
            stream: Stream::new(gpu)?,
            operator,
            groups: len.div_ceil(WORKGROUP_SIZE * per_thread).min(MAX_GROUPS) as u32,
            scalars: gpu.storage("the scalars", NORMS + HISTORY)?,
            partial_sums: gpu.storage("partial sums", 2 * MAX_GROUPS)?,
            vectors,
            pass: Vec::new(),
            gpu: gpu.clone(),
        })
    }

    /// Those from `first` on, one for each workgroup. Missing ones are zero.
    pub(super) fn set_partial_sums(&self, first: usize, terms: &[[f64; 3]]) {
        let padded = terms.iter().chain(std::iter::repeat(&[0.0; 3])).take(self.groups as usize);
        let sums = Vec::from_iter(padded.map(|&[x, y, z]| [x, y, z, 0.0].map(T::nearest)));
        self.gpu.write_from(&self.partial_sums, first, &sums);
    }

    fn set_scalars(&self, goal: Goal, directed: &[f64]) {
        let mut scalars = [&[goal.reduction.powi(2), goal.energy_norm.into()], directed].concat();
        scalars.resize(NORMS, 0.0);
        self.gpu.write(&self.scalars, &T::narrow(&scalars));
    }
}

impl<T: Real> Cg for GpuCg<T> {
    fn precondition(&mut self, preconditioner: Preconditioner) -> Result<()> {
        // Frees the old one first.
        self.pass.clear();
        let (gpu, [x, r, z, p, q]) = (&self.gpu, &self.vectors);
        let (inverse_diagonal, cycle) = match preconditioner {
            Preconditioner::Jacobi(diagonal) => {
                (diagonal.iter().map(|entry| T::nearest(entry.recip())).collect(), None)
            }
            Preconditioner::Multigrid(hierarchy) => (Vec::new(), Some(multigrid::gpu_cycle(gpu, &hierarchy, r, z)?)),
        };
        let jacobi = cycle.is_none();
        let shared = [self.scalars.binding(), self.partial_sums.binding()];
        let inverse_diagonal = gpu.table::<T>("the diagonal", &inverse_diagonal)?.binding();
        let descent = gpu.kernels(
            &shader::<T>(Shader::default(), jacobi).include(wgsl!("numerics/cg_descend.wgsl")),
            if jacobi { &["descend"] } else { &["descend", "sum_residual"] },
            &[&shared[..], &[p.read_only(), q.read_only(), x.binding(), r.binding(), z.binding(), inverse_diagonal]]
                .concat(),
        )?;
        let direct = gpu.kernel(
            &direct_shader::<T>(self.operator.shader.clone(), jacobi),
            "direct",
            &[&shared[..], &[z.read_only(), p.binding(), q.binding()], &self.operator.bindings].concat(),
        )?;
        let mut descent = descent.into_iter().map(|kernel| (kernel, self.groups));
        self.pass.extend(descent.next().into_iter().chain(cycle.into_iter().flatten()).chain(descent));
        self.pass.extend(self.operator.before.iter().cloned().chain([(direct, self.groups)]));
        Ok(())
    }

    fn start(&mut self, rhs: &[f64], goal: Goal) {
        self.set_scalars(goal, &[]);
        let [x, r, _, p, q] = &self.vectors;
        self.gpu.write(r, &T::narrow(rhs));
        [x, p, q].into_iter().for_each(|vector| self.stream.clear(vector));
    }

    fn iterate(&mut self, passes: usize, norms: &mut Vec<f64>) -> Result<Verdict> {
        let per_submission = DISPATCHES_PER_SUBMISSION.div_ceil(self.pass.len());
        for first in (0..passes).step_by(per_submission) {
            if first > 0 {
                self.stream.submit();
            }
            let work = (first..passes).take(per_submission).flat_map(|_| &self.pass);
            self.stream.dispatch_all("cg", work.map(|(kernel, groups)| (kernel, *groups)));
        }
        let scalars = T::widen(&self.stream.read(&self.scalars)?);
        let (verdict, count) = (scalars[DIRECTED] as usize, scalars[DIRECTED + 1] as usize);
        norms.extend((norms.len()..count).map(|pass| scalars[NORMS + pass % HISTORY]));
        Ok(VERDICTS[verdict])
    }

    fn solution(&mut self) -> Result<Vec<f64>> {
        Ok(T::widen(&self.stream.read(&self.vectors[0])?))
    }

    fn state(&mut self) -> Result<State> {
        let mut read = |index: usize| self.stream.read(&self.vectors[index]).map(|own| T::widen(&own));
        let vectors = [read(0)?, read(1)?, read(3)?, read(4)?];
        let (scalars, sums) = (self.stream.read(&self.scalars)?, self.stream.read(&self.partial_sums)?);
        let curvatures = sums[CURVATURE_SUMS..][..self.groups as usize].iter().map(|sum| sum[0].into()).collect();
        Ok(State { vectors, first_rz: scalars[DIRECTED + 3].into(), rz: scalars[DIRECTED + 4].into(), curvatures })
    }

    fn set_state(&mut self, State { vectors, first_rz, rz, mut curvatures }: State, goal: Goal, norms: &[f64]) {
        // What a start has recorded would run after these writes.
        self.stream.submit();
        let first_norm = norms.first().copied().unwrap_or(0.0);
        self.set_scalars(goal, &[Verdict::Running as u32 as f64, norms.len() as f64, first_norm, first_rz, rz]);
        [0, 1, 3, 4]
            .into_iter()
            .zip(vectors)
            .for_each(|(index, own)| self.gpu.write(&self.vectors[index], &T::narrow(&own)));
        if curvatures.len() != self.groups as usize {
            curvatures = vec![curvatures.iter().sum()];
        }
        self.set_partial_sums(CURVATURE_SUMS, &Vec::from_iter(curvatures.iter().map(|&term| [term, 0.0, 0.0])));
    }

    fn kernel_times(&self) -> StageTimes {
        self.stream.kernel_times().clone()
    }
}
