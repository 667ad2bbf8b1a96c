//! VTK's XML files, which ParaView opens.

use std::io::{self, Write};

use glam::DVec3;

use super::markup::{base64, escape};

/// Writes a `.vtr` grid and named fields on its cells, whose last axis varies fastest. An axis
/// with one edge is flat.
pub(crate) fn write_rectilinear(
    out: &mut dyn Write,
    edges: [&[f64]; 3],
    fields: &[(String, &[f64])],
) -> io::Result<()> {
    let extent = edges.map(|edges| format!("0 {}", edges.len() - 1)).join(" ");
    let [nx, ny, nz] = edges.map(|edges| (edges.len() - 1).max(1));
    write_head(out, "RectilinearGrid")?;
    writeln!(out, r#"<RectilinearGrid WholeExtent="{extent}"><Piece Extent="{extent}">"#)?;
    writeln!(out, r#"<CellData Scalars="{}">"#, fields.first().map_or(String::new(), |field| escape(&field.0)))?;
    for (name, values) in fields {
        // In VTK the first axis varies fastest.
        let cell = |i: usize| values[(i % nx * ny + i / nx % ny) * nz + i / (nx * ny)];
        write_array(out, name, (0..values.len()).map(cell))?;
    }
    writeln!(out, "</CellData><Coordinates>")?;
    for (name, edges) in ["x", "y", "z"].into_iter().zip(edges) {
        write_array(out, name, edges.iter().copied())?;
    }
    writeln!(out, "</Coordinates></Piece></RectilinearGrid></VTKFile>")
}

/// Writes a `.vtu` mesh of vertices or triangles, and named fields at its nodes.
pub(crate) fn write_cells<const CORNERS: usize>(
    out: &mut dyn Write,
    nodes: &[DVec3],
    cells: &[[u32; CORNERS]],
    fields: &[(&str, Vec<f64>)],
) -> io::Result<()> {
    let cell_type: u8 = if CORNERS == 1 { 1 } else { 5 };
    write_head(out, "UnstructuredGrid")?;
    writeln!(out, r#"<UnstructuredGrid><Piece NumberOfPoints="{}" NumberOfCells="{}">"#, nodes.len(), cells.len())?;
    writeln!(out, r#"<PointData Scalars="{}">"#, fields.first().map_or(String::new(), |field| escape(field.0)))?;
    for (name, values) in fields {
        write_array(out, name, values.iter().copied())?;
    }
    writeln!(out, "</PointData><Points>")?;
    let coordinates = nodes.iter().flat_map(|node| node.to_array());
    write_bytes(out, r#"type="Float64" NumberOfComponents="3""#, coordinates.flat_map(f64::to_le_bytes))?;
    writeln!(out, "</Points><Cells>")?;
    write_bytes(
        out,
        r#"type="Int32" Name="connectivity""#,
        cells.as_flattened().iter().flat_map(|node| node.to_le_bytes()),
    )?;
    write_bytes(
        out,
        r#"type="Int32" Name="offsets""#,
        (1..=cells.len() as u32).flat_map(|cell| (CORNERS as u32 * cell).to_le_bytes()),
    )?;
    write_bytes(out, r#"type="UInt8" Name="types""#, cells.iter().map(|_| cell_type))?;
    writeln!(out, "</Cells></Piece></UnstructuredGrid></VTKFile>")
}

/// Writes a `.pvd` list of times and files.
pub(crate) fn write_series(out: &mut dyn Write, frames: &[(f64, String)]) -> io::Result<()> {
    write_head(out, "Collection")?;
    writeln!(out, "<Collection>")?;
    for (time, file) in frames {
        writeln!(out, r#"<DataSet timestep="{time:?}" file="{}"/>"#, escape(file))?;
    }
    writeln!(out, "</Collection></VTKFile>")
}

fn write_head(out: &mut dyn Write, kind: &str) -> io::Result<()> {
    writeln!(out, r#"<?xml version="1.0"?>"#)?;
    writeln!(out, r#"<VTKFile type="{kind}" version="1.0" byte_order="LittleEndian" header_type="UInt64">"#)
}

fn write_array(out: &mut dyn Write, name: &str, values: impl Iterator<Item = f64>) -> io::Result<()> {
    write_bytes(out, &format!(r#"type="Float64" Name="{}""#, escape(name)), values.flat_map(f64::to_le_bytes))
}

fn write_bytes(out: &mut dyn Write, attributes: &str, contents: impl Iterator<Item = u8>) -> io::Result<()> {
    let mut bytes: Vec<u8> = [0; 8].into_iter().chain(contents).collect();
    let length = bytes.len() as u64 - 8;
    bytes[..8].copy_from_slice(&length.to_le_bytes());
    writeln!(out, r#"<DataArray {attributes} format="binary">{}</DataArray>"#, base64(&bytes))
}
