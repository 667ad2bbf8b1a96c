//! OPAL's CARBONCYCL map: first radius and step, first angle and step, the counts of angles and radii, and Bz.
//!
//! An error is what follows the file's name in a message.

use super::cells::{self, content};
use super::numeral::{self, Marks, real};

/// A median-plane map as it is stored: in mm, degrees and kG.
pub(crate) struct Map {
    /// Radius and angle.
    pub first: [f64; 2],
    pub step: [f64; 2],
    pub angles: usize,
    /// Azimuth fastest.
    pub values: Vec<f64>,
}

impl Map {
    /// From the first four numbers of a file. A step of -k stands for 1/k.
    pub(super) fn new(head: &[f64], angles: usize, values: Vec<f64>) -> Self {
        let step = [head[1], head[3]].map(|step| if step < 0.0 { -step.recip() } else { step });
        Self { first: [head[0], head[2]], step, angles, values }
    }
}

pub(crate) fn parse(text: &str) -> Result<Map, String> {
    let lines: Vec<(usize, &str)> = body(text).collect();
    let mut values = numbers(&lines, text)?;
    let last = lines.last().map_or(1, |line| line.0);
    let head: Vec<f64> = values.drain(..values.len().min(6)).collect();
    let [.., angles, radii] = *head.as_array::<6>().ok_or(": the file is truncated: it ends in its header")?;
    let (angles, radii) = counts(angles, radii)?;
    let (found, declared) = (values.len(), format!("declares {radii} radii × {angles} angles"));
    if found < radii.saturating_mul(angles) {
        return Err(format!(":{last}: the file is truncated: it {declared}, and has {found} values"));
    } else if found > radii * angles {
        return Err(format!(":{last}: the file {declared}, but has {found} values"));
    }
    Ok(Map::new(&head, angles, values))
}

pub(super) fn counts(angles: f64, radii: f64) -> Result<(usize, usize), String> {
    let count = |value| numeral::whole(value).filter(|&count| count > 0);
    count(angles)
        .zip(count(radii))
        .ok_or(format!(": the header's counts, {angles} angles and {radii} radii, are wrong"))
}

/// The lines that hold something, after any titles.
pub(super) fn body(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.lines()).filter_map(|(line, text)| Some((line, content(text)?)));
    let is_prose = |text| words(text).filter(|word| word.starts_with(char::is_alphabetic)).count() > 1;
    lines.skip_while(move |&(_, text)| words(text).next().and_then(real).is_none() || is_prose(text))
}

/// All the numbers on these `lines` of `text`.
pub(super) fn numbers(lines: &[(usize, &str)], text: &str) -> Result<Vec<f64>, String> {
    let (mut values, mut marks) = (Vec::new(), Marks::default());
    for &(line, content) in lines {
        for word in words(content) {
            values.push(real(word).ok_or_else(|| {
                let is_cut = word.as_bytes().as_ptr_range().end == text.as_bytes().as_ptr_range().end;
                format!(":{line}: {}{}", if is_cut { "the file is truncated: " } else { "" }, numeral::fault(word))
            })?);
            marks.see(line, word);
        }
    }
    marks.check(lines.first().is_some_and(|line| line.1.contains(';'))).map(|()| values)
}

/// In Fortran's fixed columns, a minus sign touches the number before it.
fn words(line: &str) -> impl Iterator<Item = &str> {
    cells::words(line, false).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let touching = rest.as_bytes().windows(2).position(|pair| pair[0].is_ascii_digit() && pair[1] == b'-');
            let word;
            (word, rest) = rest.split_at(touching.map_or(rest.len(), |at| at + 1));
            (!word.is_empty()).then_some(word)
        })
    })
}
