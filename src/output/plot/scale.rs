//! Linear and logarithmic scales, and their ticks.

use super::{Unit, text};
use crate::formats::number::{rounded, significant};
use crate::scene::units::Choice;

/// Values are drawn logarithmically when the typical one is this far below the largest.
const LOG_CONTRAST: f64 = 25.0;
const MAX_DECADES: i32 = 6;
/// Of the steps between round values.
const MAX_STEPS: u32 = 9;
/// Enough for the narrowest range that is drawn.
const DIGITS: usize = 9;
/// In px: the least between two labels, and the most for the name of a row.
const GAP: f64 = 14.0;
const ROW_WIDTH: f64 = 190.0;

pub(super) struct Tick {
    pub share: f64,
    pub label: String,
}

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

    /// For labels side by side, along so many px.
    pub fn ticks_across(&self, length: f64) -> Vec<Tick> {
        if self.words.is_empty() {
            return self.round_ticks(length, |label| text::width(label).max(2.0 * text::SIZE));
        }
        let pitch = length / self.words.len() as f64;
        let stride = (4.0 * text::SIZE / pitch).ceil();
        self.word_ticks(stride as usize, stride * pitch - GAP / 2.0)
    }

    /// For labels one above the other.
    pub fn ticks_up(&self, length: f64) -> Vec<Tick> {
        if self.words.is_empty() { self.round_ticks(length, |_| text::SIZE) } else { self.word_ticks(1, ROW_WIDTH) }
    }

    fn word_ticks(&self, stride: usize, room: f64) -> Vec<Tick> {
        let tick = |(word, place)| Tick { share: self.share(f64::from(place)), label: text::shortened(word, room) };
        self.words.iter().map(String::as_str).zip(0..).step_by(stride).map(tick).collect()
    }

    /// As many as keep apart, if each label takes its `extent` of the `length`. A scale with no name has none.
    fn round_ticks(&self, length: f64, extent: impl Fn(&str) -> f64) -> Vec<Tick> {
        let keep_apart = |ticks: &Vec<Tick>| {
            let need = |a: &Tick, b: &Tick| (extent(&a.label) + extent(&b.label)) / 2.0 + GAP;
            ticks.windows(2).all(|pair| (pair[1].share - pair[0].share) * length >= need(&pair[0], &pair[1]))
        };
        let mut choices = (1..=MAX_STEPS).rev().map(|steps| self.labelled(self.round_values(steps.into())));
        choices.find(keep_apart).filter(|_| !self.label.is_empty()).unwrap_or_default()
    }

    /// In the unit shown. They cover the scale in at most about so many `steps`.
    fn round_values(&self, steps: f64) -> Vec<f64> {
        let (low, high) = (self.unit.shown_value(self.low), self.unit.shown_value(self.high));
        if self.log {
            let span = (high / low).log10();
            let mantissas: &[f64] = if 3.0 * span < steps { &[1.0, 2.0, 5.0] } else { &[1.0] };
            let stride = (span / steps).ceil().max(1.0) as i32;
            let decades = (low.log10().floor() as i32..=high.log10().floor() as i32).filter(|own| own % stride == 0);
            return decades.flat_map(|decade| mantissas.iter().map(move |own| own * 10f64.powi(decade))).collect();
        }
        let rough = (high - low) / steps;
        let decade = 10f64.powf(rough.log10().floor());
        let step = decade * [1.0, 2.0, 5.0].into_iter().find(|mantissa| mantissa * decade >= rough).unwrap_or(10.0);
        (0..=steps as i32 + 1).map(|i| ((low / step).floor() + f64::from(i)) * step).collect()
    }

    /// Those of the `values` that are on the scale: all with an exponent, or none.
    fn labelled(&self, mut values: Vec<f64>) -> Vec<Tick> {
        let share = |value: f64| self.share(self.unit.stored_value(value));
        values.retain(|&value| (-1e-9..=1.0 + 1e-9).contains(&share(value)));
        let needs_exponent = values.iter().any(|&value| significant(value, DIGITS).contains('e'));
        let tick = |value: f64| {
            let has_exponent = needs_exponent && value != 0.0;
            let label = if has_exponent { format!("{:e}", rounded(value, DIGITS)) } else { significant(value, DIGITS) };
            Tick { share: share(value), label: label.replace('-', "−") }
        };
        values.into_iter().map(tick).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::units::{NONE, Units};

    #[test]
    fn the_labels_of_an_almost_constant_value_are_fewer() {
        let labels = |low: f64, high: f64| {
            let scale = Scale::around([low, high].into_iter(), ("x".into(), Units::default().shown(NONE)), 0.02);
            Vec::from_iter(scale.ticks_across(430.0).into_iter().map(|tick| tick.label))
        };
        assert_eq!(labels(0.0, 8.0), ["0", "1", "2", "3", "4", "5", "6", "7", "8"]);
        assert_eq!(labels(1e-5, 1.000008e-5), ["1e−5", "1.000005e−5"]);
    }
}
