//! Interpolation through tabulated points.

/// The interval of increasing `nodes` that holds `x`, or the nearest one.
pub(crate) fn interval(nodes: &[f64], x: f64) -> usize {
    nodes.partition_point(|&node| node <= x).clamp(1, nodes.len() - 1) - 1
}

/// A natural cubic spline, or a broken line. Beyond its ends it goes straight on.
#[derive(Clone, Debug)]
pub(crate) struct Spline {
    x: Vec<f64>,
    y: Vec<f64>,
    /// The second derivative at each node.
    curvature: Vec<f64>,
}

impl Spline {
    /// Through two or more points of increasing x. A repeated x is a jump.
    pub fn linear(points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let (x, y): (Vec<f64>, Vec<f64>) = points.into_iter().unzip();
        Self { curvature: vec![0.0; x.len()], x, y }
    }

    /// Through two or more points of strictly increasing x.
    pub fn cubic(points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let Self { x, y, mut curvature } = Self::linear(points);
        // The Thomas algorithm on h0 c[i-1] + 2 (h0 + h1) c[i] + h1 c[i+1] = 6 (slope1 - slope0).
        let mut upper = vec![0.0; x.len()];
        for i in 1..x.len() - 1 {
            let (h0, h1) = (x[i] - x[i - 1], x[i + 1] - x[i]);
            let bend = 6.0 * ((y[i + 1] - y[i]) / h1 - (y[i] - y[i - 1]) / h0);
            let pivot = 2.0 * (h0 + h1) - h0 * upper[i - 1];
            upper[i] = h1 / pivot;
            curvature[i] = (bend - h0 * curvature[i - 1]) / pivot;
        }
        for i in (1..x.len() - 1).rev() {
            curvature[i] -= upper[i] * curvature[i + 1];
        }
        Self { x, y, curvature }
    }

    pub fn at(&self, x: f64) -> f64 {
        let i = interval(&self.x, x);
        let width = self.x[i + 1] - self.x[i];
        let b = (x - self.x[i]) / width;
        let a = 1.0 - b;
        let bulge = |s: f64| {
            if s < 0.0 {
                -s
            } else if s > 1.0 {
                2.0 * (s - 1.0)
            } else {
                s * s * s - s
            }
        };
        let cubic = bulge(a) * self.curvature[i] + bulge(b) * self.curvature[i + 1];
        a * self.y[i] + b * self.y[i + 1] + cubic * width * width / 6.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sine_is_met_to_fourth_order() {
        let step = std::f64::consts::PI / 20.0;
        let spline = Spline::cubic((0..=20).map(|i| f64::from(i) * step).map(|x| (x, x.sin())));
        for x in (0..314).map(|i| f64::from(i) * 0.01) {
            assert!((spline.at(x) - x.sin()).abs() < 5.0 / 384.0 * step.powi(4));
        }
        assert!((spline.at(-0.5) + 0.5).abs() < 1e-4);
    }
}
