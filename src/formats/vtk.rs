//! VTK's XML files, which ParaView opens.

use std::io::{self, Write};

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
    writeln!(out, r#"<?xml version="1.0"?>"#)?;
    writeln!(out, r#"<VTKFile type="RectilinearGrid" version="1.0" byte_order="LittleEndian" header_type="UInt64">"#)?;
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

fn write_array(out: &mut dyn Write, name: &str, values: impl ExactSizeIterator<Item = f64>) -> io::Result<()> {
    let mut bytes = (8 * values.len() as u64).to_le_bytes().to_vec();
    bytes.extend(values.flat_map(f64::to_le_bytes));
    writeln!(out, r#"<DataArray type="Float64" Name="{}" format="binary">{}</DataArray>"#, escape(name), base64(&bytes))
}
