//! Choosing figures for an array: histograms, maps, or cuts through its largest value.

use super::figure::Series;
use super::{Content, Coordinates, Figure, Label, Quantity, Shading};
use crate::scene::units::Units;

/// An axis of no more bins than this is drawn as several curves rather than as a map.
const FEW_BINS: usize = 4;
const MAX_SERIES: usize = 10;

/// A view of an array along some axes, with the others held at its largest value.
struct Cut<'a> {
    result: &'a Quantity,
    peak: usize,
    units: &'a Units,
}

pub(super) fn of(result: &Quantity, stem: &str, units: &Units) -> Vec<Figure> {
    let defined = result.values.iter().enumerate().filter(|(_, value)| value.is_finite());
    let cut = Cut { result, units, peak: defined.max_by(|a, b| a.1.total_cmp(b.1)).map_or(0, |largest| largest.0) };
    let varying = (0..result.axes.len()).filter(|&axis| result.axes[axis].len() > 1);
    let (mut binned, labelled): (Vec<usize>, Vec<usize>) = varying.partition(|&axis| cut.bins(axis).is_some());
    let mut curves = labelled;
    if let Some(few) = binned.iter().position(|&axis| binned.len() == 2 && result.axes[axis].len() <= FEW_BINS) {
        curves.insert(0, binned.remove(few));
    }
    let mut figures = match binned[..] {
        [] => Vec::new(),
        [x] => vec![cut.steps(x, &curves)],
        [x, y] if result.shading != Shading::Amounts => vec![cut.map(x, y)],
        [x, y, z] if result.shading != Shading::Amounts => vec![cut.map(x, z), cut.map(x, y), cut.steps(z, &[])],
        // Depth and source energy run along the page.
        [y, x] => vec![cut.map(x, y)],
        [a, b, c, ..] => vec![cut.map(c, a), cut.map(a, b), cut.steps(c, &[])],
    };
    let several = figures.len() > 1;
    for (number, figure) in (1..).zip(&mut figures) {
        figure.name = if several { format!("{stem}.{number}") } else { stem.into() };
    }
    figures
}

impl Cut<'_> {
    /// The unit and edges of an axis of bins, and whether its values are sums.
    fn bins(&self, axis: usize) -> Option<(&str, &[f64], bool)> {
        match &self.result.axes[axis].coordinates {
            Coordinates::Bins { unit, edges, summed } => Some((unit, edges, *summed)),
            _ => None,
        }
    }

    fn edges(&self, axis: usize) -> Vec<f64> {
        self.bins(axis).map(|bins| bins.1.to_vec()).unwrap_or_default()
    }

    fn label(&self, axis: usize) -> Label {
        Label::new(&self.result.axes[axis].name.replace('_', " "), self.bins(axis).map_or("", |bins| bins.0))
    }

    /// The label of the values. Sums are divided by the widths of their bins along `axes`.
    fn value_label(&self, axes: &[usize]) -> Label {
        let per = axes.iter().filter_map(|&axis| self.bins(axis)).filter(|bins| bins.2).map(|bins| bins.0.into());
        // A field is named for what it is. Other arrays have a user's name, which means little without its kind.
        let name =
            self.result.name.strip_prefix("field.").map_or(self.result.name.clone(), |own| own.replace('_', " "));
        Label { per: per.collect(), ..Label::new(&name, &self.result.unit) }
    }

    fn width(&self, axis: usize, bin: usize) -> f64 {
        self.bins(axis).filter(|bins| bins.2).map_or(1.0, |(_, edges, _)| edges[bin + 1] - edges[bin])
    }

    /// `index`, moved to `bin` along `axis`.
    fn moved(&self, index: usize, axis: usize, bin: usize) -> usize {
        let stride = self.result.stride(axis);
        index - self.result.bin(index, axis) * stride + bin * stride
    }

    fn bin_name(&self, axis: usize, index: usize) -> String {
        let own = &self.result.axes[axis];
        let bin = own.describe(self.result.bin(index, axis), self.units);
        if self.bins(axis).is_some() { format!("{} {bin}", own.name) } else { bin }
    }

    fn title(&self, drawn: &[usize]) -> String {
        let held = (0..self.result.axes.len()).filter(|axis| !drawn.contains(axis));
        let held: Vec<String> = held.map(|axis| self.bin_name(axis, self.peak)).collect();
        let description = &self.result.description;
        if held.is_empty() { description.clone() } else { format!("{description} ({})", held.join(", ")) }
    }

    /// Along `x`, a curve for each combination of `curves`: the largest, if they are many.
    fn steps(&self, x: usize, curves: &[usize]) -> Figure {
        let mut starts = vec![self.peak];
        for &axis in curves {
            starts = starts
                .iter()
                .flat_map(|&start| (0..self.result.axes[axis].len()).map(move |bin| self.moved(start, axis, bin)))
                .collect();
        }
        let curve = |start: usize| {
            let point = |bin: usize| {
                let (index, width) = (self.moved(start, x, bin), self.width(x, bin));
                (self.result.values[index] / width, self.result.sigma(index).unwrap_or(0.0) / width)
            };
            let (values, sigmas) = (0..self.result.axes[x].len()).map(point).unzip();
            Series {
                label: curves.iter().map(|&axis| self.bin_name(axis, start)).collect::<Vec<_>>().join(", "),
                values,
                sigmas,
            }
        };
        let mut series: Vec<Series> = starts.into_iter().map(curve).collect();
        let height = |series: &Series| series.values.iter().copied().fold(0.0, f64::max);
        series.retain(|series| curves.is_empty() || self.result.shading != Shading::Amounts || height(series) > 0.0);
        let mut title = self.title(&[curves, &[x]].concat());
        if series.len() > MAX_SERIES {
            series.sort_by(|a, b| height(b).total_cmp(&height(a)));
            series.truncate(MAX_SERIES);
            title += &format!(", the {MAX_SERIES} highest curves");
        }
        Figure {
            name: String::new(),
            title,
            x: self.label(x),
            y: self.value_label(&[x]),
            content: Content::Steps {
                edges: self.edges(x),
                series,
                from_zero: self.result.shading == Shading::Amounts,
            },
        }
    }

    fn map(&self, x: usize, y: usize) -> Figure {
        let cells = (0..self.result.axes[x].len()).flat_map(|i| (0..self.result.axes[y].len()).map(move |j| (i, j)));
        let value = |(i, j)| {
            self.result.values[self.moved(self.moved(self.peak, x, i), y, j)] / self.width(x, i) / self.width(y, j)
        };
        let (values, label) = (cells.map(value).collect(), self.value_label(&[x, y]));
        Figure {
            name: String::new(),
            title: self.title(&[x, y]),
            x: self.label(x),
            y: self.label(y),
            content: Content::Map {
                range: None,
                x_edges: self.edges(x),
                y_edges: self.edges(y),
                values,
                label,
                shading: self.result.shading,
                lines: Vec::new(),
            },
        }
    }
}
