//! Histograms, lines and dots: on a chart, or to scale over a field.

use glam::DVec2;

use super::Unit;
use super::canvas::{Canvas, Frame};
use super::colours::{self, Colour, INK};
use super::scale::Scale;
use crate::output::figure::{Backdrop, Curve, Series, Stroke};

/// With more points than this, a curve is drawn finer.
const CROWD: usize = 200;
/// Values that span this ratio are compared by decades.
const WIDE_RANGE: f64 = 99.0;

/// Histograms, each in a band of one standard error.
pub(super) fn steps(edges: &[f64], series: &[Series], from_zero: bool, x: Unit, y: Unit) -> Canvas {
    let values: Vec<f64> = series.iter().flat_map(|series| series.values.clone()).collect();
    let y = if from_zero { Scale::over_values(&values, y, 1.06) } else { Scale::around(values.into_iter(), y, 0.04) };
    let x = Scale::over_edges(edges, x);
    let mut canvas = Canvas::new(Frame::WIDE, &x, &y);
    for (series, colour) in series.iter().zip(colours::distinct(series.len())) {
        let outline = |sigmas: f64| -> Vec<[f64; 2]> {
            let level = |bin: usize| series.values[bin] + sigmas * series.sigmas[bin].max(0.0);
            (0..series.values.len())
                .flat_map(|bin| [bin, bin + 1].map(|edge| [x.share(edges[edge]), y.share(level(bin))]))
                .collect()
        };
        let band: Vec<[f64; 2]> = outline(1.0).into_iter().chain(outline(-1.0).into_iter().rev()).collect();
        canvas.path(&band, &format!(r#"fill="{colour}" fill-opacity="0.25""#));
        canvas.path(&outline(0.0), &format!(r#"stroke="{colour}" stroke-width="1.4""#));
        canvas.explain(&series.label, colour);
    }
    canvas
}

pub(super) fn chart(curves: &[Curve], logarithmic: bool, x: Unit, y: Unit) -> Canvas {
    let along = |axis: usize| curves.iter().flat_map(move |curve| curve.points.iter().map(move |point| point[axis]));
    let (x, y) = (
        Scale::around(along(0), x, 0.02),
        if logarithmic { Scale::decades(along(1), y) } else { Scale::around(along(1), y, 0.04) },
    );
    draw(Frame::WIDE, curves, &x, &y)
}

pub(super) fn sweep(curves: &[Curve], words: &[String], x: Unit, y: Unit) -> Canvas {
    let fitting = |axis: usize, unit: Unit| {
        let values =
            curves.iter().flat_map(|curve| &curve.points).map(|point| point[axis]).filter(|own| own.is_finite());
        let [least, most] = [f64::min, f64::max].map(|pick| values.clone().fold(f64::NAN, pick));
        if least > 0.0 && most >= WIDE_RANGE * least {
            Scale::decades(values, unit)
        } else {
            Scale::around(values, unit, 0.04)
        }
    };
    let (x, y) = (if words.is_empty() { fitting(0, x) } else { Scale::words(words, x) }, fitting(1, y));
    draw(Frame::WIDE, curves, &x, &y)
}

pub(super) fn ratios(curves: &[Curve], rows: &[String], x: Unit, y: Unit) -> Canvas {
    let ratios = curves.iter().flat_map(|curve| &curve.points).map(|point| point[0]);
    let (x, y) = (Scale::decades(ratios, x), Scale::rows(rows, y));
    draw(Frame::with_rows(rows.len()), curves, &x, &y)
}

pub(super) fn plan(
    [low, high]: [DVec2; 2],
    curves: &[Curve],
    backdrop: Option<(&Backdrop, Unit)>,
    x: Unit,
    y: Unit,
) -> Canvas {
    let (x, y) = (Scale::linear(low.x, high.x, x), Scale::linear(low.y, high.y, y));
    let mut canvas = draw(Frame::to_scale(&x, &y), curves, &x, &y);
    if let Some((Backdrop { values, rows, .. }, unit)) = backdrop {
        let shades = Scale::around(values.iter().copied(), unit, 0.0);
        // Pale, so that the curves stand out.
        let paint = |share: f64| Colour::along(colorous::GREYS, 0.05 + 0.4 * share);
        canvas.fill(|u, v| {
            let value = values[(u * (values.len() / rows) as f64) as usize * rows + (v * *rows as f64) as usize];
            value.is_finite().then(|| paint(shades.share(value)))
        });
        canvas.colour_bar(&shades, paint);
    }
    canvas
}

fn draw(frame: Frame, curves: &[Curve], x: &Scale, y: &Scale) -> Canvas {
    let mut canvas = Canvas::new(frame, x, y);
    let mut colours = colours::distinct(curves.iter().filter(|curve| curve.stroke != Stroke::Guide).count());
    for curve in curves {
        let colour = if curve.stroke == Stroke::Guide { INK } else { colours.next().unwrap_or(INK) };
        let fineness = (CROWD as f64 / curve.points.len() as f64).powf(0.4);
        let runs = curve.points.split(|point| !point.iter().all(|value| value.is_finite()));
        let runs = runs.map(|run| Vec::from_iter(run.iter().map(|&[a, b]| [x.share(a), y.share(b)])));
        if matches!(curve.stroke, Stroke::Dots | Stroke::LineAndDots) {
            runs.clone().flatten().for_each(|point| canvas.dot(point, colour, (2.2 * fineness).clamp(0.9, 3.2)));
        }
        if curve.stroke != Stroke::Dots {
            let width = if curve.stroke == Stroke::Guide { 0.6 } else { (3.5 * fineness).clamp(0.4, 1.6) };
            canvas.lines(runs.flat_map(|run| (1..run.len()).map(move |i| [run[i - 1], run[i]])), colour, width);
        }
        if !curve.points.is_empty() {
            canvas.explain(&curve.label, colour);
        }
    }
    canvas
}
