//! Linear and logarithmic scales, and their ticks.

use super::Unit;
use crate::formats::number::significant;
use crate::scene::units::Choice;

/// Values are drawn logarithmically when the typical one is this far below the largest.
const LOG_CONTRAST: f64 = 25.0;
const MAX_DECADES: i32 = 6;
const CHARACTERS_PER_TICK: f64 = 8.0;
const ROW_CHARACTERS: f64 = 20.0;

pub(super) struct Scale {
    pub label: String,
    /// That of the label.
    unit: Choice,
    low: f64,
    high: f64,
    log: bool,
    /// At 0, 1, 2 and so on, in place of numbers.
    words: Vec<String>,
}

fn range(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

impl Scale {
    pub fn linear(low: f64, high: f64, (label, unit): Unit) -> Self {
        Self { label, unit, low, high, log: false, words: Vec::new() }
    }

    pub fn words(words: &[String], label: Unit) -> Self {
        Self { words: words.into(), ..Self::linear(-0.5, words.len() as f64 - 0.5, label) }
    }

    /// Words from the top down, each on a line of its own.
    pub fn rows(words: &[String], label: Unit) -> Self {
        Self { words: words.into(), ..Self::linear(words.len() as f64 - 0.5, -0.5, label) }
    }

    /// For a scale with room for so many `characters`. A long word keeps its end, where paths differ.
    fn word_ticks(&self, characters: f64) -> Vec<(f64, String)> {
        let stride = (4.0 * self.words.len() as f64 / characters).ceil() as usize;
        let room = ((characters * stride as f64 / self.words.len() as f64) as usize).max(3);
        let tick = |(place, word): (usize, &String)| match word.chars().count().checked_sub(room) {
            Some(excess @ 1..) => {
                (self.share(place as f64), format!("…{}", String::from_iter(word.chars().skip(excess + 1))))
            }
            _ => (self.share(place as f64), word.clone()),
        };
        self.words.iter().enumerate().step_by(stride).map(tick).collect()
    }

    /// Logarithmic if the bins are.
    pub fn over_edges(edges: &[f64], label: Unit) -> Self {
        let (low, middle, high) = (edges[0], edges[edges.len() / 2], edges[edges.len() - 1]);
        Self { log: low > 0.0 && high > 50.0 * low && middle < 0.15 * high, ..Self::linear(low, high, label) }
    }

    /// From zero, or logarithmic if the values differ widely. `headroom` of 1 leaves none.
    pub fn over_values(values: &[f64], label: Unit, headroom: f64) -> Self {
        let mut positive: Vec<f64> = values.iter().copied().filter(|value| value.is_normal() && *value > 0.0).collect();
        positive.sort_by(f64::total_cmp);
        let Some(&largest) = positive.last() else { return Self::linear(0.0, label.1.factor, label) };
        if largest < LOG_CONTRAST * positive[positive.len() / 3] {
            return Self::linear(0.0, largest * headroom, label);
        }
        let low = positive[positive.len() / 200].max(largest / 10f64.powi(MAX_DECADES));
        let margin = (largest / low).powf(headroom - 1.0);
        Self { log: true, ..Self::linear(low / margin, largest * margin, label) }
    }

    /// Linear over `values`, with a `margin` of their range on both sides.
    pub fn around(values: impl Iterator<Item = f64>, label: Unit, margin: f64) -> Self {
        let (low, high) = range(values.filter(|value| value.is_finite())).unwrap_or_default();
        let margin = match high - low {
            span if span > 1e-6 * high.abs() => margin * span,
            _ if high == 0.0 => label.1.factor,
            _ => 0.01 * high.abs(),
        };
        Self::linear(low - margin, high + margin, label)
    }

    /// Logarithmic over the positive `values`.
    pub fn decades(values: impl Iterator<Item = f64>, label: Unit) -> Self {
        let (low, high) = range(values.filter(|value| (1e-100..1e100).contains(value))).unwrap_or((1.0, 1.0));
        Self { log: true, ..Self::linear(low / 3.0, high * 3.0, label) }
    }

    pub fn span(&self) -> f64 {
        self.high - self.low
    }

    /// Where `value` lies, from 0 at the low end to 1 at the high. What has no place is below.
    pub fn share(&self, value: f64) -> f64 {
        let share = if self.log {
            (value / self.low).ln() / (self.high / self.low).ln()
        } else {
            (value - self.low) / self.span()
        };
        if share.is_finite() { share } else { -0.1 }
    }

    pub fn value(&self, share: f64) -> f64 {
        if self.log { self.low * (self.high / self.low).powf(share) } else { self.low + share * self.span() }
    }

    /// About `wanted` round values, as shares with their labels. A scale with no name has none.
    pub fn ticks(&self, wanted: f64) -> Vec<(f64, String)> {
        if !self.words.is_empty() {
            let is_rows = self.span() < 0.0;
            return self.word_ticks(if is_rows {
                ROW_CHARACTERS * self.words.len() as f64
            } else {
                CHARACTERS_PER_TICK * wanted
            });
        }
        let (low, high) = (self.unit.shown_value(self.low), self.unit.shown_value(self.high));
        let values: Vec<f64> = if self.log {
            let mantissas: &[f64] = if 3.0 * (high / low).log10() < wanted { &[1.0, 2.0, 5.0] } else { &[1.0] };
            let decades = low.log10().floor() as i32..=high.log10().floor() as i32;
            let decades = decades.step_by(((high / low).log10() / (1.5 * wanted)).ceil().max(1.0) as usize);
            decades.flat_map(|decade| mantissas.iter().map(move |mantissa| mantissa * 10f64.powi(decade))).collect()
        } else {
            let rough = (high - low) / wanted;
            let decade = 10f64.powf(rough.log10().floor());
            let step = decade * [1.0, 2.0, 5.0].into_iter().find(|mantissa| mantissa * decade >= rough).unwrap_or(10.0);
            (0..=wanted as i32 + 1).map(|i| ((low / step).floor() + f64::from(i)) * step).collect()
        };
        // All with an exponent, or none.
        let needs_exponent = values.iter().any(|value| significant(*value, 9).contains('e'));
        let label = |value: f64| match significant(value, 9) {
            plain if needs_exponent && value != 0.0 => format!("{:e}", plain.parse().unwrap_or(value)),
            plain => plain,
        };
        let ticks =
            values.iter().map(|&value| (self.share(self.unit.stored_value(value)), label(value).replace('-', "−")));
        ticks.filter(|tick| !self.label.is_empty() && (-1e-9..=1.0 + 1e-9).contains(&tick.0)).collect()
    }
}
