//! How a material stores and conducts heat. Twin: `shaders/heat/points.wgsl`.
//!
//! The unknown is a cell's level: its enthalpy over a fixed heat capacity, plus a constant. Where the
//! properties are constant, that is its temperature. Otherwise a table gives T and θ = ∫ k dT, linear
//! between levels that are floats with their last bits zero. Beyond its ends it goes straight on.

use crate::numerics::spline::interval;

/// At most, in a table.
const ROWS: f64 = 4096.0;
/// Temperatures at which the properties are integrated.
const SAMPLES: usize = 1 << 16;
/// Of the range: a step's own error can take a cell so far beyond it.
const LEEWAY: f64 = 1e-4;

#[derive(Clone, Copy, Default)]
pub(super) struct Point {
    pub temperature: f64,
    /// dT/dx, where x is the level.
    pub warming: f64,
    pub potential: f64,
    /// dθ/dx
    pub slope: f64,
    pub conductivity: f64,
    pub conductivity_slope: f64,
}

pub(super) struct Law {
    /// Enthalpy per volume and unit of level.
    pub capacity: f64,
    pub rows: Vec<Point>,
    /// The levels of the first row and of the end of the last.
    pub ends: [f32; 2],
    /// The bits of a level that are zero at a row.
    pub shift: u32,
    /// Of temperature.
    pub range: [f64; 2],
}

impl Law {
    pub fn constant(conductivity: f64, capacity: f64) -> Self {
        let row = Point {
            temperature: 1.0,
            warming: 1.0,
            potential: conductivity,
            slope: conductivity,
            conductivity,
            ..Point::default()
        };
        Self { capacity, rows: vec![row], ends: [1.0; 2], shift: 23, range: [f64::NEG_INFINITY, f64::INFINITY] }
    }

    /// The temperatures at which [`Self::tabulated`] looks: finer towards the cold end.
    pub fn samples([low, high]: [f64; 2]) -> impl Iterator<Item = f64> {
        let shifted = if low > 0.0 { low } else { 1e-3 * high };
        let growth = ((high - low) / shifted).ln_1p();
        (0..=SAMPLES).map(move |i| (low + shifted * (growth * i as f64 / SAMPLES as f64).exp_m1()).min(high))
    }

    /// `None` if the enthalpy spans more decades than the wide state has.
    pub fn tabulated(
        conductivity: impl Fn(f64) -> f64,
        capacity: impl Fn(f64) -> f64,
        range: [f64; 2],
    ) -> Option<Self> {
        let temperatures = Vec::from_iter(Self::samples(range));
        let integral = |of: &dyn Fn(f64) -> f64| {
            let parts = temperatures.windows(2).map(|pair| (pair[1] - pair[0]) * of(pair[0].midpoint(pair[1])));
            Vec::from_iter(
                [0.0].into_iter().chain(parts).scan(0.0, |sum, part| Some(*sum + part).inspect(|next| *sum = *next)),
            )
        };
        let (enthalpies, potentials) = (integral(&capacity), integral(&conductivity));
        let mean = enthalpies[SAMPLES] / (range[1] - range[0]);
        // So that rows are about evenly spaced in ln T, as for C ∝ T³.
        let first = (capacity(range[0]) * range[0].max(1e-3 * range[1]) / (4.0 * mean)).log2().floor().exp2();
        let levels = Vec::from_iter(enthalpies.iter().map(|enthalpy| first + enthalpy / mean));
        let octaves = Some((levels[SAMPLES] / first).log2()).filter(|&octaves| octaves < 44.0)?;
        let (shift, ends) =
            (23 - (ROWS / octaves).log2().clamp(1.0, 12.0) as u32, [first as f32, levels[SAMPLES] as f32]);
        let node = |key: u32| {
            let level = f64::from(f32::from_bits(key << shift));
            let i = interval(&levels, level);
            let [temperature, potential] = [&temperatures, &potentials]
                .map(|own| own[i] + (own[i + 1] - own[i]) * (level - levels[i]) / (levels[i + 1] - levels[i]));
            // The last node lies beyond the range, where k goes straight on too.
            let beyond = (temperature - range[1]).max(0.0);
            let mirrored = conductivity((temperature - 2.0 * beyond).max(range[0]));
            [level, temperature, potential, 2.0 * conductivity(temperature - beyond) - mirrored]
        };
        let nodes = Vec::from_iter((ends[0].to_bits() >> shift..=(ends[1].to_bits() >> shift) + 1).map(node));
        let row = |pair: &[[f64; 4]]| {
            let [_, warming, slope, conductivity_slope] =
                std::array::from_fn(|i| (pair[1][i] - pair[0][i]) / (pair[1][0] - pair[0][0]));
            Point {
                temperature: pair[0][1],
                warming,
                potential: pair[0][2],
                slope,
                conductivity: pair[0][3],
                conductivity_slope,
            }
        };
        Some(Self { capacity: mean, rows: nodes.windows(2).map(row).collect(), ends, shift, range })
    }

    pub fn is_constant(&self) -> bool {
        self.range[1].is_infinite()
    }

    pub fn first_key(&self) -> u32 {
        self.ends[0].to_bits() >> self.shift
    }

    fn node(&self, row: usize) -> f64 {
        f32::from_bits((self.first_key() + row as u32) << self.shift).into()
    }

    pub fn at(&self, level: f64) -> Point {
        if self.is_constant() {
            return Point { temperature: level, potential: self.rows[0].slope * level, ..self.rows[0] };
        }
        let within = level.max(self.ends[0].into()).min(self.ends[1].into());
        let row = (((within as f32).to_bits() >> self.shift) - self.first_key()) as usize;
        let (own, node) = (self.rows[row], self.node(row));
        Point {
            temperature: own.temperature + own.warming * (level - node),
            potential: own.potential + own.slope * (level - node),
            conductivity: own.conductivity + own.conductivity_slope * (within - node),
            ..own
        }
    }

    pub fn level_of(&self, temperature: f64) -> f64 {
        if self.is_constant() {
            return temperature;
        }
        let row = self.rows.partition_point(|row| row.temperature <= temperature).saturating_sub(1);
        self.node(row) + (temperature - self.rows[row].temperature) / self.rows[row].warming
    }

    /// The levels that it holds for, within those that the state can hold.
    pub fn valid(&self, largest: f64) -> [f64; 2] {
        let ([low, high], leeway) = (self.range, LEEWAY * (self.range[1] - self.range[0]));
        if self.is_constant() {
            [-largest, largest]
        } else {
            [self.level_of(low - leeway), self.level_of(high + leeway)]
        }
    }
}
