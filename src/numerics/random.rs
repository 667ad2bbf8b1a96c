//! Random streams. Twin: `shaders/common/random.wgsl`.

/// xoshiro128++, started from Philox4x32-10 of a seed and an index, so that the stream of a
/// history does not depend on how the work is divided.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Random(pub [u32; 4]);

/// The (low, high) words of a 64-bit integer.
pub(crate) fn words(value: u64) -> [u32; 2] {
    [value as u32, (value >> 32) as u32]
}

fn philox(mut x: [u32; 4], mut key: [u32; 2]) -> [u32; 4] {
    for _ in 0..10 {
        let a = words(0xd251_1f53 * u64::from(x[0]));
        let b = words(0xcd9e_8d57 * u64::from(x[2]));
        x = [b[1] ^ x[1] ^ key[0], b[0], a[1] ^ x[3] ^ key[1], a[0]];
        key = [key[0].wrapping_add(0x9e37_79b9), key[1].wrapping_add(0xbb67_ae85)];
    }
    x
}

impl Random {
    pub fn new(seed: u64, index: u64) -> Self {
        let [low, high] = words(index);
        Self(philox([low, high, 0, 0], words(seed)))
    }

    pub fn word(&mut self) -> u32 {
        let [x, y, z, w] = self.0;
        let (zx, wy) = (z ^ x, w ^ y);
        self.0 = [x ^ wy, y ^ zx, zx ^ (y << 9), wy.rotate_left(11)];
        x.wrapping_add(w).rotate_left(7).wrapping_add(x)
    }

    /// Each whole number below a positive `count` exactly as often (Lemire, 2019).
    pub fn below(&mut self, count: u32) -> u32 {
        loop {
            let [low, high] = words(u64::from(self.word()) * u64::from(count));
            if low >= count || low >= count.wrapping_neg() % count {
                return high;
            }
        }
    }

    /// In (0, 1).
    pub fn uniform(&mut self) -> f64 {
        (f64::from(self.word()) + 0.5) / 2f64.powi(32)
    }

    /// Uniform in [0, 1), for rounding; leaves the stream alone.
    pub fn dither(&self) -> f64 {
        f64::from(self.0[1].wrapping_mul(0x9e37_79b9)) / 2f64.powi(32)
    }

    /// A point on the unit circle.
    pub fn on_circle(&mut self) -> glam::DVec2 {
        glam::DVec2::from_angle(std::f64::consts::TAU * self.uniform())
    }

    /// A point on the unit sphere.
    pub fn on_sphere(&mut self) -> glam::DVec3 {
        let z = 2.0 * self.uniform() - 1.0;
        (self.on_circle() * (1.0 - z * z).sqrt()).extend(z)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn philox_gives_the_known_answers_of_random123() {
        assert_eq!(philox([0; 4], [0; 2]), [0x6627_e8d5, 0xe169_c58d, 0xbc57_ac4c, 0x9b00_dbd8]);
        assert_eq!(
            philox([0x243f_6a88, 0x85a3_08d3, 0x1319_8a2e, 0x0370_7344], [0xa409_3822, 0x299f_31d0]),
            [0xd16c_fe09, 0x94fd_cceb, 0x5001_e420, 0x2412_6ea1]
        );
    }

    #[test]
    fn xoshiro_gives_the_known_answers_of_its_reference_code() {
        let mut random = Random([1, 2, 3, 4]);
        assert_eq!([(); 4].map(|()| random.word()), [641, 1_573_767, 3_222_811_527, 3_517_856_514]);
    }
}
