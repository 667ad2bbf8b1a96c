//! Closed orbits in the plane z = 0 and their tunes, in f64, from the sources that the tracker uses.
//!
//! Newton's method closes the orbit over one period of the magnet, with azimuth as the independent variable.

use std::f64::consts::{PI, TAU};
use std::sync::OnceLock;

use glam::{DMat2, DVec2, DVec3, DVec4};

use super::fields::{Fields, Shape, Source};
use super::particle::RUNGE_KUTTA;
use super::species::Species;
use crate::scene::units::constants::SPEED_OF_LIGHT;

const STEPS_PER_TURN: usize = 2880;
const MAX_ITERATIONS: usize = 25;
/// Of the radius, or of the momentum: the offset of the neighbours that give the transfer matrices.
const NUDGE: f64 = 1e-7;
const CLOSED: f64 = 1e-10;
/// How far the half trace may exceed 1 through the error of those differences.
const MARGINAL: f64 = 1e-6;
/// The largest ratio of momenta from one orbit to the next: a cold start can find a false orbit.
const MOMENTUM_STEP: f64 = 1.01;
/// The radii at which the mean field is surveyed, in metres, rise from the first by this ratio.
const SURVEY: (f64, f64, usize) = (1e-4, 1.005, 2800);

#[derive(Clone)]
pub(super) struct Orbit {
    pub momentum: f64,
    /// The radius and the radial share of the momentum where it starts.
    pub start: DVec2,
    pub mean_radius: f64,
    pub frequency: f64,
    /// Radial and vertical; NaN where that motion is unstable.
    pub tunes: [f64; 2],
    /// The radial transfer matrix of a period, for the relative offset of radius and the radial share of momentum.
    matrix: DMat2,
    /// One period of it, from the start.
    pub path: Vec<DVec2>,
}

impl Orbit {
    /// The amplitude √(εβ) at the start, of an ion that passes there once with this radius and share of momentum.
    pub fn amplitude(&self, ion: DVec2) -> f64 {
        let ([[a, _], [b, d]], offset) =
            (self.matrix.to_cols_array_2d(), (ion - self.start) / DVec2::new(self.start.x, 1.0));
        let sine = (1.0 - ((a + d) / 2.0).powi(2)).sqrt();
        self.start.x * offset.x.hypot(((a - d) / 2.0 * offset.x + b * offset.y) / sine)
    }

    pub fn save(&self, out: &mut Vec<f64>) {
        out.extend([self.momentum, self.start.x, self.start.y, self.mean_radius, self.frequency]);
        out.extend(self.tunes.into_iter().chain(self.matrix.to_cols_array()).chain([self.path.len() as f64]));
        out.extend(self.path.iter().flat_map(DVec2::to_array));
    }

    pub fn restore(saved: &mut &[f64]) -> Option<Self> {
        let &[momentum, radius, share, mean_radius, frequency, radial, vertical, ref matrix @ .., points] =
            saved.split_off(..12)?.as_array::<12>()?;
        let path =
            saved.split_off(..(2.0 * points) as usize)?.as_chunks().0.iter().map(|&point| point.into()).collect();
        let (start, matrix) = (DVec2::new(radius, share), DMat2::from_cols_array(matrix));
        Some(Self { momentum, start, mean_radius, frequency, tunes: [radial, vertical], matrix, path })
    }
}

/// Why there is no orbit.
#[derive(Clone, Copy, Debug)]
pub(super) enum Reason {
    LeavesMagnet,
    MissesAxis,
    NoMedianPlane,
    NotFound,
    NoRadius,
}

impl Reason {
    pub const ALL: [Self; 5] =
        [Self::LeavesMagnet, Self::MissesAxis, Self::NoMedianPlane, Self::NotFound, Self::NoRadius];

    pub fn text(self) -> &'static str {
        match self {
            Self::LeavesMagnet => "it leaves the magnet",
            Self::MissesAxis => "it does not go round the axis",
            Self::NoMedianPlane => "the field is not symmetric about the plane z = 0, and pushes it out",
            Self::NotFound => "the search for it does not converge",
            Self::NoRadius => "the magnet's mean field holds this momentum at no radius",
        }
    }
}

pub(super) struct Finder<'a> {
    fields: &'a Fields,
    species: &'a Species,
    periods: usize,
    azimuth: f64,
    /// Radii, and the mean Bz at each; NaN beyond the magnet.
    survey: OnceLock<Vec<[f64; 2]>>,
}

/// How many equal sectors the magnets have between them. A source off the axis leaves one.
pub(super) fn symmetry(fields: &Fields) -> usize {
    let own = |Source { mount, shape }: &Source| {
        let upright = mount.to_world.translation.truncate() == DVec2::ZERO && mount.to_world.z_axis.z.abs() == 1.0;
        match shape {
            Shape::Uniform(field) if mount.region.is_none() && upright => {
                usize::from(field.magnetic.truncate() != DVec2::ZERO)
            }
            _ if mount.region.is_some() || !upright => 1,
            Shape::Sector(magnet) => magnet.sectors as usize,
            Shape::MedianPlane(map) if map.angles > 1 => map.symmetry,
            Shape::Map(map) if !map.grid.axisymmetric => 1,
            _ => 0,
        }
    };
    fn common_divisor(a: usize, b: usize) -> usize {
        if b == 0 { a } else { common_divisor(b, a % b) }
    }
    // Any period does for a round magnet, but over a whole turn a tune of 1 would leave the orbit undetermined.
    Some(fields.magnets().map(own).fold(0, common_divisor)).filter(|&sectors| sectors > 0).unwrap_or(8)
}

impl<'a> Finder<'a> {
    /// Its orbits start at `azimuth`.
    pub fn new(fields: &'a Fields, species: &'a Species, periods: usize, azimuth: f64) -> Self {
        Self { fields, species, periods, azimuth, survey: OnceLock::new() }
    }

    /// Bz at evenly spaced points of one period of a circle.
    fn ring(&self, radius: f64, points: usize) -> impl Iterator<Item = f64> {
        (0..points).map(move |point| {
            let angle = self.azimuth + TAU * point as f64 / (points * self.periods) as f64;
            self.fields.static_magnetic((radius * DVec2::from_angle(angle)).extend(0.0)).map_or(f64::NAN, |b| b.z)
        })
    }

    /// The innermost circle whose mean field bends this momentum, and that field.
    pub fn circle(&self, momentum: f64) -> Option<[f64; 2]> {
        let survey = self.survey.get_or_init(|| {
            let radii = (0..SURVEY.2).map(|index| SURVEY.0 * SURVEY.1.powi(index as i32));
            radii.map(|radius| [radius, self.ring(radius, 61).sum::<f64>() / 61.0]).collect()
        });
        let wanted = (momentum * self.species.rest_voltage() / SPEED_OF_LIGHT).abs();
        survey.windows(2).find_map(|pair| {
            let [inner, outer] = [pair[0], pair[1]].map(|[radius, field]| radius * field.abs());
            let share = (wanted - inner) / (outer - inner);
            (inner <= wanted && wanted < outer).then(|| DVec2::from(pair[0]).lerp(pair[1].into(), share).into())
        })
    }

    /// By how much of the mean field two neighbouring periods differ, on the circle of this momentum.
    pub fn asymmetry(&self, momentum: f64) -> Option<f64> {
        let [radius, mean] = self.circle(momentum)?;
        let next = Self::new(self.fields, self.species, self.periods, self.azimuth + TAU / self.periods as f64);
        Some(self.ring(radius, 61).zip(next.ring(radius, 61)).map(|(a, b)| ((a - b) / mean).abs()).fold(0.0, f64::max))
    }

    /// +1 where ions circle counter-clockwise.
    fn sense(&self, momentum: f64) -> Option<f64> {
        self.circle(momentum).map(|[_, field]| -(field * self.species.charge).signum())
    }

    /// The start of the orbit to first order in the flutter: a harmonic n of the field moves it by 1 / (n² - 1).
    fn first_guess(&self, [radius, mean]: [f64; 2], sense: f64) -> DVec2 {
        let ring: Vec<f64> = self.ring(radius, 256).collect();
        let mut scallop = DVec2::ZERO;
        for harmonic in (1..=24).filter(|harmonic| harmonic * self.periods > 1) {
            let wave =
                |(point, field): (usize, &f64)| field * DVec2::from_angle(TAU * (harmonic * point) as f64 / 256.0);
            let n = (harmonic * self.periods) as f64;
            scallop += ring.iter().enumerate().map(wave).sum::<DVec2>() * DVec2::new(1.0, sense * n)
                / (128.0 * mean * (n * n - 1.0));
        }
        DVec2::new(radius * (1.0 + scallop.x), scallop.y)
    }

    /// The derivatives by azimuth of (r, ur/u, z, uz/u) and of the path. `bend` is q / p.
    fn slope(&self, state: DVec4, angle: f64, bend: f64, sense: f64) -> Result<(DVec4, f64), Reason> {
        let outwards = DVec2::from_angle(angle);
        let field = self.fields.static_magnetic((state.x * outwards).extend(state.z)).ok_or(Reason::LeavesMagnet)?;
        let field = DVec3::new(outwards.dot(field.truncate()), outwards.perp_dot(field.truncate()), field.z);
        let heading = DVec3::new(state.y, sense * (1.0 - state.y * state.y - state.w * state.w).sqrt(), state.w);
        let (path, force) = (state.x / heading.y, bend * heading.cross(field));
        let slope = path * DVec4::new(heading.x, force.x, heading.z, force.z) + heading.y * DVec4::Y;
        (slope.is_finite() && state.x > 0.0).then_some((slope, path)).ok_or(Reason::MissesAxis)
    }

    /// The states over one period, and the length of the path.
    fn follow(&self, start: DVec4, bend: f64, sense: f64) -> Result<(Vec<DVec4>, f64), Reason> {
        let steps = STEPS_PER_TURN.div_ceil(self.periods);
        let step = sense * TAU / (steps * self.periods) as f64;
        let (mut states, mut length) = (vec![start], 0.0);
        for index in 0..steps {
            let (state, mut change, mut slope) = (states[index], DVec4::ZERO, DVec4::ZERO);
            for (share, weight) in RUNGE_KUTTA {
                let angle = self.azimuth + (index as f64 + share) * step;
                let (next, path) = self.slope(state + share * step * slope, angle, bend, sense)?;
                (slope, change, length) = (next, change + weight * step * next, length + weight * step * path);
            }
            states.push(state + change);
        }
        Ok((states, length))
    }

    fn close(&self, momentum: f64, mut start: DVec2, sense: f64) -> Result<Orbit, Reason> {
        let bend = SPEED_OF_LIGHT / (momentum * self.species.rest_voltage());
        for _ in 0..MAX_ITERATIONS {
            let (origin, units) = (start.extend(0.0).extend(0.0), DVec4::new(start.x, 1.0, start.x, 1.0));
            let (states, length) = self.follow(origin, bend, sense)?;
            // How each state answers to a change of the start, in `units`.
            let response = |axis: usize| -> Result<Vec<DVec4>, Reason> {
                let (nudged, _) = self.follow(origin + NUDGE * units * DVec4::AXES[axis], bend, sense)?;
                Ok(nudged.iter().zip(&states).map(|(nudged, state)| (nudged - state) / (NUDGE * units)).collect())
            };
            let (last, radial) = (states.len() - 1, [response(0)?, response(1)?]);
            let miss = ((states[last] - origin) / units).truncate().truncate();
            let [first, second] = radial.each_ref().map(|column| column[last].truncate().truncate());
            let matrix = DMat2::from_cols(first, second);
            if miss.length() > CLOSED {
                let step = (DMat2::IDENTITY - matrix).inverse() * miss;
                start += step.clamp_length_max(0.03) * DVec2::new(start.x, 1.0);
                continue;
            }
            if states.iter().any(|state| state.z.abs() > 1e-4 * start.x) {
                return Err(Reason::NoMedianPlane);
            }
            let turned = |index: usize| {
                DVec2::from_angle(self.azimuth + sense * TAU * index as f64 / (last * self.periods) as f64)
            };
            return Ok(Orbit {
                momentum,
                start,
                matrix,
                mean_radius: states[1..].iter().map(|state| state.x).sum::<f64>() / last as f64,
                frequency: SPEED_OF_LIGHT * momentum / momentum.hypot(1.0) / (length * self.periods as f64),
                tunes: [self.tune(&radial, 0), self.tune(&[response(2)?, response(3)?], 2)],
                path: states.iter().enumerate().step_by(4).map(|(index, state)| state.x * turned(index)).collect(),
            });
        }
        Err(Reason::NotFound)
    }

    /// The trace cannot tell 0.996 from 1.004. Each zero of the sine-like solution adds half a cycle.
    fn tune(&self, [cosine, sine]: &[Vec<DVec4>; 2], offset: usize) -> f64 {
        let last = sine.len() - 1;
        let half_trace = (cosine[last][offset] + sine[last][offset + 1]) / 2.0;
        let zeros = sine[1..].windows(2).filter(|pair| (pair[0][offset] < 0.0) != (pair[1][offset] < 0.0)).count();
        let angle = half_trace.clamp(-1.0, 1.0).acos();
        let advance = zeros as f64 * PI + if zeros % 2 == 0 { angle } else { PI - angle };
        if half_trace.abs() <= 1.0 + MARGINAL { advance * self.periods as f64 / TAU } else { f64::NAN }
    }

    /// The orbit of one momentum, from a nearby one if that is known.
    fn near(&self, momentum: f64, neighbour: Option<&Orbit>) -> Result<Orbit, Reason> {
        let (circle, sense) = self.circle(momentum).zip(self.sense(momentum)).ok_or(Reason::NoRadius)?;
        let cold = || self.close(momentum, self.first_guess(circle, sense), sense);
        let scaled = |orbit: &Orbit| Some(orbit.start * DVec2::new(circle[0] / self.circle(orbit.momentum)?[0], 1.0));
        neighbour.and_then(scaled).and_then(|start| self.close(momentum, start, sense).ok()).map_or_else(cold, Ok)
    }

    /// The orbit that an ion oscillates about, which passes `azimuth` at `start`.
    pub fn about(&self, momentum: f64, start: DVec2) -> Option<Orbit> {
        self.close(momentum, start, self.sense(momentum)?).ok()
    }

    /// The orbit at `energy`. It steps there from the `last` one found, which it shows to `visit` and keeps up to date.
    pub fn find(&self, energy: f64, last: &mut Option<Orbit>, mut visit: impl FnMut(&Orbit)) -> Result<Orbit, Reason> {
        let wanted = self.species.momentum(energy);
        if self.circle(wanted).is_none() {
            return self.near(wanted, None);
        }
        let from = last.as_ref().map_or(wanted, |orbit| orbit.momentum);
        let steps = ((wanted / from).ln().abs() / MOMENTUM_STEP.ln()).ceil().max(1.0) as u32;
        let mut found = Err(Reason::NotFound);
        for step in 1..=steps {
            found = self.near(from * (wanted / from).powf(f64::from(step) / f64::from(steps)), last.as_ref());
            if let Ok(orbit) = &found {
                visit(orbit);
                *last = Some(orbit.clone());
            }
        }
        found
    }
}
