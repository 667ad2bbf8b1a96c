//! The device's own limits, measured: copying, arithmetic and dispatches.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Instant;

use super::waking::Waker;
use super::{REPEATS, median};
use crate::error::Result;
use crate::gpu::{Gpu, Kernel, Shader, Stream, wgsl};
use crate::output::{Check, Quantity, Summary};
use crate::solvers::Work;

const WORKGROUP_SIZE: usize = 256;
/// Of 64 FMAs each.
const TURNS: usize = 256;
/// On a GPU, and in software: the bytes of a copy, which no cache holds; and the workgroups that multiply and add.
const SIZES: [(u64, usize); 2] = [(1 << 28, 16_384), (1 << 26, 64)];
/// One wait is at least so long.
const SECONDS: f64 = 0.05;
/// The dispatches of one submission.
const BATCH: usize = 128;

pub(crate) struct Ceilings {
    /// Of a byte, of an operation and of a dispatch.
    seconds: [f64; 3],
    /// A software device needs none.
    waker: Option<RefCell<Waker>>,
}

/// The seconds of one dispatch, and how many were made in all.
fn time(gpu: &Arc<Gpu>, stream: &mut Stream, (kernel, groups): (&Kernel, u32)) -> Result<(f64, usize)> {
    let (flag, mut made) = (gpu.storage::<u32>("a flag", 1)?, 0);
    let mut seconds = |repeats: usize| {
        let start = Instant::now();
        for first in (0..repeats).step_by(BATCH) {
            stream.dispatch_all("ceiling", std::iter::repeat_n((kernel, groups), (repeats - first).min(BATCH)));
            stream.submit();
        }
        made += repeats;
        stream.read(&flag).map(|_| start.elapsed().as_secs_f64())
    };
    // The first may compile.
    seconds(1)?;
    let mut repeats = 1;
    while seconds(repeats)? < SECONDS {
        repeats *= 4;
    }
    let runs = (0..REPEATS).map(|_| seconds(repeats)).collect::<Result<_>>()?;
    Ok((median(runs, |&own| own) / repeats as f64, made))
}

impl Ceilings {
    /// Adds them to `report`. One whose kernel has gone wrong is undefined.
    pub fn measure(gpu: &Arc<Gpu>, report: &mut Summary) -> Result<Self> {
        let ((bytes, groups), mut stream) = (SIZES[usize::from(gpu.is_software())], Stream::new(gpu)?);
        let shader = Shader::default().constant("WORKGROUP_SIZE", WORKGROUP_SIZE).constant("TURNS", TURNS);
        let shader = shader.include(wgsl!("common/dispatch.wgsl", "probes/ceilings.wgsl"));
        let counts = gpu.storage::<f32>("the counts", groups * WORKGROUP_SIZE)?;
        let bindings = [gpu.uniform("ones", &[1f32; 4])?.binding(), counts.binding()];
        let kernels = gpu.kernels(&shader, &["count", "multiply_and_add"], &bindings)?;
        let words = (bytes.min(gpu.max_storage()) / 4) as usize;
        let (from, to, pattern) =
            (gpu.storage("a copy", words)?, gpu.storage("a copy", words)?, Vec::from_iter(0..words as u32));
        gpu.write(&from, &pattern);
        let copy = gpu.copy((&from, 0), (&to, 0), words)?;

        let waker = (!gpu.is_software()).then(|| Waker::new(gpu, (kernels[1].clone(), groups as u32))).transpose()?;
        stream.clear(&counts);
        let (seconds, made) = time(gpu, &mut stream, (&kernels[0], 1))?;
        let dispatch = (seconds, stream.read(&counts)?[0] == made as f32);
        let seconds = time(gpu, &mut stream, (&kernels[1], groups as u32))?.0 / (64 * TURNS * counts.len()) as f64;
        let fma = (seconds, stream.read(&counts)?.iter().all(|&count| count == (64 * TURNS) as f32));
        let copy = (time(gpu, &mut stream, (&copy.0, copy.1))?.0 / (8 * words) as f64, stream.read(&to)? == pattern);

        let measured = [copy, fma, dispatch];
        let seconds = measured.map(|(seconds, passed)| if passed { seconds } else { f64::NAN });
        let described = [
            ("ceiling.copy", "Bytes read and written", "GB/s", 1e-9 / seconds[0]),
            ("ceiling.fma", "Multiplications with an addition, in f32", "FMA/s", 1.0 / seconds[1]),
            ("ceiling.dispatch", "One that depends on the last", "us", 1e6 * seconds[2]),
        ];
        for ((name, description, unit, value), (_, passed)) in described.into_iter().zip(measured) {
            report.results.push(Quantity::exact(name, description, unit, value));
            report.checks.push(Check {
                name: name.into(),
                passed,
                detail: "the kernel's output, against the host's".into(),
            });
        }
        Ok(Self { seconds, waker: waker.map(RefCell::new) })
    }

    pub fn wake(&self) -> Result<()> {
        self.waker.as_ref().map_or(Ok(()), |waker| waker.borrow_mut().wake())
    }

    /// The least seconds that `work` can take, and the ceiling that sets them.
    pub fn limit(&self, work: &Work) -> (f64, &'static str) {
        let needs = [(work.bytes, "copy"), (work.operations, "fma"), (work.dispatches, "dispatch")];
        let limits = needs.into_iter().zip(self.seconds).map(|((count, name), seconds)| (count * seconds, name));
        limits.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
    }
}
