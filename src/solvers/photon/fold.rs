//! A stored response, applied to a new spectrum without new transport.

use super::spectrum::Spectrum;
use crate::error::{Error, Result};
use crate::formats::number::significant;
use crate::output::{Quantity, Warning};
use crate::scene::units::ENERGY;

/// The share of a spectrum that may lie where the response is unknown: rounding only.
const UNCOVERED: f64 = 1e-9;
/// The mean mismatch of energies within the response's bins that is worth a warning.
const NOTABLE_MISMATCH: f64 = 0.01;

/// The axis that makes a tally a response.
pub(crate) const RESPONSE_AXIS: &str = "source_energy";

/// Folds each response among `stored` results. Like the tallies, the outcome is per source photon.
pub(crate) fn fold(stored: &[Quantity], spectrum: &Spectrum) -> Result<(Vec<Quantity>, Vec<Warning>)> {
    let (mut folded, mut warnings) = (Vec::new(), Vec::new());
    for response in stored {
        let Some(tally) = response.name.strip_prefix("tally.") else { continue };
        let Some(edges) = response.edges(RESPONSE_AXIS) else { continue };
        let energies = stored.iter().find(|result| result.name == format!("source_energy.{tally}"));
        let energies = energies.filter(|energies| energies.values.len() + 1 == edges.len());
        let energies = energies.ok_or_else(|| Error::input(format!("the summary lacks source_energy.{tally}")))?;

        // A column that the run's own source left empty is unknown.
        let known =
            |(bin, energy): (&[f64], &f64)| if energy.is_nan() { (0.0, 0.0) } else { spectrum.within(bin[0], bin[1]) };
        let columns: Vec<(f64, f64)> = edges.windows(2).zip(&energies.values).map(known).collect();
        let shares: Vec<f64> = columns.iter().map(|column| column.0).collect();
        let uncovered = 1.0 - shares.iter().sum::<f64>();
        if uncovered > UNCOVERED {
            return Err(Error::input(format!(
                "{} % of the spectrum lies where {} is unknown: outside its source energies, [{}, {}) keV, or in a bin that its source left empty",
                significant(100.0 * uncovered, 3),
                response.name,
                edges[0],
                edges[edges.len() - 1]
            )));
        }
        let used = columns.iter().zip(&energies.values).filter(|(column, _)| column.0 > 0.0);
        let mismatch: f64 = used.map(|((share, new), old)| share * (new / old - 1.0).abs()).sum();
        if mismatch > NOTABLE_MISMATCH {
            let mismatch = significant(100.0 * mismatch, 2);
            let message = format!(
                "{}: its source bins are too coarse for this spectrum, whose energies are off by {mismatch} % on average",
                response.name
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

/// Columns come from different histories, so their errors add in quadrature.
fn combine(response: &Quantity, shares: &[f64]) -> Quantity {
    let axis = response.axes.iter().position(|axis| axis.name == RESPONSE_AXIS).unwrap_or_default();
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
