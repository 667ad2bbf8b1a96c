//! Where a thing stands, and which way it faces.

use glam::{DAffine3, DMat3, DVec3};

use super::{Field, units};
use crate::error::Result;

impl Field<'_> {
    /// Turns about the origin by `axis` or `rotation`, then moves the origin to `position`, which `point` reads.
    pub fn placement(&self, point: fn(&Field) -> Result<DVec3>) -> Result<DAffine3> {
        let mut turn = DMat3::IDENTITY;
        match self.at_most_one(&["axis", "rotation"])? {
            Some(("axis", axis)) => turn = frame_along(axis.direction()?),
            Some((_, rotations)) => {
                for rotation in rotations.one_or_many() {
                    rotation.keys(&["axis", "angle"])?;
                    let angle = rotation.require("angle")?.quantity(units::ANGLE)?;
                    turn = DMat3::from_axis_angle(rotation.require("axis")?.direction()?, angle) * turn;
                }
            }
            None => {}
        }
        // Right angles are made exact, so that faces meant to touch do.
        let exact = |entry: f64| if (entry - entry.round()).abs() < 1e-13 { entry.round() } else { entry };
        let turn = DMat3::from_cols_array(&turn.to_cols_array().map(exact));
        Ok(DAffine3::from_mat3_translation(turn, self.optional("position", point)?.unwrap_or_default()))
    }
}

/// A frame whose z is `axis`, reached by the shortest turn.
pub(crate) fn frame_along(axis: DVec3) -> DMat3 {
    let DVec3 { x, y, z } = axis;
    if z < -1.0 + 1e-12 {
        return DMat3::from_cols(DVec3::X, DVec3::NEG_Y, DVec3::NEG_Z);
    }
    // Written out so that turns onto an axis are exact.
    let width = DVec3::new(1.0 - x * x / (1.0 + z), -x * y / (1.0 + z), -x).normalize();
    DMat3::from_cols(width, axis.cross(width), axis)
}
