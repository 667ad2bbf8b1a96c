//! Axes and sets of bins: uniform, listed, or graded in segments.

use super::Field;
use super::units::Dimension;
use crate::error::Result;
use crate::formats::number::tidy;

const MAX_BINS: u64 = 1 << 20;

impl Field<'_> {
    /// The strictly increasing edges of one or more bins.
    pub fn edges(&self, dimension: Dimension) -> Result<Vec<f64>> {
        self.keys(&["from", "to", "count", "edges", "segments"])?;
        let (form, field) = self.exactly_one(&["to", "edges", "segments"])?;
        let mut edges = Vec::new();
        match form {
            "edges" => {
                self.keys(&["edges"])?;
                for edge in field.items()? {
                    edges.push(edge.quantity(dimension)?);
                }
            }
            "to" => {
                edges.push(self.require("from")?.quantity(dimension)?);
                self.append_segment(&mut edges, dimension)?;
            }
            _ => {
                self.keys(&["from", "segments"])?;
                edges.push(self.require("from")?.quantity(dimension)?);
                for segment in field.items()? {
                    segment.keys(&["to", "count", "growth"])?;
                    segment.append_segment(&mut edges, dimension)?;
                }
            }
        }
        if edges.len() < 2 {
            return Err(field.error("there must be at least one bin"));
        }
        match edges.windows(2).position(|pair| pair[0].partial_cmp(&pair[1]) != Some(std::cmp::Ordering::Less)) {
            Some(bin) => Err(field.error(format!("edges must increase, but bin {bin} does not end above its start"))),
            None => Ok(edges),
        }
    }

    /// Appends `count` bins, each `growth` times as wide as the one before.
    fn append_segment(&self, edges: &mut Vec<f64>, dimension: Dimension) -> Result<()> {
        let (from, to) = (edges[edges.len() - 1], self.require("to")?.quantity(dimension)?);
        let count = self.require("count")?.count(1..=MAX_BINS + 1 - edges.len() as u64)?;
        let rate = self.optional("growth", Field::ratio)?.unwrap_or(1.0).ln();
        let share = |i: f64| {
            if rate == 0.0 { i / count as f64 } else { (rate * i).exp_m1() / (rate * count as f64).exp_m1() }
        };
        // An edge that should be zero must not come out as 1e-17.
        let clean = |edge: f64| if edge.abs() < 1e-14 * from.abs() { 0.0 } else { tidy(edge) };
        edges.extend((1..count).map(|i| clean(from + (to - from) * share(i as f64))));
        edges.push(to);
        Ok(())
    }
}
