//! Tridiagonal systems, one on the host or many at once in `shaders/numerics/tridiagonal.wgsl`.
//!
//! A row is `[lower, upper, own, rhs]`, for own·x + lower·(x − x₋) + upper·(x − x₊) = rhs, with x = 0 beyond the ends.
//! In this form no pivot is a difference, so an `own` far below the last digit of the diagonal still counts.

use super::random::Random;
use crate::error::Result;
use crate::gpu::{Buffer, Gpu, Kernel, Shader, record, wgsl};

pub(crate) const WORKGROUP_SIZE: usize = 256;
/// The unknowns of a thread, where a workgroup has threads enough.
const PART_LENGTH: usize = 4;
/// Lines across the memory share a workgroup with so many neighbours, so that a load is used in full.
const SIDE_BY_SIDE: usize = 4;

record! {
    struct Lines {
        length: u32,
        count: u32,
        parts: u32,
        is_contiguous: u32,
    }
}

/// Thomas's algorithm.
pub(crate) fn solve(rows: impl Iterator<Item = [f64; 4]>) -> Vec<f64> {
    let (mut x, mut onward, mut leak) = (Vec::new(), Vec::new(), 1.0);
    for [lower, upper, own, rhs] in rows {
        let pivot = own + lower * leak + upper;
        leak = (own + lower * leak) / pivot;
        x.push((rhs + lower * x.last().unwrap_or(&0.0)) / pivot);
        onward.push(upper / pivot);
    }
    for i in (1..x.len()).rev() {
        x[i - 1] += onward[i - 1] * x[i];
    }
    x
}

impl Lines {
    /// `is_contiguous` says that a line's rows are neighbours in memory.
    pub fn new(length: usize, count: usize, is_contiguous: bool) -> Self {
        let most = WORKGROUP_SIZE / if is_contiguous { 1 } else { SIDE_BY_SIDE.min(count.next_power_of_two()) };
        let parts = length.div_ceil(PART_LENGTH).next_power_of_two().min(most);
        Self { length: length as u32, count: count as u32, parts: parts as u32, is_contiguous: is_contiguous.into() }
    }

    pub fn groups(self) -> u32 {
        self.count.div_ceil(WORKGROUP_SIZE as u32 / self.parts)
    }

    /// The length of `eliminated`.
    pub fn scratch(self) -> usize {
        self.groups() as usize * ((self.length - 1) / self.parts) as usize * WORKGROUP_SIZE
    }

    /// Of a row, in an array of two axes.
    pub fn place(self, line: usize, position: usize) -> usize {
        if self.is_contiguous == 1 {
            line * self.length as usize + position
        } else {
            position * self.count as usize + line
        }
    }

    /// Random unknowns of up to 1/2 in size, and random rows that they solve.
    pub fn sample(self, random: &mut Random) -> (Vec<f64>, Vec<[f64; 4]>) {
        let (length, count) = (self.length as usize, self.count as usize);
        let known = Vec::from_iter((0..length * count).map(|_| random.uniform() - 0.5));
        let mut rows = vec![[0.0; 4]; known.len()];
        for (line, i) in (0..count).flat_map(|line| (0..length).map(move |i| (line, i))) {
            let x = |i: usize| if i < length { known[self.place(line, i)] } else { 0.0 };
            let [lower, upper, own] = [0.0, 0.0, 0.1].map(|least| least + random.uniform());
            let rhs = own * x(i) + lower * (x(i) - x(i.wrapping_sub(1))) + upper * (x(i) - x(i + 1));
            rows[self.place(line, i)] = [lower, upper, own, rhs];
        }
        (known, rows)
    }

    /// A kernel that solves the `rows` of these lines, as they lie in an array of two axes.
    pub fn stored(self, gpu: &Gpu, rows: &Buffer<[f32; 4]>, solution: &Buffer<f32>) -> Result<Kernel> {
        let (lines, eliminated) =
            (gpu.table("the lines", &[self])?, gpu.storage::<[f32; 4]>("the lines' factors", self.scratch())?);
        gpu.kernel(
            &stored_shader(),
            "solve",
            &[lines.binding(), eliminated.binding(), rows.read_only(), solution.binding()],
        )
    }
}

fn stored_shader() -> Shader {
    let files = wgsl!("common/dispatch.wgsl", "numerics/tridiagonal.wgsl", "numerics/tridiagonal_stored.wgsl");
    Shader::default().constant("WORKGROUP_SIZE", WORKGROUP_SIZE).include(files)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::Stream;

    fn on_gpu(gpu: &std::sync::Arc<Gpu>, lines: Lines, rows: &[[f32; 4]]) -> Vec<f32> {
        let (solution, mut stream) = (gpu.storage("x", rows.len()).unwrap(), Stream::new(gpu).unwrap());
        stream.dispatch(&lines.stored(gpu, &gpu.table("rows", rows).unwrap(), &solution).unwrap(), lines.groups());
        stream.read(&solution).unwrap()
    }

    #[test]
    fn lines_of_any_length_along_either_axis_give_back_a_known_solution() {
        stored_shader().assert_translates(true);
        stored_shader().assert_layouts(RECORDS);
        let mut random = Random::new(1, 0);
        let sizes = [(1, 1), (1, 700), (2, 3), (5, 300), (97, 13), (1024, 5), (1025, 1), (100_003, 2)];
        for ((length, count), is_contiguous) in sizes.into_iter().flat_map(|size| [(size, true), (size, false)]) {
            let lines = Lines::new(length, count, is_contiguous);
            let (known, rows) = lines.sample(&mut random);
            let on_host = solve((0..length).map(|i| rows[lines.place(0, i)]));
            assert!((0..length).all(|i| (on_host[i] - known[lines.place(0, i)]).abs() < 1e-14));
            let rows = Vec::from_iter(rows.iter().map(|row| row.map(|value| value as f32)));
            for device in crate::testing::gpus() {
                let found = on_gpu(device.gpu().unwrap(), lines, &rows);
                let is_near = |(&found, known): (&f32, &f64)| (f64::from(found) - known).abs() < 2e-6;
                assert!(found.iter().zip(&known).all(is_near), "{count} lines of {length}");
            }
        }
    }

    #[test]
    fn a_sealed_column_keeps_what_is_put_in_though_its_diagonal_hides_its_capacity() {
        let row = |i: usize| [f32::from(i > 0), f32::from(i < 999), 1e-9, f32::from(i == 100)];
        let x = on_gpu(
            crate::testing::gpus()[1].gpu().unwrap(),
            Lines::new(1000, 1, true),
            &Vec::from_iter((0..1000).map(row)),
        );
        let kept: f64 = x.iter().map(|&x| 1e-9 * f64::from(x)).sum();
        assert!((kept - 1.0).abs() < 2e-6, "{kept}");
    }

    #[test]
    fn a_sealed_column_carries_the_right_flux_though_its_level_is_lost_in_rounding() {
        // All that enters a cell leaves from the next, through the face between them.
        let flux = |face: usize| if face.is_multiple_of(1000) { 0.0 } else { (face as f32).sin() };
        let row = |i: usize| [f32::from(i > 0), f32::from(i < 999), 1e-11, flux(i + 1) - flux(i)];
        let rows = Vec::from_iter((0..1000).map(row));
        let x = on_gpu(crate::testing::gpus()[1].gpu().unwrap(), Lines::new(1000, 1, true), &rows);
        assert!((1..1000).all(|face| (x[face - 1] - x[face] - flux(face)).abs() < 1e-3));
    }
}
