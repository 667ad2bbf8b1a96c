//! What varies with time: the strength of a source, or a value at the boundary.

use crate::scene::{Formula, Table};

/// A formula is searched at so many times for what a step must not jump over.
const SAMPLES: usize = 1 << 16;
/// Of its range: it is this close to straight between its landmarks.
const STRAIGHT: f64 = 2e-3;

#[derive(Clone)]
pub(crate) enum Drive {
    Constant(f64),
    Table(Table),
    Pulses { start: f64, duration: f64, period: f64, count: f64, on: f64, off: f64 },
    Gaussian { center: f64, sigma: f64, peak: f64, off: f64 },
    Formula { formula: Formula, landmarks: Vec<f64>, largest: f64 },
}

/// A time, and another within the same stretch between two breaks, which settles the value at a jump.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    pub time: f64,
    pub within: f64,
}

impl Drive {
    /// The formula's values at even times from `start` to `end`.
    pub fn samples(formula: &Formula, [start, end]: [f64; 2]) -> Vec<[f64; 2]> {
        let times = (0..=SAMPLES).map(|i| start + (end - start) * i as f64 / SAMPLES as f64);
        times.map(|time| [time, formula.at(&[time])]).collect()
    }

    pub fn formula(formula: Formula, samples: &[[f64; 2]]) -> Self {
        let [low, high] =
            [f64::min, f64::max].map(|pick| samples.iter().map(|sample| sample[1]).reduce(pick).unwrap_or(0.0));
        // Douglas and Peucker's simplification.
        let (mut landmarks, mut pending) = (Vec::new(), vec![samples]);
        while let Some(stretch) = pending.pop() {
            let ([t0, v0], [t1, v1]) = (stretch[0], stretch[stretch.len() - 1]);
            let misses = stretch.iter().map(|[t, v]| (v - v0 - (v1 - v0) * (t - t0) / (t1 - t0)).abs()).enumerate();
            if let Some((worst, _)) =
                misses.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|worst| worst.1 > STRAIGHT * (high - low))
            {
                // Near the middle, a periodic formula splits evenly.
                let split = if stretch.len() > SAMPLES / 64 && worst.min(stretch.len() - worst) < stretch.len() / 64 {
                    stretch.len() / 2
                } else {
                    worst
                };
                if split > 0 && split < stretch.len() - 1 {
                    landmarks.push(stretch[split][0]);
                    pending.extend([&stretch[..=split], &stretch[split..]]);
                }
            }
        }
        landmarks.sort_by(f64::total_cmp);
        Self::Formula { formula, landmarks, largest: low.abs().max(high.abs()) }
    }

    pub fn at(&self, Moment { time, within }: Moment) -> f64 {
        match self {
            Self::Constant(value) => *value,
            Self::Table(Table(rows)) => {
                let next = rows.partition_point(|row| row[0] <= within);
                let ([t0, v0], [t1, v1]) = (rows[next.saturating_sub(1)], rows[next.min(rows.len() - 1)]);
                if t1 > t0 { v0 + (v1 - v0) * (time - t0) / (t1 - t0) } else { v0 }
            }
            Self::Pulses { start, duration, period, count, on, off } => {
                let pulse = ((within - start) / period).floor();
                if (0.0..*count).contains(&pulse) && within - start - pulse * period < *duration { *on } else { *off }
            }
            Self::Gaussian { center, sigma, peak, off } => {
                off + (peak - off) * (-0.5 * ((time - center) / sigma).powi(2)).exp()
            }
            Self::Formula { formula, .. } => formula.at(&[time]),
        }
    }

    /// The first time `after` this one on which a step must end.
    pub fn next_break(&self, after: f64) -> Option<f64> {
        match self {
            Self::Constant(_) => None,
            Self::Table(Table(rows)) => rows.get(rows.partition_point(|row| row[0] <= after)).map(|row| row[0]),
            Self::Pulses { start, duration, period, count, .. } => {
                let pulse = ((after - start) / period).floor().max(0.0);
                let begins =
                    [pulse, pulse + 1.0].into_iter().filter(|pulse| pulse < count).map(|pulse| start + pulse * period);
                begins.flat_map(|begins| [begins, begins + duration]).find(|&edge| edge > after)
            }
            Self::Gaussian { center, sigma, .. } => {
                (-6..=6).map(|k| center + f64::from(k) * sigma).find(|&time| time > after)
            }
            Self::Formula { landmarks, .. } => landmarks.get(landmarks.partition_point(|&time| time <= after)).copied(),
        }
    }

    /// Whether it has one value an `instant` before `time`, and another after.
    pub fn jumps(&self, time: f64, instant: f64) -> bool {
        let [before, after] = [-instant, instant].map(|offset| self.at(Moment { time, within: time + offset }));
        (after - before).abs() > 1e-9 * before.abs().max(after.abs())
    }

    /// Whether it keeps its value over the stretch that holds `within`.
    pub fn is_level(&self, within: f64) -> bool {
        let [now, later] =
            [0.0, 1.0].map(|ahead| self.at(Moment { time: within + ahead * (1.0 + within.abs()), within }));
        !matches!(self, Self::Gaussian { .. } | Self::Formula { .. }) && now == later
    }

    /// The lowest and the highest value at the breaks from `start` to `end`. A train repeats, so its first ones will do.
    pub fn bounds(&self, [start, end]: [f64; 2]) -> [f64; 2] {
        let next = |&time: &f64| (time < end).then(|| self.next_break(time).map_or(end, |next| next.min(end)));
        let most = if matches!(self, Self::Pulses { .. }) { 4 } else { usize::MAX };
        let stretches =
            std::iter::successors(Some(start), next).take(most).map(|from| [from, next(&from).unwrap_or(from)]);
        let values = stretches
            .filter(|[from, to]| from < to || start == end)
            .flat_map(|ends| ends.map(|time| self.at(Moment { time, within: ends[0].midpoint(ends[1]) })));
        values.fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)])
    }

    /// In size.
    pub fn largest(&self) -> f64 {
        match self {
            Self::Constant(value) | Self::Formula { largest: value, .. } => value.abs(),
            Self::Table(Table(rows)) => rows.iter().map(|row| row[1].abs()).fold(0.0, f64::max),
            Self::Pulses { on, off, .. } | Self::Gaussian { peak: on, off, .. } => on.abs().max(off.abs()),
        }
    }
}
