//! What the user wrote, in SI.

mod geometry;
mod loads;

use std::collections::HashSet;

use glam::DVec2;

pub(super) use loads::{Footprint, Load, Loading, Row};

use super::material::{Material, Term};
use super::mesh::{Mesh, Site};
use super::supports::{Kind, Support};
use crate::error::Result;
use crate::formats::number::significant;
use crate::scene::{Field, Place, units, unknown};

/// In metres.
const SIZES: std::ops::RangeInclusive<f64> = 1e-10..=1e7;
const MAX_TERMS: usize = 32;
const MAX_STEPS: u64 = 100_000;
const MAX_PROBES: usize = 1000;
/// By default. Near the limit load, the deflection is then within 1 %.
const LAYERS: u64 = 6;
/// Between two rows of a history, by default: with creep, and with plasticity alone.
const STEPS: [u64; 2] = [20, 10];

pub(super) struct Probe {
    pub name: String,
    pub position: DVec2,
    pub site: Site,
}

pub(super) struct Setup {
    pub mesh: Mesh,
    /// Whether the mesh takes a polygon for a curve, without being asked to.
    pub is_smoothed: bool,
    pub thickness: f64,
    /// In Pa. The material's other stresses are in units of this.
    pub young_modulus: f64,
    pub material: Material,
    pub supports: Vec<Support>,
    pub supports_place: Place,
    pub loading: Loading,
    /// The steps that lead to each row.
    pub steps: Vec<u64>,
    /// Whether the first of them are divided further, to follow creep.
    pub grades_steps: bool,
    pub probes: Vec<Probe>,
    pub multigrid: bool,
}

impl Setup {
    pub fn read(root: &Field) -> Result<Self> {
        let thickness = size(&root.require("thickness")?)?;
        let layers = root.optional("layers", |layers| layers.count(2..=32))?.unwrap_or(LAYERS);
        let (young_modulus, material) = material(&root.require("material")?, layers as usize)?;
        if material.is_plastic() {
            root.assume("layers", layers);
        }
        let loading = Loading::read(&root.require("load")?)?;
        let multigrid = root.choice_or_first("preconditioner", &[("multigrid", true), ("jacobi", false)])?;

        let supports = root.require("supports")?;
        if !supports.is_object() {
            return Err(supports.error(r#"expected supports by name, such as {"outline": "clamped"}"#));
        }
        let entries = supports.entries()?;
        let mut points = entries
            .iter()
            .filter_map(|(_, entry)| entry.optional("position", point).transpose())
            .collect::<Result<Vec<_>>>()?;
        points.extend(
            loading
                .loads
                .iter()
                .filter_map(|load| if let Footprint::Point(at) = load.footprint { Some(at) } else { None }),
        );
        let is_simple = |name: &str| supports.get(name).is_some_and(|kind| kind.as_text() == Some("simple"));
        let (mesh, is_smoothed) = geometry::read(&root.require("geometry")?, points, is_simple)?;

        let probe = |(name, field): &(&str, Field)| {
            let position = point(field)?;
            let site = mesh.locate(position).ok_or_else(|| field.error("this point is not on the plate"))?;
            Ok(Probe { name: name.to_string(), position, site })
        };
        Ok(Self {
            probes: root.named("probes", MAX_PROBES)?.iter().map(probe).collect::<Result<_>>()?,
            supports: all_supports(&entries, &mesh)?,
            supports_place: supports.place(),
            steps: steps(root, &loading.rows, &material)?,
            grades_steps: root.get("steps").is_none(),
            mesh,
            is_smoothed,
            thickness,
            young_modulus,
            material,
            loading,
            multigrid,
        })
    }
}

fn size(field: &Field) -> Result<f64> {
    Some(field.positive(units::LENGTH)?)
        .filter(|size| SIZES.contains(size))
        .ok_or_else(|| field.error("a size must be from 0.1 nm to 10,000 km"))
}

fn point(field: &Field) -> Result<DVec2> {
    let point = DVec2::from(field.array(|coordinate| coordinate.quantity(units::LENGTH))?);
    (point.abs().max_element() <= *SIZES.end())
        .then_some(point)
        .ok_or_else(|| field.error("a length may be 10,000 km at most"))
}

fn material(field: &Field, layers: usize) -> Result<(f64, Material)> {
    field.keys(&["young_modulus", "poisson_ratio", "yield_stress", "hardening_modulus", "prony"])?;
    let modulus = field.require("young_modulus")?.positive(units::STRESS)?;
    let ratio = field.require("poisson_ratio")?;
    let poisson = Some(ratio.number()?)
        .filter(|ratio| (-0.99..=0.5).contains(ratio))
        .ok_or_else(|| ratio.error("must be from -0.99 to 0.5"))?;
    let relative = |key: &str, least: f64, most: f64| {
        field.optional(key, |stress| {
            let share = Some(stress.quantity(units::STRESS)? / modulus).filter(|share| (least..=most).contains(share));
            share.ok_or_else(|| {
                stress.error(format!("must be from {} to {most} times Young's modulus", significant(least, 1)))
            })
        })
    };
    let (yield_stress, hardening) = (relative("yield_stress", 1e-7, 1.0)?, relative("hardening_modulus", 0.0, 100.0)?);
    if hardening.is_some() && yield_stress.is_none() {
        return Err(field.error("hardening needs a \"yield_stress\""));
    }
    let term = |item: &Field| {
        item.keys(&["fraction", "time"])?;
        Ok(Term { fraction: item.require("fraction")?.ratio()?, time: item.require("time")?.positive(units::TIME)? })
    };
    let terms: Vec<Term> =
        field.optional("prony", Field::items)?.unwrap_or_default().iter().map(term).collect::<Result<_>>()?;
    if terms.len() > MAX_TERMS || terms.iter().map(|term| term.fraction).sum::<f64>() > 1.0 + 1e-9 {
        return Err(field
            .require("prony")?
            .error(format!("there may be {MAX_TERMS} terms, whose fractions add up to 1 at most")));
    }
    Ok((modulus, Material::new(poisson, yield_stress, hardening.unwrap_or(0.0), terms, layers)))
}

/// An edge that is called free is so, whichever other name covers it.
fn all_supports(entries: &[(&str, Field)], mesh: &Mesh) -> Result<Vec<Support>> {
    let all = entries.iter().map(|(name, field)| support(name, field, mesh)).collect::<Result<Vec<_>>>()?;
    let (free, mut held): (Vec<_>, Vec<_>) = all.into_iter().partition(|support| support.kind == Kind::Free);
    let free: HashSet<[u32; 2]> = free.into_iter().flat_map(|support| support.edges).collect();
    held.iter_mut().for_each(|support| support.edges.retain(|edge| !free.contains(edge)));
    Ok(held)
}

fn support(name: &str, field: &Field, mesh: &Mesh) -> Result<Support> {
    field.check_name(name)?;
    let mut support = Support { name: name.into(), kind: Kind::Simple, edges: Vec::new(), points: Vec::new() };
    if field.is_list() {
        return Err(field.error("write a point support as {\"position\": [x, y]}"));
    } else if field.as_text().is_none() {
        let (_, at) = field.variant(&["position"])?;
        let site = mesh.locate(point(&at)?).ok_or_else(|| at.error("this point is not on the plate"))?;
        let node = mesh.triangles[site.triangle][site.weights.max_position()];
        if site.weights.max_element() < 0.95 && mesh.is_imported {
            let [x, y] = mesh.nodes[node as usize].to_array().map(|coordinate| significant(coordinate, 7));
            return Err(at.error(format!("a point support needs a node; the nearest is at ({x}, {y}) m")));
        }
        support.points.push(node);
        return Ok(support);
    }
    let kinds =
        [("simple", Kind::Simple), ("clamped", Kind::Clamped), ("symmetry", Kind::Symmetry), ("free", Kind::Free)];
    let kind = field.choice("support", &kinds)?;
    if let Some((_, curves)) = mesh.curves.iter().find(|curve| curve.0 == name) {
        support.edges =
            mesh.edges.iter().filter(|edge| curves.binary_search(&edge.curve).is_ok()).map(|edge| edge.nodes).collect();
    } else if let Some((_, nodes)) = mesh.points.iter().find(|point| point.0 == name) {
        if kind == Kind::Symmetry {
            return Err(field.error("a point has no line of symmetry"));
        }
        support.points.clone_from(nodes);
    } else {
        let names: Vec<&str> =
            mesh.curves.iter().map(|curve| &*curve.0).chain(mesh.points.iter().map(|point| &*point.0)).collect();
        let hint = match (mesh.is_imported, names.is_empty()) {
            (true, true) => " (the mesh has no physical curves or points; MSH 2.2 loses them under Mesh.SaveAll)",
            (true, false) => " (a physical point counts only if it is embedded in the surface)",
            (false, _) => "",
        };
        return Err(field.error(unknown("edge", name, &names) + hint));
    }
    Ok(Support { kind, ..support })
}

fn steps(root: &Field, rows: &[Row], material: &Material) -> Result<Vec<u64>> {
    let field = root.get("steps");
    let given = field
        .iter()
        .flat_map(Field::one_or_many)
        .map(|count| count.count(1..=MAX_STEPS))
        .collect::<Result<Vec<_>>>()?;
    let list = field.as_ref().filter(|field| field.is_list());
    if let Some(list) = list.filter(|_| given.len() + 1 != rows.len()) {
        return Err(list.error(format!(
            "the history has {} intervals between its rows, but this list has {}",
            rows.len() - 1,
            given.len()
        )));
    }
    let count = |(index, row): (usize, &Row)| {
        let before = index.checked_sub(1).map(|index| &rows[index]);
        let creeps = !material.terms.is_empty() && before.is_some_and(|before| before.time < row.time);
        let changes = before.map_or(row.sizes.iter().any(|&size| size != 0.0), |before| before.sizes != row.sizes);
        let chosen = if list.is_some() { given.get(index.wrapping_sub(1)) } else { given.first() };
        // Where the path makes no difference, one step is exact.
        if creeps || changes && material.is_plastic() {
            chosen.copied().unwrap_or(STEPS[usize::from(!creeps)])
        } else {
            1
        }
    };
    let steps: Vec<u64> = rows.iter().enumerate().map(count).collect();
    (steps.iter().sum::<u64>() <= 100 * MAX_STEPS)
        .then_some(steps)
        .ok_or_else(|| root.error("a history may take 1e7 steps at most"))
}
