//! A mean with its standard error.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub mean: f64,
    /// NaN with too few batches.
    pub sigma: f64,
}

impl Estimate {
    pub const UNDEFINED: Self = Self { mean: f64::NAN, sigma: f64::NAN };

    pub fn exact(mean: f64) -> Self {
        Self { mean, sigma: 0.0 }
    }

    pub fn times(self, factor: f64) -> Self {
        Self { mean: self.mean * factor, sigma: self.sigma * factor }
    }

    /// Divided by an independent estimate; undefined if that is zero.
    pub fn over(self, divisor: Self) -> Self {
        if divisor.mean == 0.0 {
            return Self::UNDEFINED;
        }
        let mean = self.mean / divisor.mean;
        let variance = self.sigma.powi(2) + (mean * divisor.sigma).powi(2);
        Self { mean, sigma: variance.sqrt() / divisor.mean }
    }
}
