//! The discrete Kirchhoff triangle (Batoz, Bathe and Ho, 1980), in difference form.
//! Twin: `shaders/plate/element.wgsl`.
//!
//! A node's motion is (w, ∂w/∂x, ∂w/∂y). An element sees only its bend: the motions of corners 1
//! and 2 less the rigid motion of corner 0, whose force follows from equilibrium. No rounding can
//! then give a rigid motion any stiffness.

use glam::{DMat3, DVec2, DVec3};

use super::material::to_diagonal_axes;

/// For corners 1 and 2: a bend, or the forces and moments that answer one.
pub(super) type Pair = [DVec3; 2];

/// The blocks of a symmetric 6 × 6 matrix: corner 1 with itself, 1 with 2, and 2 with itself.
pub(super) type Stiffness = [DMat3; 3];

/// A [`Stiffness`] as a GPU stores it: the diagonal of each outer block and its entries
/// (xy, xz, yz), around the columns of the middle one.
pub(super) type PackedStiffness = [[f32; 3]; 7];

pub(super) fn pack([first, mixed, second]: &Stiffness) -> PackedStiffness {
    let halves =
        |m: &DMat3| [DVec3::new(m.x_axis.x, m.y_axis.y, m.z_axis.z), DVec3::new(m.y_axis.x, m.z_axis.x, m.z_axis.y)];
    let ([a, b], [c, d]) = (halves(first), halves(second));
    [a, b, mixed.x_axis, mixed.y_axis, mixed.z_axis, c, d].map(|part| part.as_vec3().into())
}

pub(super) fn unpack(packed: &PackedStiffness) -> Stiffness {
    let [a, b, x, y, z, c, d] = packed.map(|part| DVec3::from(part.map(f64::from)));
    let whole =
        |on: DVec3, off: DVec3| DMat3::from_cols_array(&[on.x, off.x, off.y, off.x, on.y, off.z, off.y, off.z, on.z]);
    [whole(a, b), DMat3::from_cols(x, y, z), whole(c, d)]
}

/// Carries a rigid motion along `offset`.
pub(super) fn rigid(offset: DVec2) -> DMat3 {
    DMat3::from_cols(DVec3::X, DVec3::new(offset.x, 1.0, 0.0), DVec3::new(offset.y, 0.0, 1.0))
}

/// What a node's motion adds to that at the middle of its side to `other`, where w is cubic and
/// the slope across is linear.
pub(super) fn to_middle(other: DVec2) -> DMat3 {
    let along = other / other.length_squared();
    let column = |unit: DVec2| {
        let slope = unit / 2.0 - 0.75 * along * other.dot(unit);
        DVec3::new(other.dot(unit) / 8.0, slope.x, slope.y)
    };
    DMat3::from_cols(DVec3::new(0.5, -1.5 * along.x, -1.5 * along.y), column(DVec2::X), column(DVec2::Y))
}

/// Corners 1 and 2, as seen from corner 0.
#[derive(Clone, Copy)]
pub(super) struct Element(pub [DVec2; 2]);

impl Element {
    fn corners(&self) -> [DVec2; 3] {
        [DVec2::ZERO, self.0[0], self.0[1]]
    }

    pub fn area(&self) -> f64 {
        self.0[0].perp_dot(self.0[1]) / 2.0
    }

    pub fn bend(&self, motions: [DVec3; 3]) -> Pair {
        let [own, others @ ..] = motions;
        [0, 1].map(|i| others[i] - own - DVec3::X * self.0[i].dot(DVec2::new(own.y, own.z)))
    }

    /// The force and moments on any corner.
    pub fn force_on(&self, corner: usize, forces: &Pair) -> DVec3 {
        let arms = forces[0].x * self.0[0] + forces[1].x * self.0[1];
        if corner > 0 { forces[corner - 1] } else { -(forces[0] + forces[1] + DVec3::new(0.0, arms.x, arms.y)) }
    }

    /// From each half of a bend to the curvature, at the integration point near corner `point`.
    pub fn curvatures(&self, point: usize) -> [DMat3; 2] {
        let corners = self.corners();
        let weight = |corner: usize| if corner == point { 2.0 / 3.0 } else { 1.0 / 6.0 };
        let gradient =
            |corner: usize| (corners[(corner + 2) % 3] - corners[(corner + 1) % 3]).perp() / (2.0 * self.area());
        // Of slopes that follow a shape function with the gradient g.
        let curvature = |g: DVec2| {
            DMat3::from_cols(
                DVec3::ZERO,
                to_diagonal_axes(DVec3::new(g.x, 0.0, g.y)),
                to_diagonal_axes(DVec3::new(0.0, g.y, g.x)),
            )
        };
        [1, 2].map(|own| {
            let side = |other: usize| {
                curvature(4.0 * (weight(own) * gradient(other) + weight(other) * gradient(own)))
                    * to_middle(corners[other] - corners[own])
            };
            curvature((4.0 * weight(own) - 1.0) * gradient(own)) + side(0) + side(3 - own)
        })
    }

    /// The blocks of the 9 × 9 stiffness in the row of `corner`.
    pub fn stiffness_row(&self, corner: usize, [first, mixed, second]: &Stiffness) -> [DMat3; 3] {
        let (rows, carry) = ([[*first, *mixed], [mixed.transpose(), *second]], self.0.map(rigid));
        let row = match corner {
            0 => [0, 1].map(|j| -(carry[0].transpose() * rows[0][j] + carry[1].transpose() * rows[1][j])),
            _ => rows[corner - 1],
        };
        [-(row[0] * carry[0] + row[1] * carry[1]), row[0], row[1]]
    }

    /// What each corner's motion adds to w at barycentric `weights`: the cubic that is exact for quadratics.
    pub fn deflection_shapes(&self, weights: DVec3) -> [DVec3; 3] {
        let (corners, bubble) = (self.corners(), weights.element_product());
        [0, 1, 2].map(|own| {
            let others = [(own + 1) % 3, (own + 2) % 3];
            let slope: DVec2 = others
                .map(|other| (corners[other] - corners[own]) * (weights[own].powi(2) * weights[other] + bubble / 2.0))
                .iter()
                .sum();
            DVec3::new(weights[own].powi(2) * (3.0 - 2.0 * weights[own]) + 2.0 * bubble, slope.x, slope.y)
        })
    }
}
