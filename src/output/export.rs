//! Files for other programs, which are written as they arise so that a long run's memory stays flat.

use std::io::{self, Write};
use std::sync::Arc;

use glam::DVec3;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::folder::Folder;
use super::{Quantity, Surface, Warning};
use crate::error::Result;
use crate::formats::{matrix_market, npy, vtk};

/// The stem of a run's frames.
pub(super) const FRAMES: &str = "fields";

#[derive(Clone, Debug)]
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

/// What a run has exported so far.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Frames {
    pub(super) files: IndexSet<String>,
    /// The time and file of each frame.
    series: Vec<(f64, String)>,
    /// The files that were gone when the run was resumed.
    lost: usize,
}

impl Frames {
    pub(super) fn add(&mut self, folder: &mut Folder, export: &Export) -> Result<()> {
        match export {
            Export::Column { name, values } => {
                self.write(folder, format!("{name}.mtx"), |out| matrix_market::write_column(out, values))
            }
            Export::Frame { surface, time, number, fields } => {
                let nodes: Vec<DVec3> = surface.nodes.iter().map(|node| node.extend(0.0)).collect();
                let name = self.frame(*time, *number, "vtu");
                self.write(folder, name, |out| vtk::write_cells(out, &nodes, &surface.triangles, fields))
            }
            Export::Grid { time, number, fields } => {
                let named = Vec::from_iter(fields.iter().map(|field| (field.name.clone(), field.values())));
                if let Some(edges) = fields.first().and_then(Quantity::placed_edges) {
                    let name = self.frame(Some(*time), *number, "vtr");
                    self.write(folder, name, |out| vtk::write_rectilinear(out, edges, &named))?;
                }
                fields.iter().try_for_each(|field| {
                    let name = format!("{FRAMES}.{number:04}.{}.npy", field.name);
                    self.write(folder, name, |out| npy::write(out, &field.shape(), &field.values))
                })
            }
            Export::Cloud { points, time, number, fields } => {
                let vertices: Vec<[u32; 1]> = (0..points.len() as u32).map(|point| [point]).collect();
                let name = self.frame(Some(*time), *number, "vtu");
                self.write(folder, name, |out| vtk::write_cells(out, points, &vertices, fields))
            }
        }
    }

    fn write(
        &mut self,
        folder: &mut Folder,
        name: String,
        contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        folder.write(&name, contents)?;
        self.files.insert(name);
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

    pub(super) fn retain(&mut self, mut is_kept: impl FnMut(&str) -> bool) {
        let before = self.files.len();
        self.files.retain(|name| is_kept(name));
        self.lost += before - self.files.len();
        self.series.retain(|(_, name)| self.files.contains(name));
    }

    pub fn warning(&self) -> Option<Warning> {
        let message =
            format!("{} files of earlier frames were gone from the folder when the run was resumed", self.lost);
        (self.lost > 0).then(|| Warning::new("missing_frames", message))
    }

    pub(super) fn write_series(&self, folder: &mut Folder) -> Result<()> {
        if self.series.is_empty() {
            return Ok(());
        }
        folder.write(&format!("{FRAMES}.pvd"), |out| vtk::write_series(out, &self.series))
    }
}
