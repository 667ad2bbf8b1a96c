//! Interpolation through tabulated points.

use glam::DVec4;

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

/// The coefficients of the uniform cubic B-spline through `values`, from the node before the
/// first to the second after the last. Its ends are joined if it is `periodic`, else parabolas.
pub(crate) fn b_spline(values: &[f64], periodic: bool) -> Vec<f64> {
    let (n, mut c) = (values.len(), values.to_vec());
    // Gauss-Seidel on c[i-1] + 4 c[i] + c[i+1] = 6 y[i], which gains at least a bit a sweep.
    for _ in 0..f64::MANTISSA_DIGITS {
        for i in 0..n {
            c[i] = if periodic || (0 < i && i < n - 1) {
                (6.0 * values[i] - c[(i + n - 1) % n] - c[(i + 1) % n]) / 4.0
            } else {
                let inner = if i == 0 { 1 } else { n - 2 };
                c[inner] + values[i] - values[inner]
            };
        }
    }
    let beyond = |end: usize, inner: usize| 6.0 * values[end] - 4.0 * c[end] - c[inner];
    let [before, after, last] =
        if periodic { [c[n - 1], c[0], c[1 % n]] } else { [beyond(0, 1), beyond(n - 1, n - 2), 0.0] };
    [&[before], &c[..], &[after, last]].concat()
}

/// The weights of four coefficients of a [`b_spline`], and their slopes, at `t` of the way between the middle two.
pub(crate) fn b_spline_weights(t: f64) -> [DVec4; 2] {
    let s = 1.0 - t;
    [
        DVec4::new(s * s * s, 4.0 - 3.0 * t * t * (1.0 + s), 4.0 - 3.0 * s * s * (1.0 + t), t * t * t) / 6.0,
        DVec4::new(-s * s, -t * (1.0 + 3.0 * s), s * (1.0 + 3.0 * t), t * t) / 2.0,
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn b_splines_meet_a_parabola_exactly_and_a_period_closely() {
        let at = |c: &[f64], x: f64| b_spline_weights(x.fract()).map(|w| w.dot(DVec4::from_slice(&c[x as usize..])));
        let step = std::f64::consts::TAU / 40.0;
        let parabola = b_spline(&[0.0, 1.0, 4.0, 9.0, 16.0], false);
        let wave = b_spline(&Vec::from_iter((0..40).map(|i| (f64::from(i) * step).cos())), true);
        for x in (0..40).map(|i| f64::from(i) * 0.1) {
            let ([square, slope], [cos, sin]) = (at(&parabola, x), at(&wave, 10.2 * x));
            assert!((square - x * x).abs() < 1e-12 && (slope - 2.0 * x).abs() < 1e-12);
            assert!((cos - (10.2 * x * step).cos()).abs() < 5.0 / 384.0 * step.powi(4));
            assert!((sin / step + (10.2 * x * step).sin()).abs() < step.powi(3) / 24.0);
        }
    }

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
