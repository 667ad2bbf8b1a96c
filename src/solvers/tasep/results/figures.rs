//! The data beside the theory.

use super::measured::COUNTS;
use super::sheet::{MOMENTS, Sheet};
use crate::output::{Content, Curve, Figure, Label, Quantity};
use crate::scene::units::NONE;
use crate::solvers::tasep::model::{Ensemble, Model};
use crate::solvers::tasep::theory::derrida_lebowitz::{TABLE, slopes};
use crate::solvers::tasep::theory::line::Line;

/// Of the times, for the profiles and the histograms.
const MAX_CURVES: usize = 8;
const MAX_POINTS: usize = 1024;

fn chart(name: &str, title: &str, [x, y]: [&str; 2], curves: Vec<Curve>) -> Figure {
    let content = Content::Curves { curves, logarithmic: false };
    Figure { name: name.into(), title: title.into(), x: Label::new(x, NONE), y: Label::new(y, NONE), content }
}

/// A value for each site, averaged where they are many.
fn along_sites(label: &str, values: &[f64]) -> Curve {
    let width = values.len().div_ceil(MAX_POINTS);
    let point = |(first, own): (usize, &[f64])| {
        [first as f64 + (own.len() - 1) as f64 / 2.0, own.iter().sum::<f64>() / own.len() as f64]
    };
    Curve::line(label, (0..).step_by(width).zip(values.chunks(width)).map(point).collect())
}

pub(in crate::solvers::tasep) fn set_up(model: &Model) -> Vec<Figure> {
    let process = &model.ensembles[model.ensembles.len() - 1].process;
    let bonds = process.sites - usize::from(process.ends.is_some());
    let hops = process.hops.iter().cycle().take(bonds).chain(process.ends.as_ref().map(|ends| &ends.exit));
    let curves = vec![
        along_sites("occupation at the start", &process.first_profile()),
        along_sites("hop probability", &Vec::from_iter(hops.map(|hop| hop.probability()))),
        Curve::guides("counted bond", [[0.0, 1.0].map(|height| [process.bond as f64 - 0.5, height])]),
    ];
    vec![chart("lattice", "The lattice", ["site", "probability"], curves)]
}

struct Plotter<'a> {
    sizes: Vec<(&'a Ensemble, &'a Sheet)>,
}

impl Plotter<'_> {
    /// For each size, the defined values of a result as dots with bars of one standard error; `None` if there is none.
    fn data(&self, name: &str, places: impl Fn(&Ensemble, &Sheet) -> Vec<f64>) -> Option<Vec<Curve>> {
        let (mut dots, mut bars) = (Vec::new(), Vec::new());
        for &(ensemble, sheet) in &self.sizes {
            let Quantity { values, sigmas, .. } = sheet.get(name)?;
            let all = places(ensemble, sheet).into_iter().zip(values).zip(sigmas.as_ref()?);
            let points = Vec::from_iter(all.filter(|((x, y), _)| x.is_finite() && y.is_finite()));
            bars.extend(points.iter().map(|&((x, y), sigma)| [[x, y - sigma], [x, y + sigma]]));
            let label = format!("{} sites", ensemble.process.sites);
            dots.push(Curve::dots(&label, points.iter().map(|&((x, &y), _)| [x, y]).collect()));
        }
        (!bars.is_empty()).then(|| [vec![Curve::guides("", bars)], dots].concat())
    }

    fn cumulant(&self, order: usize) -> Option<Figure> {
        let (name, what) = (format!("cumulant{order}"), format!("cumulant {order}"));
        let scaled_time =
            |_: &Ensemble, sheet: &Sheet| sheet.get("scaled.time").map_or(Vec::new(), |own| own.values.clone());
        let Some(mut curves) = self.data(&format!("scaled.{name}"), scaled_time).filter(|_| self.sizes.len() > 1)
        else {
            let curves =
                self.data(&format!("jumps.{name}"), |own, _| own.times.iter().map(|&time| time as f64).collect())?;
            return Some(chart(&name, &format!("Cumulant {order} of all jumps"), ["time", &what], curves));
        };
        // Through the last point of the largest among the rings that have the most samples.
        let ends = curves[1..]
            .iter()
            .zip(&self.sizes)
            .filter_map(|(curve, size)| Some((*curve.points.last()?, size.0.samples)));
        let ([x, y], _) = ends.max_by_key(|end| end.1)?;
        curves.push(Curve::guides(
            "Derrida and Lebowitz's late slope",
            [[[x / 4.0, y - 0.75 * x * slopes()[order - 1]], [x, y]]],
        ));
        Some(chart(
            &name,
            &format!("Scaled cumulant {order} of all jumps"),
            ["τ = λ √χ t / L^(3/2)", &format!("scaled {what}")],
            curves,
        ))
    }

    fn large_deviation(&self) -> Option<Figure> {
        let mut curves = self.data("scaled.large_deviation", |_, _| TABLE.iter().map(|row| row[0]).collect())?;
        let places = || curves[1..].iter().flat_map(|curve| &curve.points).map(|point| point[0]);
        let range = places().fold(0.0, f64::min)..=places().fold(0.0, f64::max);
        let theory = TABLE
            .windows(2)
            .map(|pair| [pair[0], pair[1]])
            .filter(|pair| pair.iter().all(|row| range.contains(&row[0])));
        curves.push(Curve::guides("Derrida and Lebowitz", theory));
        Some(chart("large_deviation", "The scaled large-deviation function", ["γ √(2πχL³)", "G"], curves))
    }

    /// Against t^(−1/3), so that the limit lies at 0.
    fn fluctuation(&self, order: usize) -> Option<Figure> {
        let ((name, what), limit) = (MOMENTS[order], self.sizes.iter().find_map(|size| Line::of(size.0))?.limit);
        let places =
            |own: &Ensemble, _: &Sheet| Vec::from_iter(own.times.iter().map(|&time| (time as f64).cbrt().recip()));
        let mut curves = self.data(&format!("fluctuation.{name}"), places)?;
        let last = curves.iter().flat_map(|curve| &curve.points).map(|point| point[0]).fold(0.0, f64::max);
        curves.push(Curve::guides(limit.name, [[0.0, last].map(|place| [place, limit.moments[order]])]));
        Some(chart(
            &format!("fluctuation_{name}"),
            &format!("The {what} of the bond's fluctuation"),
            ["t^(−1/3)", what],
            curves,
        ))
    }

    /// A curve of the largest size at some of its times, the last among them.
    fn by_time(&self, curve: impl Fn(&Sheet, usize, &str) -> Option<Curve>) -> Option<Vec<Curve>> {
        let (Ensemble { times, .. }, sheet) = self.sizes[self.sizes.len() - 1];
        let stride = times.len().div_ceil(MAX_CURVES);
        let shown = ((times.len() - 1) % stride..times.len()).step_by(stride);
        let mut curves = Vec::from_iter(shown.filter_map(|time| curve(sheet, time, &format!("t = {}", times[time]))));
        curves.retain(|curve| curve.points.iter().any(|point| point.iter().all(|value| value.is_finite())));
        Some(curves).filter(|curves| !curves.is_empty())
    }

    fn histogram(&self, (count, what): (&str, &str)) -> Option<Figure> {
        let curves = self.by_time(|sheet, time, label| {
            let value = |name: &str| sheet.get(&format!("{count}.{name}")).map(|own| own.values[time]);
            let (start, width) = (value("histogram_start")?, value("histogram_width")?);
            let (mean, spread) = (value("cumulant1")?, value("cumulant2")?.sqrt());
            let shares = row(sheet.get(&format!("{count}.histogram"))?, time);
            let point = |(bin, share): (usize, &f64)| {
                [(start + (bin as f64 + 0.5) * width - 0.5 - mean) / spread, share * spread / width]
            };
            Some(Curve::line(
                label,
                shares.iter().enumerate().take(shares.iter().rposition(|&own| own > 0.0)? + 1).map(point).collect(),
            ))
        })?;
        let axes = ["standard deviations from the mean", "probability density"];
        Some(chart(&format!("{count}_distribution"), &format!("The distribution of {what}"), axes, curves))
    }

    fn profiles(&self) -> Option<Figure> {
        let curves = self.by_time(|sheet, time, label| Some(along_sites(label, row(sheet.get("density")?, time))))?;
        Some(chart("profiles", "Density profiles", ["site", "density"], curves))
    }
}

fn row(result: &Quantity, time: usize) -> &[f64] {
    &result.values[time * result.stride(0)..][..result.stride(0)]
}

pub(super) fn of(model: &Model, sheets: &[Sheet]) -> Vec<Figure> {
    let plotter = Plotter { sizes: model.ensembles.iter().zip(sheets).collect() };
    let others =
        [plotter.large_deviation(), plotter.profiles(), plotter.histogram(COUNTS[0]), plotter.histogram(COUNTS[1])];
    let (fluctuations, cumulants) =
        ((0..4).map(|order| plotter.fluctuation(order)), (1..=4).map(|order| plotter.cumulant(order)));
    cumulants.chain(fluctuations).chain(others).flatten().collect()
}
