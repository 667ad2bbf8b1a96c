//! A strip's conjugate gradients on a GPU. Sums and halos pass through the host, so a pass has two read-backs.

use std::sync::Arc;

use super::gpu::{CURVATURE_SUMS, RESIDUAL_SUMS, VERDICTS, shader};
use super::strips::Strips;
use super::{Cg, Goal, GpuCg, GpuOperator, Preconditioner, State, Verdict};
use crate::error::Result;
use crate::gpu::{Buffer, Dispatch, Gpu, Kernel, Real, Shader, StageTimes, wgsl};
use crate::numerics::strip::Strip;

/// What comes before the border in `outgoing` of `cg_border.wgsl`.
const SUMS: usize = 3;

/// A strip's rows. The kernels that come `before` in `interior` need no other rank's values.
pub(crate) struct StripOperator {
    pub interior: GpuOperator,
    /// They complete the product, once the rim is known.
    pub on_rim: Vec<Dispatch>,
}

pub(crate) struct GpuStripCg<T> {
    cg: GpuCg<T>,
    strip: Arc<Strip>,
    on_rim: Vec<Dispatch>,
    rim: Buffer<T>,
    outgoing: Buffer<T>,
    report: Buffer<T>,
    /// They fill `outgoing` and `report`.
    reporters: Vec<Kernel>,
}

pub(super) fn border_shader<T: Real>() -> Shader {
    shader::<T>(Shader::default(), true).constant("SUMS", SUMS).include(wgsl!("numerics/cg_border.wgsl"))
}

impl<T: Real> Strips<GpuStripCg<T>> {
    /// `operator` is given the buffers of z within the strip, and on its rim.
    pub fn on_gpu(
        gpu: &Arc<Gpu>,
        strip: &Arc<Strip>,
        operator: impl FnOnce(&Buffer<T>, &Buffer<T>) -> Result<StripOperator>,
    ) -> Result<Self> {
        let (rim, mut on_rim) = (gpu.storage("the halo", strip.rim_unknowns())?, Vec::new());
        let cg = GpuCg::new(gpu, strip.unknowns(), |z| {
            let operator = operator(z, &rim)?;
            on_rim = operator.on_rim;
            Ok(operator.interior)
        })?;
        let (outgoing, report) =
            (gpu.storage("the border", SUMS + strip.border.len())?, gpu.storage("the verdict", 2)?);
        let bindings = [
            cg.scalars.binding(),
            cg.partial_sums.binding(),
            cg.vectors[2].read_only(),
            gpu.table("the border's rows", &strip.border)?.binding(),
            outgoing.binding(),
            report.binding(),
        ];
        let reporters = gpu.kernels(&border_shader::<T>(), &["gather_border", "report_curvature"], &bindings)?;
        Ok(Self {
            strip: strip.clone(),
            cg: GpuStripCg { cg, strip: strip.clone(), on_rim, rim, outgoing, report, reporters },
        })
    }
}

impl<T: Real> GpuStripCg<T> {
    fn pass(&mut self) -> Result<Verdict> {
        let (cg, ranks) = (&mut self.cg, self.strip.ranks);
        let [descend, interior @ .., direct] = &cg.pass[..] else { return Ok(Verdict::BadPreconditioner) };
        let [gather_border, report_curvature] = [0, 1].map(|index| (&self.reporters[index], cg.groups));
        fn borrowed((kernel, groups): &Dispatch) -> (&Kernel, u32) {
            (kernel, *groups)
        }

        cg.stream.dispatch_all("cg", [borrowed(descend), gather_border]);
        let mut sums = T::widen(&cg.stream.read(&self.outgoing)?);
        let border = sums.split_off(SUMS);
        // The GPU multiplies the interior while the messages travel.
        cg.stream.dispatch_all("cg", interior.iter().map(borrowed));
        cg.stream.submit();
        let rim = self.strip.exchange(border, &mut || ranks.sum(&mut sums));
        cg.gpu.write(&self.rim, &T::narrow(&rim));
        cg.set_partial_sums(RESIDUAL_SUMS, &[[sums[0], sums[1], sums[2]]]);

        cg.stream.dispatch_all("cg", self.on_rim.iter().chain([direct]).map(borrowed).chain([report_curvature]));
        let mut report = T::widen(&cg.stream.read(&self.report)?);
        let verdict = report[1];
        ranks.sum(&mut report);
        if report[1] != verdict * ranks.size() as f64 {
            return Err(cg.gpu.error("the ranks' GPUs judge the same sums differently; use GPUs of one kind"));
        }
        cg.set_partial_sums(CURVATURE_SUMS, &[[report[0], 0.0, 0.0]]);
        Ok(VERDICTS[verdict as usize])
    }
}

impl<T: Real> Cg for GpuStripCg<T> {
    fn precondition(&mut self, preconditioner: Preconditioner) -> Result<()> {
        self.cg.precondition(preconditioner)
    }

    fn start(&mut self, rhs: &[f64], goal: Goal) {
        self.cg.start(rhs, goal);
    }

    fn iterate(&mut self, passes: usize, norms: &mut Vec<f64>) -> Result<Verdict> {
        for _ in 0..passes {
            if self.pass()? != Verdict::Running {
                break;
            }
        }
        self.cg.iterate(0, norms)
    }

    fn solution(&mut self) -> Result<Vec<f64>> {
        self.cg.solution()
    }

    fn state(&mut self) -> Result<State> {
        self.cg.state()
    }

    fn set_state(&mut self, state: State, goal: Goal, norms: &[f64]) {
        self.cg.set_state(state, goal, norms);
    }

    fn kernel_times(&self) -> StageTimes {
        self.cg.kernel_times()
    }
}
