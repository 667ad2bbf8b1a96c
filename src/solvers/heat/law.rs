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
/// A step's own error can take a cell beyond the range: by the lesser of these shares of it, and of the temperature.
const LEEWAY: [f64; 2] = [1e-4, 1e-2];
/// A diffusivity that changes by this factor within two rows has jumped.
const ABRUPT: f64 = 1.25;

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

    /// The properties may bend or jump at the `knots`. `None` if the enthalpy spans more decades than the wide state has.
    pub fn tabulated(
        conductivity: impl Fn(f64) -> f64,
        capacity: impl Fn(f64) -> f64,
        range: [f64; 2],
        knots: impl Iterator<Item = f64>,
    ) -> Option<Self> {
        let mut temperatures =
            Vec::from_iter(Self::samples(range).chain(knots.filter(|knot| (range[0]..range[1]).contains(knot))));
        temperatures.sort_by(f64::total_cmp);
        temperatures.dedup_by(|next, kept| *next - *kept <= 1e-13 * *kept);
        let last = temperatures.len() - 1;
        let integral = |of: &dyn Fn(f64) -> f64| {
            let parts = temperatures.windows(2).map(|pair| (pair[1] - pair[0]) * of(pair[0].midpoint(pair[1])));
            Vec::from_iter(
                [0.0].into_iter().chain(parts).scan(0.0, |sum, part| Some(*sum + part).inspect(|next| *sum = *next)),
            )
        };
        let (enthalpies, potentials) = (integral(&capacity), integral(&conductivity));
        let mean = enthalpies[last] / (range[1] - range[0]);
        // So that rows are about evenly spaced in ln T, as for C ∝ T³.
        let first = (capacity(range[0]) * range[0].max(1e-3 * range[1]) / (4.0 * mean)).log2().floor().exp2();
        let levels = Vec::from_iter(enthalpies.iter().map(|enthalpy| first + enthalpy / mean));
        let octaves = Some((levels[last] / first).log2()).filter(|&octaves| octaves < 44.0)?;
        let (shift, ends) = (23 - (ROWS / octaves).log2().clamp(1.0, 12.0) as u32, [first as f32, levels[last] as f32]);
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
        // At least two rows: one is the mark of constant properties.
        let [first_key, last_key] = ends.map(|end| end.to_bits() >> shift);
        let nodes = Vec::from_iter((first_key..=last_key.max(first_key + 1) + 1).map(node));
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

    #[inline]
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

    /// The range with its leeway.
    fn allowed(&self) -> [f64; 2] {
        let [low, high] = self.range;
        let leeway = |end: f64| (LEEWAY[0] * (high - low)).min(if end > 0.0 { LEEWAY[1] * end } else { f64::MAX });
        [low - leeway(low), high + leeway(high)]
    }

    pub fn holds_at(&self, temperature: f64) -> bool {
        let [low, high] = self.allowed();
        (low..=high).contains(&temperature)
    }

    /// The levels that it holds for, within those that the state can hold.
    pub fn valid(&self, largest: f64) -> [f64; 2] {
        if self.is_constant() { [-largest, largest] } else { self.allowed().map(|end| self.level_of(end)) }
    }

    /// The level of the largest diffusivity, if that jumps anywhere.
    pub fn stiffest_if_abrupt(&self) -> Option<f64> {
        let jumps = |rows: &[Point]| (rows[0].slope / rows[2].slope).ln().abs() > ABRUPT.ln();
        let stiffest = (0..self.rows.len()).max_by(|&a, &b| self.rows[a].slope.total_cmp(&self.rows[b].slope))?;
        self.rows.windows(3).any(jumps).then(|| self.node(stiffest).midpoint(self.node(stiffest + 1)))
    }
}
