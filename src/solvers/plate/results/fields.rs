//! Fields at the nodes, in SI.

use glam::{DVec3, DVec4, Vec4};
use rayon::prelude::*;

use crate::scene::units::{LENGTH, MOMENT, NONE, STRESS};
use crate::solvers::plate::kernels::Sections;
use crate::solvers::plate::material::{to_cartesian_axes, von_mises};
use crate::solvers::plate::mesh::Site;
use crate::solvers::plate::model::{Model, PER_TASK};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field {
    Deflection,
    SlopeX,
    SlopeY,
    MomentX,
    MomentY,
    MomentXy,
    Moment,
    Stress,
    PlasticStrain,
    PlasticDepth,
}

const COUNT: usize = 10;
/// Each field, with its name, description and unit. The last two are for plastic plates only.
pub(super) const FIELDS: [(Field, &str, &str, &str); COUNT] = [
    (Field::Deflection, "deflection", "Deflection", LENGTH.unit),
    (Field::SlopeX, "slope_x", "Slope along x", NONE),
    (Field::SlopeY, "slope_y", "Slope along y", NONE),
    (Field::MomentX, "moment_x", "Bending moment Mx", MOMENT.unit),
    (Field::MomentY, "moment_y", "Bending moment My", MOMENT.unit),
    (Field::MomentXy, "moment_xy", "Twisting moment Mxy", MOMENT.unit),
    (Field::Moment, "moment", "Principal moment of the larger size", MOMENT.unit),
    (Field::Stress, "stress", "Von Mises stress at the surface", STRESS.unit),
    (Field::PlasticStrain, "plastic_strain", "Equivalent plastic strain at the surface", NONE),
    (Field::PlasticDepth, "plastic_depth", "Share of the thickness that has yielded", NONE),
];

pub(super) fn present(model: &Model) -> &'static [(Field, &'static str, &'static str, &'static str)] {
    &FIELDS[..if model.setup.material.is_plastic() { COUNT } else { Field::PlasticStrain as usize }]
}

#[derive(Clone)]
pub(crate) struct Fields {
    pub(super) nodes: Vec<[f64; COUNT]>,
    /// The share of the area whose surface has yielded.
    pub(super) plastic_share: f64,
}

impl Fields {
    pub(super) fn unloaded(model: &Model) -> Self {
        Self { nodes: vec![[0.0; COUNT]; model.positions.len()], plastic_share: 0.0 }
    }

    /// Each element's values are extrapolated to its corners, and a node takes their mean.
    pub fn recover(model: &Model, motion: &[f64], sections: &[Sections]) -> Self {
        let (setup, material) = (&model.setup, &model.setup.material);
        let node = |node: usize| {
            let (mut moment, mut surface) = (DVec4::ZERO, DVec4::ZERO);
            for (element, corner) in model.corners_at(node) {
                let [own, next, last] =
                    [0, 1, 2].map(|i| sections[element][(corner + i) % 3].map(|part| Vec4::from(part).as_dvec4()));
                let extrapolated = |part: usize| (5.0 * own[part] - next[part] - last[part]) / 3.0;
                // The yielded depth goes in steps, which cannot be extrapolated.
                moment += extrapolated(0).truncate().extend(own[0].w);
                surface += extrapolated(1);
            }
            let [moment, surface] = [moment, surface].map(|sum| sum / model.corners_at(node).len() as f64);
            let plastic_strain = surface.w.max(0.0);
            let limit = material.yield_limit(plastic_strain);
            // A sagging moment is positive.
            let m = -model.force_unit * to_cartesian_axes(moment.truncate());
            let mean = (m.x + m.y) / 2.0;
            let own = DVec3::from_slice(&motion[3 * node..]) * model.deflection_unit
                / DVec3::new(1.0, model.span, model.span);
            let radius = ((m.x - m.y) / 2.0).hypot(m.z);
            // In pure twist the two are of one size, and rounding must not choose.
            let principal = mean + radius.copysign(mean + 1e-4 * radius);
            let stress = setup.young_modulus * von_mises(surface.truncate()).min(limit);
            [own.x, own.y, own.z, m.x, m.y, m.z, principal, stress, plastic_strain, moment.w].map(|value| value + 0.0)
        };
        let yielded = |element: usize| sections[element].iter().filter(|point| point[1][3] > 0.0).count() as f64 / 3.0;
        let areas = (0..sections.len())
            .filter(|_| material.is_plastic())
            .map(|element| (setup.mesh.area(element), yielded(element)));
        let (whole, plastic) =
            areas.fold((f64::MIN_POSITIVE, 0.0), |sums, (area, share)| (sums.0 + area, sums.1 + area * share));
        Self {
            nodes: (0..model.positions.len()).into_par_iter().with_min_len(PER_TASK).map(node).collect(),
            plastic_share: plastic / whole,
        }
    }

    pub(super) fn values(&self, field: Field) -> Vec<f64> {
        self.nodes.iter().map(|node| node[field as usize]).collect()
    }

    /// The node at which a field is largest in magnitude, and that magnitude.
    pub(super) fn peak(&self, field: Field) -> (usize, f64) {
        self.nodes
            .iter()
            .map(|node| node[field as usize].abs())
            .enumerate()
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or_default()
    }

    pub(super) fn at(&self, model: &Model, field: Field, site: Site) -> f64 {
        let corners = model.nodes_of(site.triangle).map(|node| &self.nodes[node]);
        if field != Field::Deflection {
            return site.weights.dot(corners.map(|corner| corner[field as usize]).into());
        }
        let shapes = model.element(site.triangle).deflection_shapes(site.weights);
        shapes
            .iter()
            .zip(corners)
            .map(|(shape, corner)| shape.dot(DVec3::from_slice(corner) * DVec3::new(1.0, model.span, model.span)))
            .sum()
    }
}
