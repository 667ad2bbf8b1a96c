//! The map of PSI's Ring cyclotron: CARBONCYCL's first four numbers, labelled blocks, and a record for each radius.

use super::carboncycl::{Map, body, counts, numbers};
use super::cells::words;

/// The error is what follows the file's name in a message.
pub(crate) fn parse(text: &str) -> Result<Map, String> {
    let lines: Vec<(usize, &str)> = body(text).collect();
    let last = lines.last().map_or(1, |line| line.0);
    let blocks: Vec<&[(usize, &str)]> = lines.chunk_by(|_, next| !next.1.contains('=')).collect();
    let labelled = |label: &'static str| {
        let is_label = move |word: &str| word.to_uppercase().starts_with(label);
        blocks.iter().filter(move |block| words(block[0].1, true).next().is_some_and(is_label))
    };
    let sizes = labelled("LPAR").next().ok_or(": found no line LPAR=; the file is truncated, or no PSI RING map")?;
    let head = numbers(blocks[0], text)?;
    if head.len() != 4 {
        return Err(format!(":{}: expected four numbers before the labels, found {}", lines[0].0, head.len()));
    }
    let [_, radii, angles, ..] = numbers(&sizes[1..], text)?[..] else {
        return Err(format!(":{}: the counts of radii and angles are missing, or the file is truncated", sizes[0].0));
    };
    let (angles, radii) = counts(angles, radii)?;
    let mut values = Vec::new();
    for record in labelled("LREC") {
        // Bz, and its first three derivatives along the azimuth.
        let runs = numbers(&record[1..], text)?;
        if runs.len() < 4 * angles && record[record.len() - 1].0 == last {
            break;
        } else if runs.len() != 4 * angles {
            return Err(format!(":{}: this record has {} numbers, not 4 × {angles}", record[0].0, runs.len()));
        }
        values.extend(&runs[..angles]);
    }
    match values.len() / angles {
        found if found < radii => {
            Err(format!(":{last}: the file is truncated: it declares {radii} radii, and has {found}"))
        }
        found if found > radii => Err(format!(":{last}: the file declares {radii} radii, but has {found}")),
        _ => Ok(Map::new(&head, angles, values)),
    }
}
