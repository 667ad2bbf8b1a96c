//! Lines and dots: on a chart, or to scale over a field.

use glam::DVec2;

use super::canvas::{Canvas, Frame, INK};
use super::scale::Scale;
use super::{PALETTE, Unit};
use crate::output::figure::{Backdrop, Curve, Stroke};

/// With more points than this, a curve is drawn finer.
const CROWD: usize = 200;
/// Values that span this ratio are compared by decades.
const WIDE_RANGE: f64 = 99.0;

pub(super) fn chart(curves: &[Curve], logarithmic: bool, x: Unit, y: Unit) -> Canvas {
    let along = |axis: usize| curves.iter().flat_map(move |curve| curve.points.iter().map(move |point| point[axis]));
    let (x, y) = (
        Scale::around(along(0), x, 0.02),
        if logarithmic { Scale::decades(along(1), y) } else { Scale::around(along(1), y, 0.04) },
    );
    let mut canvas = Canvas::new(Frame::WIDE, &x, &y);
    draw(&mut canvas, curves, &x, &y);
    canvas
}

pub(super) fn comparison(curves: &[Curve], words: &[String], x: Unit, y: Unit) -> Canvas {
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
    let mut canvas = Canvas::new(Frame::WIDE, &x, &y);
    draw(&mut canvas, curves, &x, &y);
    canvas
}

pub(super) fn ratios(curves: &[Curve], rows: &[String], x: Unit, y: Unit) -> Canvas {
    let ratios = curves.iter().flat_map(|curve| &curve.points).map(|point| point[0]);
    let (x, y) = (Scale::decades(ratios, x), Scale::rows(rows, y));
    let mut canvas = Canvas::new(Frame::with_rows(rows.len()), &x, &y);
    draw(&mut canvas, curves, &x, &y);
    canvas
}

pub(super) fn plan(
    [low, high]: [DVec2; 2],
    curves: &[Curve],
    backdrop: Option<(&Backdrop, Unit)>,
    x: Unit,
    y: Unit,
) -> Canvas {
    let (x, y) = (Scale::linear(low.x, high.x, x), Scale::linear(low.y, high.y, y));
    let frame = Frame::with_aspect(y.span() / x.span());
    let mut canvas = Canvas::new(frame, &x, &y);
    if let Some((Backdrop { values, rows, .. }, unit)) = backdrop {
        let shades = Scale::around(values.iter().copied(), unit, 0.0);
        // Pale, so that the curves stand out.
        let paint = |share: f64| colorous::GREYS.eval_continuous(0.05 + 0.4 * share.clamp(0.0, 1.0)).into_array();
        canvas.raster(frame, |u, v| {
            let value = values[(u * (values.len() / rows) as f64) as usize * rows + (v * *rows as f64) as usize];
            value.is_finite().then(|| paint(shades.share(value)))
        });
        canvas.colour_bar(&shades, paint);
    }
    draw(&mut canvas, curves, &x, &y);
    canvas
}

fn draw(canvas: &mut Canvas, curves: &[Curve], x: &Scale, y: &Scale) {
    let (mut colours, mut legend) = (PALETTE.into_iter().cycle(), Vec::new());
    for curve in curves {
        let colour = if curve.stroke == Stroke::Guide { INK } else { colours.next().unwrap_or(INK) };
        let fineness = (CROWD as f64 / curve.points.len() as f64).powf(0.4);
        let runs = curve.points.split(|point| !point.iter().all(|value| value.is_finite()));
        let runs = runs.map(|run| Vec::from_iter(run.iter().map(|&[a, b]| [x.share(a), y.share(b)])));
        if matches!(curve.stroke, Stroke::Dots | Stroke::LineAndDots) {
            runs.clone().flatten().for_each(|point| canvas.dot(point, (2.5 * fineness).clamp(1.0, 3.5), colour));
        }
        if curve.stroke != Stroke::Dots {
            let width = if curve.stroke == Stroke::Guide { 0.6 } else { (4.0 * fineness).clamp(0.5, 1.6) };
            let style = format!(r#"fill="none" stroke="{colour}" stroke-width="{width:.1}" stroke-linejoin="round""#);
            canvas.lines(runs.flat_map(|run| (1..run.len()).map(move |i| [run[i - 1], run[i]])), &style);
        }
        if !curve.label.is_empty() && !curve.points.is_empty() {
            legend.push((&*curve.label, colour, 1.0));
        }
    }
    canvas.legend(legend.into_iter());
}
