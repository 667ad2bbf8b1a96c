//! A stored response, applied to a new spectrum without new transport.

use super::spectrum::{Part, Spectrum};
use crate::error::{Error, Result};
use crate::formats::number::significant;
use crate::output::{Quantity, Warning};
use crate::scene::units::ENERGY;

/// The share of a spectrum that may lie where the response is unknown: rounding only.
const UNCOVERED: f64 = 1e-9;
/// The estimated error from the width of the columns that is worth a warning.
const NOTABLE_ERROR: f64 = 0.02;

/// The axis that makes a tally a response.
pub(crate) const RESPONSE_AXIS: &str = "source_energy";

/// Folds each response among `stored` results. Like the tallies, the outcome is per source photon.
pub(crate) fn fold(stored: &[Quantity], spectrum: &Spectrum) -> Result<(Vec<Quantity>, Vec<Warning>)> {
    let (mut folded, mut warnings) = (Vec::new(), Vec::new());
    for response in stored {
        let Some(tally) = response.name.strip_prefix("tally.") else { continue };
        let Some(edges) = response.edges(RESPONSE_AXIS) else { continue };
        let column_facts = |kind: &str| {
            let facts = stored.iter().find(|result| result.name == format!("{kind}.{tally}"));
            let facts = facts.map(Quantity::values).filter(|facts| facts.len() + 1 == edges.len());
            facts.ok_or_else(|| Error::input(format!("the summary lacks {kind}.{tally}")))
        };
        let (means, spreads) = (column_facts("source_energy")?, column_facts("source_spread")?);
        let (sizes, steps) = sizes_and_steps(response, means.len());
        let parts: Vec<Part> = edges.windows(2).map(|bin| spectrum.within(bin[0], bin[1])).collect();
        // A column from which the run drew no photon is unknown.
        let shares: Vec<f64> =
            parts.iter().zip(&sizes).map(|(part, size)| if size.is_nan() { 0.0 } else { part.share }).collect();
        let uncovered = 1.0 - shares.iter().sum::<f64>();
        if uncovered > UNCOVERED {
            return Err(Error::input(format!(
                "{} % of the spectrum lies where {} is unknown: outside its source energies, [{}, {}) keV, or in a bin from which the run drew no photon",
                significant(100.0 * uncovered, 3),
                response.name,
                edges[0],
                edges[edges.len() - 1]
            )));
        }
        let (mut error, mut total) = (0.0, 0.0);
        for column in (0..shares.len()).filter(|&column| shares[column] > 0.0) {
            let mismatch = (parts[column].mean - means[column]).abs() + (parts[column].spread - spreads[column]).abs();
            // With no neighbour to go by, the response is taken to change as fast as the energy.
            let slope = (steps[column] / (edges[column + 1] - edges[column])).max(sizes[column] / means[column]);
            error += shares[column] * mismatch * slope;
            total += shares[column] * sizes[column];
        }
        if error > NOTABLE_ERROR * total {
            let message = format!(
                "{}: this spectrum differs from the run's within the source bins, which may misplace about {} % of the result; \
                 make those bins narrower",
                response.name,
                significant(100.0 * error / total, 1)
            );
            warnings.push(Warning::new("coarse_response", message));
        }
        folded.push(combine(response, &shares));
    }
    if folded.is_empty() {
        return Err(Error::input(format!("the run has no response to fold: no tally has bins in {RESPONSE_AXIS}")));
    }
    folded.push(Quantity::exact(
        "source_energy",
        "Mean energy of a source photon",
        ENERGY.unit,
        spectrum.mean_energy(),
    ));
    Ok((folded, warnings))
}

fn response_axis(response: &Quantity) -> usize {
    response.axes.iter().position(|axis| axis.name == RESPONSE_AXIS).unwrap_or_default()
}

/// Each column's sum, NaN if it is unknown; and its larger distance from a neighbour, summed over bins.
fn sizes_and_steps(response: &Quantity, columns: usize) -> (Vec<f64>, Vec<f64>) {
    let axis = response_axis(response);
    let (mut sizes, mut rises) = (vec![f64::NAN; columns], vec![0.0; columns + 1]);
    for (index, &value) in response.values.iter().enumerate().filter(|(_, value)| value.is_finite()) {
        let column = response.bin(index, axis);
        sizes[column] = sizes[column].max(0.0) + value;
        if column > 0 {
            rises[column] += (value - response.values[index - response.stride(axis)]).abs().max(0.0);
        }
    }
    (sizes, rises.windows(2).map(|pair| pair[0].max(pair[1])).collect())
}

/// Columns come from different histories, so their errors add in quadrature.
fn combine(response: &Quantity, shares: &[f64]) -> Quantity {
    let axis = response_axis(response);
    let stride = response.stride(axis);
    let length = response.values.len() / shares.len();
    let (mut values, mut variances) = (vec![0.0; length], vec![0.0; length]);
    for (index, value) in response.values.iter().enumerate() {
        let share = shares[response.bin(index, axis)];
        if share > 0.0 {
            let target = index / (stride * shares.len()) * stride + index % stride;
            values[target] += share * value;
            variances[target] += (share * response.sigma(index).unwrap_or(f64::NAN)).powi(2);
        }
    }
    let mut folded =
        Quantity::exact(&response.name, response.description.trim_end_matches(" of each energy"), &response.unit, 0.0);
    folded.axes = response.axes.iter().filter(|axis| axis.name != RESPONSE_AXIS).cloned().collect();
    Quantity { values, sigmas: Some(variances.into_iter().map(f64::sqrt).collect()), ..folded }
}
