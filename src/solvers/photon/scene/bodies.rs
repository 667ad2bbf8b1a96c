//! Bodies: their shapes and placement.

use glam::DVec3;

use super::materials::Library;
use super::{CM_PER_M, coordinate, extent, point, size};
use crate::error::Result;
use crate::scene::{Field, Place, units};
use crate::solvers::photon::geometry::solid::{Profile, Solid};
use crate::solvers::photon::geometry::{Bounds, MAX_BODIES};

pub(crate) struct Body {
    pub name: String,
    pub material: usize,
    /// For legends.
    pub material_name: Option<String>,
    pub priority: f64,
    /// Its position in the scene's list.
    pub listed: usize,
    pub place: Place,
}

/// The bodies and their solids, by priority.
pub(super) fn read(list: &Field, library: &mut Library) -> Result<(Vec<Body>, Vec<Solid>)> {
    let fields = list.items()?;
    if fields.len() > MAX_BODIES {
        return Err(list.error(format!("there are {} bodies; the limit is {MAX_BODIES}", fields.len())));
    }
    let mut bodies: Vec<(Body, Solid)> = Vec::new();
    for (listed, field) in fields.iter().enumerate() {
        field.keys(&["name", "material", "priority", "shape", "position", "axis", "rotation"])?;
        let name_field = field.require("name")?;
        let name = name_field.name()?;
        if name == "surroundings" || bodies.iter().any(|(body, _)| body.name == name) {
            return Err(name_field.error(format!("the name {name:?} is already taken")));
        }
        let material = field.require("material")?;
        field.assume("priority", 0);
        let body = Body {
            name: name.into(),
            material: library.select(&material)?,
            material_name: material.as_text().map(str::to_owned),
            // Adding zero makes -0 sort as 0.
            priority: field.optional("priority", Field::number)?.unwrap_or(0.0) + 0.0,
            listed,
            place: field.place(),
        };
        bodies.push((body, shape(&field.require("shape")?)?.placed(field.placement(point)?)));
    }
    bodies.sort_by(|a, b| a.0.priority.total_cmp(&b.0.priority));
    Ok(bodies.into_iter().unzip())
}

fn shape(field: &Field) -> Result<Solid> {
    let (kind, shape) = field.variant(&["cylinder", "cone", "sphere", "ellipsoid", "box", "slab", "quadric"])?;
    shape.keys(match kind {
        "cylinder" | "cone" => &["radius", "z"],
        "sphere" => &["radius"],
        "ellipsoid" => &["semi_axes"],
        "box" => &["x", "y", "z", "size"],
        "slab" => &["z"],
        _ => &["a", "b", "c", "z"],
    })?;
    let z = || extent(&shape.require("z")?);
    let profile = match kind {
        "sphere" => return Ok(Solid::ellipsoid(DVec3::splat(size(&shape.require("radius")?)?))),
        "ellipsoid" => return Ok(Solid::ellipsoid(shape.require("semi_axes")?.array(size)?.into())),
        "box" => return cuboid(&shape),
        "slab" => return Ok(Solid::slab(z()?)),
        "cylinder" => Profile { a: size(&shape.require("radius")?)?.powi(2), b: 0.0, c: 0.0 },
        "cone" => {
            let radius = |field: &Field| if coordinate(field)? == 0.0 { Ok(0.0) } else { size(field) };
            let ([first, second], z) = (shape.require("radius")?.array(radius)?, z()?);
            let slope = (second - first) / (z[1] - z[0]);
            Profile { a: first * first, b: 2.0 * first * slope, c: slope * slope }.about(-z[0])
        }
        _ => Profile {
            a: shape.optional("a", |field| field.quantity(units::AREA))?.unwrap_or(0.0) * CM_PER_M.powi(2),
            b: shape.optional("b", coordinate)?.unwrap_or(0.0),
            c: shape.optional("c", Field::number)?.unwrap_or(0.0),
        },
    };
    if profile.c.abs() > 1e8 || profile.a.abs() > 1e18 {
        return Err(shape.error("this shape is too flat or too wide to be traced"));
    }
    Solid::quadric(profile, z()?).ok_or_else(|| shape.error("this shape has no width anywhere between its planes"))
}

fn cuboid(shape: &Field) -> Result<Solid> {
    if let Some(field) = shape.get("size") {
        for axis in ["x", "y", "z"] {
            shape.at_most_one(&["size", axis])?;
        }
        let half = DVec3::from(field.array(size)?) / 2.0;
        return Ok(Solid::cuboid(Bounds { low: -half, high: half }));
    }
    let (x, y, z) = (extent(&shape.require("x")?)?, extent(&shape.require("y")?)?, extent(&shape.require("z")?)?);
    Ok(Solid::cuboid(Bounds { low: DVec3::new(x[0], y[0], z[0]), high: DVec3::new(x[1], y[1], z[1]) }))
}
