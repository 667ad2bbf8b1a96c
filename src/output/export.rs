//! Files for other programs, which are written as they arise so that a long run's memory stays flat.

use std::sync::Arc;

use glam::DVec3;

use super::folder::{Draft, Folder};
use super::{Quantity, Surface};
use crate::error::Result;
use crate::formats::{matrix_market, npy, vtk};

/// The stem of a run's frames.
pub(super) const FRAMES: &str = "fields";

pub(crate) enum Export {
    /// A Matrix Market vector.
    Column { name: &'static str, values: Vec<f64> },
    /// Fields at the nodes of a surface, in SI. Those with a time form a series, in which this is `number`.
    Frame { surface: Arc<Surface>, time: Option<f64>, number: usize, fields: Vec<(&'static str, Vec<f64>)> },
    /// The same for results on the cells of one grid.
    Grid { time: f64, number: usize, fields: Vec<Quantity> },
    /// The same for points in space, such as particles.
    Cloud { points: Vec<DVec3>, time: f64, number: usize, fields: Vec<(&'static str, Vec<f64>)> },
}

/// A run's files so far. None is in place before the run's own summary is.
pub(crate) struct Writer<'a> {
    folder: &'a Folder,
    draft: Option<Draft<'a>>,
    /// The time and file of each frame.
    series: Vec<(f64, String)>,
}

impl<'a> Writer<'a> {
    pub fn new(folder: &'a Folder) -> Self {
        Self { folder, draft: None, series: Vec::new() }
    }

    fn take_draft(&mut self) -> Result<Draft<'a>> {
        self.draft.take().map_or_else(|| self.folder.draft(), Ok)
    }

    pub fn export(&mut self, export: Export) -> Result<()> {
        let mut draft = self.take_draft()?;
        match export {
            Export::Column { name, values } => {
                draft.write(&format!("{name}.mtx"), |out| matrix_market::write_column(out, &values))?
            }
            Export::Frame { surface, time, number, fields } => {
                let nodes: Vec<DVec3> = surface.nodes.iter().map(|node| node.extend(0.0)).collect();
                let name = self.frame(time, number, "vtu");
                draft.write(&name, |out| vtk::write_cells(out, &nodes, &surface.triangles, &fields))?;
            }
            Export::Grid { time, number, fields } => {
                let named = Vec::from_iter(fields.iter().map(|field| (field.name.clone(), field.values())));
                if let Some(edges) = fields.first().and_then(Quantity::placed_edges) {
                    draft.write(&self.frame(Some(time), number, "vtr"), |out| {
                        vtk::write_rectilinear(out, edges, &named)
                    })?;
                }
                for field in &fields {
                    draft.write(&format!("{FRAMES}.{number:04}.{}.npy", field.name), |out| {
                        npy::write(out, &field.shape(), &field.values)
                    })?;
                }
            }
            Export::Cloud { points, time, number, fields } => {
                let vertices: Vec<[u32; 1]> = (0..points.len() as u32).map(|point| [point]).collect();
                let name = self.frame(Some(time), number, "vtu");
                draft.write(&name, |out| vtk::write_cells(out, &points, &vertices, &fields))?;
            }
        }
        self.draft = Some(draft);
        Ok(())
    }

    /// Names the file of a frame, and enters it in the series.
    fn frame(&mut self, time: Option<f64>, number: usize, ending: &str) -> String {
        let Some(time) = time else { return format!("{FRAMES}.{ending}") };
        let name = format!("{FRAMES}.{number:04}.{ending}");
        // ParaView would overlay the two sides of a jump, if they had one time.
        let earliest = self.series.last().map_or(f64::MIN, |last| last.0 + 1e-9 * last.0.abs().max(1e-9));
        self.series.push((time.max(earliest), name.clone()));
        name
    }

    pub(super) fn into_draft(mut self) -> Result<Draft<'a>> {
        let mut draft = self.take_draft()?;
        if !self.series.is_empty() {
            draft.write(&format!("{FRAMES}.pvd"), |out| vtk::write_series(out, &self.series))?;
        }
        Ok(draft)
    }
}
