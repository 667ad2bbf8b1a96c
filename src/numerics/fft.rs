//! The host's side of `shaders/numerics/fft.wgsl`: its constants and its table of roots.

use std::f64::consts::TAU;

use rustfft::num_complex::Complex64;

use crate::gpu::{Shader, wgsl};

/// Eight elements a thread then fill WebGPU's 16 KiB of workgroup memory.
const WORKGROUP_SIZE: usize = 256;

/// Transforms of one length, which is a power of two from 8 to 2048.
#[derive(Clone, Copy)]
pub(crate) struct Fft {
    pub length: usize,
}

impl Fft {
    /// exp(-2πi quarters / (4 length)). Quarter steps let a caller shift the frequencies.
    pub fn root(self, quarters: usize) -> Complex64 {
        Complex64::cis(-TAU * quarters as f64 / (4 * self.length) as f64)
    }

    /// What the shader needs bound as `roots`.
    pub fn roots(self) -> Vec<[f32; 2]> {
        (0..4 * self.length).map(|quarters| self.root(quarters)).map(|root| [root.re as f32, root.im as f32]).collect()
    }

    /// `contiguous` says that a line's elements are neighbours in memory.
    pub fn shader(self, contiguous: bool) -> Shader {
        Shader::default()
            .constant("WORKGROUP_SIZE", WORKGROUP_SIZE)
            .constant("FFT_LENGTH", self.length)
            .constant("FFT_CONTIGUOUS", contiguous)
            .include(wgsl!("common/dispatch.wgsl", "common/elementary.wgsl", "numerics/fft.wgsl"))
    }

    pub fn groups(self, lines: usize) -> u32 {
        (lines * self.length).div_ceil(8 * WORKGROUP_SIZE) as u32
    }
}

#[cfg(test)]
mod tests {
    use rustfft::{FftDirection, FftPlanner};

    use super::*;
    use crate::gpu::Stream;
    use crate::numerics::random::Random;

    #[test]
    fn every_length_agrees_with_rustfft() {
        let mut random = Random::new(1, 0);
        let input: Vec<[f32; 2]> = (0..3 * 2048).map(|_| [(); 2].map(|()| random.uniform() as f32 - 0.5)).collect();
        let complex =
            |values: &[[f32; 2]]| Vec::from_iter(values.iter().map(|v| Complex64::new(v[0].into(), v[1].into())));
        for (device, inverse) in crate::testing::gpus().iter().zip([false, true]) {
            let gpu = device.gpu().unwrap();
            for (power, contiguous) in (3..=11).flat_map(|power| [(power, false), (power, true)]) {
                let fft = Fft { length: 1 << power };
                let shader = fft.shader(contiguous).constant("INVERSE", inverse).include(wgsl!("tests/fft.wgsl"));
                shader.assert_translates(true);
                let (roots, lines) =
                    (gpu.table("roots", &fft.roots()).unwrap(), gpu.storage("lines", input.len()).unwrap());
                gpu.write(&lines, &input);
                let kernel = gpu.kernel(&shader, "transform", &[roots.binding(), lines.binding()]).unwrap();
                let mut stream = Stream::new(gpu).unwrap();
                stream.dispatch(&kernel, fft.groups(input.len() / fft.length));

                let direction = if inverse { FftDirection::Inverse } else { FftDirection::Forward };
                let mut expected = complex(&input);
                FftPlanner::new().plan_fft(fft.length, direction).process(&mut expected);
                let found = complex(&stream.read(&lines).unwrap());
                let error = found.iter().zip(&expected).map(|(a, b)| (a - b).norm()).fold(0.0, f64::max);
                assert!(error < 1e-6 * (fft.length as f64).sqrt(), "length {}: {error:e}", fft.length);
            }
        }
    }
}
