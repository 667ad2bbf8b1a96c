//! `parts`: what ions can hit.

use glam::{DAffine3, DVec3};

use super::values::{PLACEMENT_KEYS, name, non_negative, non_negative_or, placement, positive, quantity, size};
use crate::error::Result;
use crate::numerics::bounds::Bounds;
use crate::scene::Field;
use crate::scene::units::LENGTH;
use crate::solvers::beam::files::{self, Findings};
use crate::solvers::beam::shapes::{self, Triangle};

const KINDS: [&str; 6] = ["stl", "box", "cylinder", "tube", "disc", "revolved"];
/// Fates have twelve bits.
const MAX_PARTS: usize = 1000;

pub(super) fn placed(triangles: Vec<Triangle>, to_world: DAffine3) -> Vec<Triangle> {
    triangles.into_iter().map(|corners| corners.map(|corner| to_world.transform_point3(corner))).collect()
}

pub(super) fn read(root: &Field, findings: &mut Findings) -> Result<Vec<(String, Vec<Triangle>)>> {
    let part = |item: Field| {
        item.keys(&[&KINDS[..], &PLACEMENT_KEYS].concat())?;
        item.require("name")?;
        let (kind, field) = item.exactly_one(&KINDS)?;
        Ok((name(&item)?.unwrap_or_default(), placed(triangles(kind, &field, findings)?, placement(&item)?)))
    };
    root.list("parts", MAX_PARTS)?.into_iter().map(part).collect()
}

fn triangles(kind: &str, field: &Field, findings: &mut Findings) -> Result<Vec<Triangle>> {
    let outline = match kind {
        "stl" => return field.keys(files::MESH_KEYS).and_then(|()| files::mesh(field, findings)),
        "box" => {
            field.keys(&["size"])?;
            let high = DVec3::from(field.require("size")?.array(|side| positive(side, LENGTH))?) / 2.0;
            return Ok(shapes::cuboid(Bounds { low: -high, high }));
        }
        "cylinder" | "tube" => {
            field.keys(&["radius", "length", "sides"])?;
            let (r, z) = (size(field, "radius")?, size(field, "length")? / 2.0);
            if kind == "tube" { vec![[r, -z], [r, z]] } else { vec![[0.0, -z], [r, -z], [r, z], [0.0, z]] }
        }
        "disc" => {
            field.keys(&["radius", "inner_radius", "sides"])?;
            let (inner, outer) = (non_negative_or(field, "inner_radius", LENGTH, 0.0)?, size(field, "radius")?);
            if inner >= outer {
                return Err(field.error("\"radius\" must exceed \"inner_radius\""));
            }
            vec![[inner, 0.0], [outer, 0.0]]
        }
        _ => {
            field.keys(&["points", "sides"])?;
            let corner = |pair: &Field| {
                let corner = pair.array(|field| quantity(field, LENGTH))?;
                non_negative(&pair.items()?[0], LENGTH).map(|_| corner)
            };
            field.require("points")?.items()?.iter().map(corner).collect::<Result<_>>()?
        }
    };
    let triangles = shapes::revolved(&outline, field.count_or("sides", 3..=100_000, 64)? as usize);
    if triangles.is_empty() { Err(field.error("these points sweep no surface")) } else { Ok(triangles) }
}
