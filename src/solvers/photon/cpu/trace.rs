//! One flight. Twin: `shaders/photon/trace.wgsl`.

use super::{Photon, Worker};
use crate::solvers::photon::geometry::{Ray, Segment};
use crate::solvers::photon::scene::Estimator;

impl Worker<'_> {
    /// Scores the flight and what escapes. Returns the photon at its collision, if it has one.
    pub(super) fn trace(&mut self, photon: Photon) -> Option<Photon> {
        let model = self.model;
        let point = model.grid.locate(photon.energy);
        let mu = |segment: &Segment| point.read(&model.medium(segment.region).attenuation).element_sum();
        let segments = self.walker.walk(&model.setup.solids, &photon.ray);
        let u = self.random.uniform();

        // The optical depth of the collision, and the share of the weight that gets there.
        let (mut depth, mut colliding) = (-(-u).ln_1p(), 1.0);
        let weighted = model.setup.estimator == Estimator::Weighted;
        if weighted {
            let mut total = 0.0_f64;
            for segment in segments {
                let entering = Photon { weight: photon.weight * (-total).exp(), ..photon };
                self.scorer.track(&entering, *segment, mu(segment), &self.random);
                total += mu(segment) * segment.length();
            }
            self.scorer.escape(&Photon { weight: photon.weight * (-total).exp(), ..photon }, segments, &self.random);
            colliding = -(-total).exp_m1();
            depth = -(-u * colliding).ln_1p();
        }

        for segment in segments {
            let thickness = mu(segment) * segment.length();
            let collides = depth < thickness;
            let end = if collides { segment.start + depth / mu(segment) } else { segment.end };
            if !weighted {
                self.scorer.track(&photon, Segment { end, ..*segment }, 0.0, &self.random);
            }
            if collides {
                let ray = Ray { origin: photon.ray.at(end), ..photon.ray };
                return Some(Photon { ray, weight: photon.weight * colliding, region: Some(segment.region), ..photon });
            }
            depth -= thickness;
        }
        if !weighted {
            self.scorer.escape(&photon, segments, &self.random);
        }
        None
    }
}
