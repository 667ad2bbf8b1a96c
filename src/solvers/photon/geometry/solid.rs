//! One closed solid: a box, a slab, or a quadric of revolution between two planes.

use std::f64::consts::PI;

use glam::{DAffine3, DVec3};

use super::{Bounds, FAR, Ray};
use crate::numerics::random::Random;

/// x² + y² ≤ a + b z + c z².
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Profile {
    pub a: f64,
    pub b: f64,
    pub c: f64,
}

impl Profile {
    fn radius_squared(&self, z: f64) -> f64 {
        self.a + z * (self.b + z * self.c)
    }

    /// The same surface, with z counted from `z`.
    pub fn about(&self, z: f64) -> Self {
        Self { a: self.radius_squared(z), b: self.b + 2.0 * self.c * z, c: self.c }
    }

    /// The parts of `range` along the axis where the solid has any width.
    fn spans(&self, range: [f64; 2]) -> impl Iterator<Item = [f64; 2]> + use<> {
        not_positive(-self.c, -self.b / 2.0, -self.a, range)
    }
}

/// The parts of [low, high] where a t² + 2 b t + c ≤ 0.
fn not_positive(a: f64, b: f64, c: f64, [low, high]: [f64; 2]) -> impl Iterator<Item = [f64; 2]> {
    const NOTHING: [f64; 2] = [0.0; 2];
    let a = if a == 0.0 { 1e-100 } else { a };
    let discriminant = b * b - a * c;
    let parts = if discriminant <= 0.0 {
        [if a < 0.0 { [low, high] } else { NOTHING }, NOTHING]
    } else {
        let q = -(b + discriminant.sqrt().copysign(b));
        let (first, second) = ((q / a).min(c / q), (q / a).max(c / q));
        if a > 0.0 {
            [[first.max(low), second.min(high)], NOTHING]
        } else {
            [[low, first.min(high)], [second.max(low), high]]
        }
    };
    parts.into_iter().filter(|part| part[0] < part[1])
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    Box,
    Slab,
    Quadric(Profile),
}

/// The faces of a solid, named by its own axes.
pub(crate) const FACES: [&str; 7] = ["x_min", "x_max", "y_min", "y_max", "z_min", "z_max", "side"];
const SIDE: usize = 6;

#[derive(Clone, Debug)]
pub(crate) struct Solid {
    pub form: Form,
    /// In its own frame. A slab's width is only where it is sampled and drawn.
    pub bounds: Bounds,
    /// The planes that cut it; [`FAR`] away where it has none.
    pub planes: Bounds,
    pub to_world: DAffine3,
    pub to_local: DAffine3,
}

impl Solid {
    fn new(form: Form, bounds: Bounds, planes: Bounds) -> Self {
        Self { form, bounds, planes, to_world: DAffine3::IDENTITY, to_local: DAffine3::IDENTITY }
    }

    fn between([low, high]: [f64; 2], half_width: f64) -> Bounds {
        Bounds { low: DVec3::new(-half_width, -half_width, low), high: DVec3::new(half_width, half_width, high) }
    }

    pub fn cuboid(bounds: Bounds) -> Self {
        Self::new(Form::Box, bounds, bounds)
    }

    pub fn slab(z: [f64; 2]) -> Self {
        Self::new(Form::Slab, Self::between(z, z[1] - z[0]), Self::between(z, FAR))
    }

    /// `None` if the profile has no width anywhere between the planes.
    pub fn quadric(profile: Profile, z: [f64; 2]) -> Option<Self> {
        let span = profile.spans(z).reduce(|first, second| [first[0], second[1]])?;
        let waist = if profile.c == 0.0 { span[0] } else { (-profile.b / (2.0 * profile.c)).clamp(span[0], span[1]) };
        let widest = [span[0], span[1], waist].map(|z| profile.radius_squared(z)).into_iter().fold(0.0, f64::max);
        (widest > 0.0)
            .then(|| Self::new(Form::Quadric(profile), Self::between(span, widest.sqrt()), Self::between(z, FAR)))
    }

    pub fn ellipsoid(semi_axes: DVec3) -> Self {
        let radius = semi_axes.z;
        let sphere = Form::Quadric(Profile { a: radius * radius, b: 0.0, c: -1.0 });
        // The planes stand clear of the poles.
        Self::new(sphere, Self::between([-radius, radius], radius), Self::between([-2.0 * radius, 2.0 * radius], FAR))
            .placed(DAffine3::from_scale(semi_axes / radius))
    }

    pub fn placed(self, placement: DAffine3) -> Self {
        let to_world = placement * self.to_world;
        Self { to_world, to_local: to_world.inverse(), ..self }
    }

    pub fn is_slab(&self) -> bool {
        matches!(self.form, Form::Slab)
    }

    /// Whether a ray can pass through it twice.
    pub fn may_be_concave(&self) -> bool {
        matches!(self.form, Form::Quadric(profile) if profile.c > 0.0)
    }

    /// Its extent along its own axes.
    pub fn size(&self) -> DVec3 {
        self.bounds.size() * DVec3::from(std::array::from_fn(|i| self.to_world.matrix3.col(i).length()))
    }

    pub fn center(&self) -> DVec3 {
        self.to_world.transform_point3(self.bounds.center())
    }

    pub fn corners(&self) -> [DVec3; 8] {
        self.bounds.corners().map(|corner| self.to_world.transform_point3(corner))
    }

    /// `None` for a slab.
    pub fn volume(&self) -> Option<f64> {
        let local = match self.form {
            Form::Slab => return None,
            Form::Box => self.bounds.size().element_product(),
            Form::Quadric(profile) => {
                let area = |z: f64| PI * profile.radius_squared(z);
                // Simpson's rule is exact here.
                let volume = |[a, b]: [f64; 2]| (b - a) * (area(a) + 4.0 * area((a + b) / 2.0) + area(b)) / 6.0;
                profile.spans([self.bounds.low.z, self.bounds.high.z]).map(volume).sum()
            }
        };
        Some(local * self.to_world.matrix3.determinant())
    }

    /// Where the whole line of `ray` enters and leaves.
    pub fn chords(&self, ray: &Ray) -> impl Iterator<Item = [f64; 2]> + use<> {
        let (p, d) = (self.to_local.transform_point3(ray.origin), self.to_local.transform_vector3(ray.direction));
        let (mut entry, mut exit) = (-FAR, FAR);
        for axis in if matches!(self.form, Form::Box) { 0..3 } else { 2..3 } {
            let slope = if d[axis] == 0.0 { 1e-100 } else { d[axis] };
            let (a, b) = ((self.planes.low[axis] - p[axis]) / slope, (self.planes.high[axis] - p[axis]) / slope);
            (entry, exit) = (entry.max(a.min(b)), exit.min(a.max(b)));
        }
        // From the closest approach to the centre, lest a small, far body drown in rounding.
        let (mut shift, mut equation) = (0.0, [0.0, 0.0, -1.0]);
        if let Form::Quadric(profile) = self.form {
            shift = (self.bounds.center() - p).dot(d) / d.length_squared();
            let q = p + shift * d;
            let Profile { a, b, c } = profile.about(q.z);
            let (across, offset) = (d.truncate(), q.truncate());
            equation = [
                across.length_squared() - c * d.z * d.z,
                offset.dot(across) - b * d.z / 2.0,
                offset.length_squared() - a,
            ];
        }
        // Cut by the planes afterwards, so that solids on one plane meet there exactly.
        not_positive(equation[0], equation[1], equation[2], [-2.0 * FAR, 2.0 * FAR])
            .map(move |[a, b]| [(a + shift).max(entry), (b + shift).min(exit)])
            .filter(|chord| chord[0] < chord[1])
    }

    pub fn contains(&self, point: DVec3) -> bool {
        let p = self.to_local.transform_point3(point);
        let within_side = match self.form {
            Form::Quadric(profile) => p.truncate().length_squared() <= profile.radius_squared(p.z),
            _ => true,
        };
        within_side && p.cmpge(self.planes.low).all() && p.cmple(self.planes.high).all()
    }

    pub fn has_face(&self, face: usize) -> bool {
        match (self.form, face) {
            (Form::Box, _) => face != SIDE,
            (Form::Quadric(profile), 4 | 5) => {
                profile.radius_squared([self.planes.low.z, self.planes.high.z][face - 4]) > 0.0
            }
            (Form::Quadric(_), _) => face == SIDE,
            (Form::Slab, _) => face == 4 || face == 5,
        }
    }

    /// The index in [`FACES`] of the face nearest to a point on the surface.
    pub fn face(&self, point: DVec3) -> usize {
        let p = self.to_local.transform_point3(point);
        let distance = |face: usize| match self.form {
            Form::Quadric(profile) if face == SIDE => {
                let gradient = (2.0 * p.truncate()).extend(profile.about(p.z).b);
                (p.truncate().length_squared() - profile.radius_squared(p.z)).abs() / gradient.length().max(1e-100)
            }
            _ if face == SIDE => FAR,
            _ => (p - [self.planes.low, self.planes.high][face % 2])[face / 2].abs(),
        };
        (0..FACES.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(SIDE)
    }

    /// A point of the box around it.
    pub fn random_point(&self, random: &mut Random) -> DVec3 {
        let shares = DVec3::new(random.uniform(), random.uniform(), random.uniform());
        self.to_world.transform_point3(self.bounds.low + shares * self.bounds.size())
    }

    /// A ray from outside the box around it. Parallel rays cover that box evenly, whatever its shape.
    pub fn random_ray(&self, random: &mut Random) -> Ray {
        // In a frame where the box is a unit cube.
        let (radius, direction) = (0.75_f64.sqrt(), random.on_sphere());
        let (u, v) = direction.any_orthonormal_pair();
        let offset = random.on_circle() * radius * random.uniform().sqrt();
        let origin = offset.x * u + offset.y * v - radius * direction;
        Ray {
            origin: self.to_world.transform_point3(self.bounds.center() + origin * self.bounds.size()),
            direction: self.to_world.transform_vector3(direction * self.bounds.size()).normalize(),
        }
    }
}
