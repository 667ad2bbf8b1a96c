//! Meshes of triangles, and contours on them.

use glam::DVec2;

use super::Unit;
use super::canvas::{Canvas, Frame};
use super::colours::{self, Colour, INK};
use super::scale::Scale;
use crate::output::figure::{Mark, Surface};

const BANDS: f64 = 16.0;
/// More triangles than this would be a grey blur.
const MAX_DRAWN: usize = 30_000;

/// Axes to scale about a surface.
struct View<'a> {
    surface: &'a Surface,
    x: Scale,
    y: Scale,
    frame: Frame,
}

impl<'a> View<'a> {
    fn new(surface: &'a Surface, x: Unit, y: Unit) -> Self {
        let (low, high) =
            surface.nodes.iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), &node| (low.min(node), high.max(node)));
        let (middle, size) = ((low + high) / 2.0, (high - low) * 1.06);
        let half = size.max(DVec2::new(0.5 * size.y, 0.3 * size.x)) / 2.0;
        let (low, high) = (middle - half, middle + half);
        let (x, y) = (Scale::linear(low.x, high.x, x), Scale::linear(low.y, high.y, y));
        Self { surface, frame: Frame::to_scale(&x, &y), x, y }
    }

    fn place(&self, point: DVec2) -> [f64; 2] {
        [self.x.share(point.x), self.y.share(point.y)]
    }

    fn stroke(&self, canvas: &mut Canvas, edges: impl Iterator<Item = [u32; 2]>, colour: Colour, width: f64) {
        let lines = edges.map(|edge| edge.map(|node| self.place(self.surface.nodes[node as usize])));
        canvas.lines(lines, colour, width);
    }

    /// Paints each pixel of the surface by the value there, which is linear between its nodes'.
    fn fill(&self, canvas: &mut Canvas, value: impl Fn(usize) -> f64, paint: impl Fn(f64) -> Colour) {
        let [columns, rows] = self.frame.pixels();
        let size = DVec2::new(columns as f64, rows as f64);
        let mut pixels = vec![f64::NAN; columns * rows];
        for triangle in &self.surface.triangles {
            let [a, b, c] =
                triangle.map(|node| DVec2::from(self.place(self.surface.nodes[node as usize])) * size - 0.5);
            let (low, high) = (a.min(b).min(c).ceil(), a.max(b).max(c).floor());
            for (i, j) in
                (low.x as usize..=high.x as usize).flat_map(|i| (low.y as usize..=high.y as usize).map(move |j| (i, j)))
            {
                let p = DVec2::new(i as f64, j as f64);
                let weights =
                    [(b, c), (c, a), (a, b)].map(|(from, to)| (from - p).perp_dot(to - p) / (b - a).perp_dot(c - a));
                if weights.iter().all(|&weight| weight >= -1e-9) {
                    pixels[i * rows + j] =
                        weights.iter().zip(triangle).map(|(weight, &node)| weight * value(node as usize)).sum();
                }
            }
        }
        canvas.fill(|u, v| {
            Some(pixels[(u * size.x) as usize * rows + (v * size.y) as usize])
                .filter(|value| value.is_finite())
                .map(&paint)
        });
    }
}

pub(super) fn contours(surface: &Surface, values: &[f64], [x, y, colour]: [Unit; 3]) -> Canvas {
    let view = View::new(surface, x, y);
    let mut canvas = Canvas::new(view.frame, &view.x, &view.y);
    let colour = Scale::around(values.iter().copied(), colour, 0.0);
    let paint = |share: f64| Colour::along(colorous::VIRIDIS, (share * BANDS).floor() / (BANDS - 1.0));
    view.fill(&mut canvas, |node| colour.share(values[node]), paint);
    view.stroke(&mut canvas, surface.outline.iter().copied(), INK, 0.8);
    canvas.colour_bar(&colour, paint);
    canvas
}

pub(super) fn mesh(surface: &Surface, marks: &[Mark], x: Unit, y: Unit) -> Canvas {
    let view = View::new(surface, x, y);
    let mut canvas = Canvas::new(view.frame, &view.x, &view.y);
    view.fill(&mut canvas, |_| 0.0, |_| Colour::hex(0xe2e8ef));
    if surface.triangles.len() <= MAX_DRAWN {
        let edges = surface.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).filter(|[a, b]| a < b);
        view.stroke(&mut canvas, edges, Colour::hex(0x8793a3), 0.2);
    }
    view.stroke(&mut canvas, surface.outline.iter().copied(), INK, 0.8);
    for (mark, colour) in marks.iter().zip(colours::distinct(marks.len())) {
        let lines = mark.lines.iter().map(|line| line.map(|end| view.place(end)));
        canvas.lines(lines, colour, 3.0);
        mark.dots.iter().for_each(|&dot| canvas.dot(view.place(dot), colour, 4.0));
        canvas.explain(mark.label, colour);
    }
    canvas
}
