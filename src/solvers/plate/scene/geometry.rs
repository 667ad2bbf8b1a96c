//! The plate's shape, and its mesh.

use glam::DVec2;

use super::{point, size};
use crate::error::Result;
use crate::scene::{Field, units};
use crate::solvers::plate::mesh::shape::Shape;
use crate::solvers::plate::mesh::{self, Domain, Mesh, bounds};

const MAX_HOLES: usize = 10_000;
const MAX_CORNERS: usize = 10_000;
/// Of the plate's size: boundaries that come closer touch.
const CONTACT: f64 = 1e-6;

pub(super) fn shape(field: &Field) -> Result<Shape> {
    let (kind, content) = field.variant(&["rectangle", "circle", "polygon"])?;
    content.keys(match kind {
        "rectangle" => &["x", "y"],
        "circle" => &["center", "radius"],
        _ => &["points"],
    })?;
    if kind == "circle" {
        return Ok(Shape::Circle {
            center: point(&content.require("center")?)?,
            radius: size(&content.require("radius")?)?,
        });
    } else if kind == "rectangle" {
        let extent = |key: &str| {
            let field = content.require(key)?;
            Some(point(&field)?)
                .filter(|ends| ends.y > ends.x)
                .ok_or_else(|| field.error("expected [from, to], with the second above the first"))
        };
        let (x, y) = (extent("x")?, extent("y")?);
        return Ok(Shape::Polygon([(0, 0), (1, 0), (1, 1), (0, 1)].map(|(i, j)| DVec2::new(x[i], y[j])).into()));
    }
    let list = content.require("points")?;
    let mut corners = list.items()?.iter().map(point).collect::<Result<Vec<_>>>()?;
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    if !(3..=MAX_CORNERS).contains(&corners.len()) {
        return Err(list.error(format!("a polygon has from 3 to {MAX_CORNERS} corners")));
    }
    let [low, high] = bounds(corners.iter().copied());
    let shape = Shape::Polygon(corners);
    match shape.self_contact(CONTACT * low.distance(high)) {
        Some([i, j]) => {
            Err(list.error(format!("the polygon crosses or touches itself, at its sides {} and {}", i + 1, j + 1)))
        }
        None => Ok(shape),
    }
}

/// The mesh, and whether it takes a polygon for a curve. `points` become nodes of a generated one;
/// `is_simple` tells which names are simply supported.
pub(super) fn read(field: &Field, points: Vec<DVec2>, is_simple: impl Fn(&str) -> bool) -> Result<(Mesh, bool)> {
    field.keys(&["outline", "holes", "element_size", "smooth_polygons", "mesh"])?;
    let (kind, content) = field.exactly_one(&["outline", "mesh"])?;
    if kind == "mesh" {
        field.keys(&["mesh"])?;
        content.keys(&["file", "unit"])?;
        let unit = content.require("unit")?;
        let unit = units::factor(unit.text()?, units::LENGTH).map_err(|cause| unit.error(cause))?;
        return Ok((mesh::import(&content.require("file")?.file()?, unit)?, false));
    }
    let holes = field.optional("holes", Field::items)?.unwrap_or_default();
    if holes.len() > MAX_HOLES {
        return Err(field.error(format!("there are {} holes; the limit is {MAX_HOLES}", holes.len())));
    }
    let shapes = [&content].into_iter().chain(&holes).map(shape).collect::<Result<Vec<_>>>()?;
    check_holes(&shapes, &holes)?;

    let sides: Vec<String> = match &shapes[0] {
        Shape::Circle { .. } => vec!["rim".into()],
        Shape::Polygon(_) if content.get("rectangle").is_some() => {
            ["bottom", "right", "top", "left"].map(String::from).into()
        }
        Shape::Polygon(corners) => (1..=corners.len()).map(|side| format!("side{side}")).collect(),
    };
    let (outer, all) = (sides.len(), sides.len() + holes.len());
    let mut names = vec![("outline".into(), (0..outer).collect())];
    names.extend((outer < all).then(|| ("holes".into(), (outer..all).collect())));
    let singles = sides.into_iter().chain((1..=holes.len()).map(|hole| format!("hole{hole}")));
    names.extend(singles.enumerate().map(|(curve, name)| (name, vec![curve])));

    let smooths = field.optional("smooth_polygons", Field::flag)?;
    let is_smooth = |(name, _): &&(String, Vec<usize>)| smooths.unwrap_or_else(|| is_simple(name));
    let element_size = field.require("element_size")?;
    let domain = Domain {
        shapes,
        curves: [(0..outer).collect()].into_iter().chain((outer..all).map(|curve| vec![curve])).collect(),
        smooth: names.iter().filter(is_smooth).flat_map(|name| name.1.clone()).collect(),
        points,
        element_size: size(&element_size)?,
    };
    let (mesh, is_smoothed) = mesh::generate(&domain).map_err(|cause| element_size.error(cause))?;
    Ok((Mesh { curves: names, ..mesh }, is_smoothed && smooths.is_none()))
}

fn check_holes(shapes: &[Shape], fields: &[Field]) -> Result<()> {
    let [low, high] = bounds(shapes[0].as_polygon());
    let touches = |a: &Shape, b: &Shape| a.gap(b) <= CONTACT * low.distance(high);
    for (index, (hole, field)) in shapes[1..].iter().zip(fields).enumerate() {
        let overlaps = |other: &Shape| {
            touches(hole, other) || other.distance(hole.start()) < 0.0 || hole.distance(other.start()) < 0.0
        };
        if touches(hole, &shapes[0]) || shapes[0].distance(hole.start()) > 0.0 {
            return Err(field.error(format!("hole{} is not wholly inside the outline", index + 1)));
        } else if let Some(other) = shapes[1..=index].iter().position(overlaps) {
            return Err(field.error(format!("hole{} overlaps or touches hole{}", index + 1, other + 1)));
        } else if hole.area().sqrt() < 10.0 * CONTACT * low.distance(high) {
            return Err(field.error("this hole is too small for the plate to be meshed"));
        }
    }
    Ok(())
}
