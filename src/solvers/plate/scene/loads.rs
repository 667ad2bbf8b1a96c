//! Loads, and their history.

use glam::DVec2;

use super::{geometry, point};
use crate::error::Result;
use crate::scene::units::{self, Dimension};
use crate::scene::{Field, Place, Table};
use crate::solvers::plate::mesh::shape::Shape;

const MAX_LOADS: usize = 1000;
const MAX_ROWS: usize = 100_000;

pub(crate) enum Footprint {
    Everywhere,
    Patch(Shape),
    Point(DVec2),
}

pub(crate) struct Load {
    pub footprint: Footprint,
    pub place: Place,
}

/// A moment of the history, and the size of each load then: in Pa, or in N at a point.
#[derive(Clone)]
pub(crate) struct Row {
    pub time: f64,
    pub sizes: Vec<f64>,
}

pub(crate) struct Loading {
    pub loads: Vec<Load>,
    /// The plate is unloaded until it jumps to the first.
    pub rows: Vec<Row>,
    /// Whether any load is a table, so that results are arrays.
    pub is_history: bool,
}

impl Loading {
    pub(super) fn read(field: &Field) -> Result<Self> {
        field.keys(&["pressure", "patches", "points"])?;
        let mut given: Vec<(Footprint, Field, Field, Dimension)> = Vec::new();
        given.extend(field.get("pressure").map(|size| (Footprint::Everywhere, size.clone(), size, units::PRESSURE)));
        for patch in field.optional("patches", Field::items)?.unwrap_or_default() {
            patch.keys(&["shape", "pressure"])?;
            let shape = patch.require("shape")?;
            given.push((
                Footprint::Patch(geometry::shape(&shape)?),
                shape,
                patch.require("pressure")?,
                units::PRESSURE,
            ));
        }
        for item in field.optional("points", Field::items)?.unwrap_or_default() {
            item.keys(&["position", "force"])?;
            let position = item.require("position")?;
            given.push((Footprint::Point(point(&position)?), position, item.require("force")?, units::FORCE));
        }
        if !(1..=MAX_LOADS).contains(&given.len()) {
            return Err(
                field.error(format!("give a \"pressure\", \"patches\" or \"points\": from 1 to {MAX_LOADS} loads"))
            );
        }

        let (mut loads, mut tables, mut times) = (Vec::new(), Vec::new(), Vec::new());
        for (footprint, place, size, dimension) in given {
            loads.push(Load { footprint, place: place.place() });
            if size.is_object() {
                let table = Table::read(&size.variant(&["table"])?.1, [units::TIME, dimension])?;
                // Each time, and whether it is the second of a jump.
                times.extend(
                    table.0.iter().enumerate().map(|(i, row)| (row[0] + 0.0, i > 0 && table.0[i - 1][0] == row[0])),
                );
                tables.push(table);
            } else {
                tables.push(Table(vec![[0.0, size.quantity(dimension)?]]));
            }
        }
        let is_history = !times.is_empty();
        times.extend((!is_history).then_some((0.0, false)));
        times.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        times.dedup();
        if times.len() > MAX_ROWS {
            return Err(field.error(format!("a history may have {MAX_ROWS} rows at most")));
        }
        let row = |(time, is_after): (f64, bool)| Row {
            time,
            sizes: tables.iter().map(|table| table.at(time)[usize::from(is_after)]).collect(),
        };
        Ok(Self { loads, rows: times.into_iter().map(row).collect(), is_history })
    }
}
