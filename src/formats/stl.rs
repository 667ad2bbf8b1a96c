//! STL meshes, binary and text.
//!
//! An error is what follows the file's name in a message.

use std::io::Cursor;

use super::numeral::real;
use super::text::{self, quoted};

type Triangle = [[f64; 3]; 3];

const HEADER: usize = 84;
const RECORD: usize = 50;

/// The triangles, whose vertices are finite.
pub(crate) fn parse(mut bytes: Vec<u8>) -> Result<Vec<Triangle>, String> {
    let declared = bytes.get(80..).and_then(|rest| rest.first_chunk()).map(|&count| u32::from_le_bytes(count) as usize);
    let held = bytes.len().saturating_sub(HEADER) / RECORD;
    // The header of a binary file may start with "solid" too; its length tells it apart.
    if declared != Some(held) {
        return match (text::decode(bytes), declared) {
            (Some(text), _) => from_text(&text),
            (None, None) => Err(": the file is truncated: it ends in its header".into()),
            (None, Some(declared)) => {
                let fault = if held < declared { "truncated" } else { "damaged" };
                Err(format!(": the file is {fault}, or no STL: it declares {declared} triangles, and has {held}"))
            }
        };
    }
    // stl_io goes by that word alone.
    bytes[0] = b'\n';
    let mut input = Cursor::new(bytes);
    let faces = stl_io::create_stl_reader(&mut input).map_err(|cause| format!(": {cause}"))?;
    let triangle = |(index, face): (usize, std::io::Result<stl_io::Triangle>)| {
        let vertices = face.map_err(|cause| format!(": {cause}"))?.vertices.map(|vertex| vertex.0.map(f64::from));
        let is_finite = vertices.as_flattened().iter().all(|x| x.is_finite());
        is_finite.then_some(vertices).ok_or_else(|| format!(": triangle {index} has a vertex that is not finite"))
    };
    (1..).zip(faces).map(triangle).collect()
}

/// stl_io would stop after the first solid, round to f32, and name no line.
fn from_text(text: &str) -> Result<Vec<Triangle>, String> {
    let (mut triangles, mut vertices) = (Vec::new(), Vec::new());
    let (mut started, mut is_open) = (false, false);
    let last = text.lines().count();
    for (line, content) in (1..).zip(text.lines()) {
        let mut words = content.split_whitespace();
        let Some(keyword) = words.next() else { continue };
        let is = |word: &str| keyword.eq_ignore_ascii_case(word);
        if is("solid") || is("facet") {
            (started, is_open) = (true, true);
        } else if !started || is("outer") || is("endloop") || keyword.starts_with('#') {
        } else if is("endsolid") && vertices.is_empty() {
            is_open = false;
        } else if is_open && line == last {
            break;
        } else if is("vertex") {
            let mut next = || words.next().map(real);
            let [Some(Some(x)), Some(Some(y)), Some(Some(z)), None] = [next(), next(), next(), next()] else {
                return Err(format!(":{line}: a vertex needs three finite numbers"));
            };
            vertices.push([x, y, z]);
        } else if is("endfacet") || is("endsolid") {
            let count = vertices.len();
            triangles.push(*vertices.as_array().ok_or_else(|| format!(":{line}: a facet has {count} vertices"))?);
            vertices.clear();
        } else {
            return Err(format!(":{line}: {} is no word of STL", quoted(keyword)));
        }
    }
    match (started, is_open) {
        (false, _) => Err(": it is no STL file: found no line that starts with \"solid\"".into()),
        (_, true) => Err(format!(":{last}: the file is truncated: it has no \"endsolid\"")),
        _ => Ok(triangles),
    }
}
