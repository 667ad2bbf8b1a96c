//! An SVG page with one pair of axes. Places within them are shares from 0 to 1.

use resvg::tiny_skia::{ColorU8, Pixmap};

use super::colours::{Colour, INK};
use super::scale::{Scale, Tick};
use super::text::{self, LINE, SIZE};
use crate::formats::markup::{base64, escape};

/// Of a page, in px, unless its labels need more. It is small beside its text, so that it is legible on a phone.
const WIDTH: f64 = 540.0;
const MARGIN: f64 = 10.0;
/// Pixels of a raster to the px.
pub(super) const ZOOM: usize = 2;
/// The shares that lie within the axes or just outside.
const NEAR: std::ops::RangeInclusive<f64> = -0.1..=1.1;
const MAX_LEGEND: usize = 30;
const CENTRED: &str = r#"text-anchor="middle""#;

/// A rectangle, in px from the top left corner of the axes.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    left: f64,
    width: f64,
    height: f64,
}

impl Frame {
    pub const WIDE: Self = Self { left: 0.0, width: 430.0, height: 310.0 };
    /// With room for a colour bar.
    pub const NARROW: Self = Self { width: 360.0, ..Self::WIDE };

    /// As near to the proportions of the two scales as is legible, within [`Self::NARROW`].
    pub fn to_scale(x: &Scale, y: &Scale) -> Self {
        let aspect = (y.span() / x.span()).clamp(0.3, 2.0);
        let width = Self::NARROW.width.min(Self::NARROW.height / aspect).round();
        Self { left: 0.0, width, height: (width * aspect).round() }
    }

    /// With room for a name beside each.
    pub fn with_rows(rows: usize) -> Self {
        Self { height: (22 * rows.clamp(3, 200)) as f64, ..Self::NARROW }
    }

    /// The columns and rows of a raster that fills it.
    pub fn pixels(&self) -> [usize; 2] {
        [self.width, self.height].map(|side| ZOOM * side as usize)
    }

    fn x(&self, share: f64) -> f64 {
        self.left + share * self.width
    }

    fn y(&self, share: f64) -> f64 {
        (1.0 - share) * self.height
    }

    fn attributes(&self) -> String {
        format!(r#"x="{}" width="{}" height="{}""#, self.left, self.width, self.height)
    }
}

pub(super) struct Canvas {
    frame: Frame,
    /// Beneath the data, the data, and above it.
    background: String,
    data: String,
    foreground: String,
    /// How far the labels reach.
    left: f64,
    right: f64,
    legend: Vec<(String, Colour)>,
}

fn widest(ticks: &[Tick]) -> f64 {
    ticks.iter().map(|tick| text::width(&tick.label)).fold(0.0, f64::max)
}

impl Canvas {
    pub fn new(frame: Frame, x: &Scale, y: &Scale) -> Self {
        let (across, up, bottom) = (x.ticks_across(frame.width), y.ticks_up(frame.height), frame.height);
        let name_at = -18.0 - widest(&up);
        let mut canvas = Self {
            frame,
            background: String::new(),
            data: String::new(),
            foreground: String::new(),
            left: name_at - SIZE,
            right: frame.width,
            legend: Vec::new(),
        };
        for Tick { share, label } in across {
            let at = frame.x(share);
            canvas.rule(format!("M{at:.1} 0V{bottom}"), format!("M{at:.1} {bottom}v4"));
            canvas.text([at, bottom + 19.0], CENTRED, &label);
            canvas.right = canvas.right.max(at + text::width(&label) / 2.0);
        }
        for Tick { share, label } in up {
            let at = frame.y(share);
            canvas.rule(format!("M0 {at:.1}h{}", frame.width), format!("M0 {at:.1}h-4"));
            canvas.text([-7.0, at + 4.5], r#"text-anchor="end""#, &label);
        }
        canvas.text([frame.x(0.5), bottom + 40.0], CENTRED, &text::shortened(&x.label, Frame::WIDE.width + 40.0));
        canvas.upright_text(name_at, &y.label);
        canvas.outline(frame);
        canvas
    }

    fn rule(&mut self, grid_line: String, tick: String) {
        self.background += &format!(r##"<path d="{grid_line}" stroke="#e9ecf0"/>"##);
        self.foreground += &format!(r#"<path d="{tick}" stroke="{INK}"/>"#);
    }

    fn outline(&mut self, frame: Frame) {
        self.foreground += &format!(r#"<rect {} fill="none" stroke="{INK}"/>"#, frame.attributes());
    }

    fn text(&mut self, [x, y]: [f64; 2], style: &str, text: &str) {
        self.foreground += &format!(r#"<text x="{x:.1}" y="{y:.1}" {style}>{}</text>"#, escape(text));
    }

    fn upright_text(&mut self, x: f64, text: &str) {
        let (y, text) = (self.frame.y(0.5), text::shortened(text, self.frame.height + 80.0));
        self.text([x, y], &format!(r#"{CENTRED} transform="rotate(-90 {x:.1} {y:.1})""#), &text);
    }

    pub fn path(&mut self, points: &[[f64; 2]], style: &str) {
        let near = points.iter().map(|point| point.map(|share| share.clamp(*NEAR.start(), *NEAR.end())));
        let points: Vec<String> = near.map(|[u, v]| format!("{:.1},{:.1}", self.frame.x(u), self.frame.y(v))).collect();
        self.data += &format!(r#"<polyline points="{}" {style}/>"#, points.join(" "));
    }

    /// Only their parts near the axes are drawn: rasterisers fail on huge coordinates.
    pub fn lines(&mut self, lines: impl IntoIterator<Item = [[f64; 2]; 2]>, colour: Colour, width: f64) {
        let (mut path, mut pen) = (String::new(), String::new());
        for [a, b] in lines {
            let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
            for axis in 0..2 {
                let [low, high] = [*NEAR.start(), *NEAR.end()].map(|side| (side - a[axis]) / (b[axis] - a[axis]));
                (enter, leave) = (enter.max(low.min(high)), leave.min(low.max(high)));
            }
            for (command, t) in [('M', enter), ('L', leave)].into_iter().filter(|_| enter < leave) {
                let [u, v] = [0, 1].map(|axis| a[axis] + t * (b[axis] - a[axis]));
                let place = format!("{:.1} {:.1}", self.frame.x(u), self.frame.y(v));
                if place != pen {
                    path += &format!("{command}{place}");
                    pen = place;
                }
            }
        }
        self.data += &format!(r#"<path d="{path}" stroke="{colour}" stroke-width="{width:.1}"/>"#);
    }

    pub fn dot(&mut self, [u, v]: [f64; 2], colour: Colour, radius: f64) {
        if NEAR.contains(&u) && NEAR.contains(&v) {
            let (x, y) = (self.frame.x(u), self.frame.y(v));
            self.data += &format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{colour}"/>"#);
        }
    }

    /// Fills the axes with the colour at each place, or with none.
    pub fn fill(&mut self, colour: impl Fn(f64, f64) -> Option<Colour>) {
        self.raster(self.frame, colour);
    }

    fn raster(&mut self, frame: Frame, colour: impl Fn(f64, f64) -> Option<Colour>) {
        let [width, height] = frame.pixels();
        let Some(mut pixmap) = Pixmap::new(width as u32, height as u32) else { return };
        for (index, pixel) in pixmap.pixels_mut().iter_mut().enumerate() {
            let (u, v) =
                (((index % width) as f64 + 0.5) / width as f64, 1.0 - ((index / width) as f64 + 0.5) / height as f64);
            if let Some(Colour([red, green, blue])) = colour(u, v) {
                *pixel = ColorU8::from_rgba(red, green, blue, 255).premultiply();
            }
        }
        let png = base64(&pixmap.encode_png().unwrap_or_default());
        self.background += &format!(
            r#"<image {} preserveAspectRatio="none" href="data:image/png;base64,{png}"/>"#,
            frame.attributes()
        );
    }

    pub fn colour_bar(&mut self, scale: &Scale, colour: impl Fn(f64) -> Colour) {
        let bar = Frame { left: self.frame.width + 14.0, width: 14.0, ..self.frame };
        self.raster(bar, |_, share| Some(colour(share)));
        self.outline(bar);
        let ticks = scale.ticks_up(bar.height);
        for Tick { share, label } in &ticks {
            self.text([bar.x(1.0) + 4.0, bar.y(*share) + 4.5], "", label);
        }
        let name_at = bar.x(1.0) + 10.0 + widest(&ticks) + SIZE;
        self.upright_text(name_at, &scale.label);
        self.right = name_at + 3.0;
    }

    /// Adds to the legend, if there is a label.
    pub fn explain(&mut self, label: &str, colour: Colour) {
        self.legend.extend((!label.is_empty()).then(|| (label.into(), colour)));
    }

    /// Writes the legend in rows from `top` down, between `left` and `right`. Returns where it ends.
    fn write_legend(&mut self, [left, right]: [f64; 2], top: f64) -> f64 {
        const SWATCH: f64 = 17.0;
        let mut entries = std::mem::take(&mut self.legend);
        if entries.len() > MAX_LEGEND {
            let rest = entries.split_off(MAX_LEGEND - 1).len();
            entries.push((format!("and {rest} more"), Colour::WHITE));
        }
        let (mut x, mut bottom) = (right, top);
        for (label, colour) in entries {
            let label = text::shortened(&label, right - left - SWATCH);
            let width = SWATCH + text::width(&label);
            if x + width > right {
                (x, bottom) = (left, bottom + LINE);
            }
            self.foreground +=
                &format!(r#"<rect x="{x:.1}" y="{}" width="12" height="12" fill="{colour}"/>"#, bottom - 14.0);
            self.text([x + SWATCH, bottom - 3.5], "", &label);
            x += width + 14.0;
        }
        bottom
    }

    pub fn finish(mut self, title: &str) -> String {
        let width = (self.right - self.left + 2.0 * MARGIN).max(WIDTH).ceil();
        let left = ((self.left + self.right - width) / 2.0).round();
        let lines = text::wrapped(title, width - 2.0 * MARGIN);
        let top = -2.0 * MARGIN - LINE * lines.len() as f64;
        for (line, number) in lines.iter().zip(1..) {
            self.text([left + width / 2.0, top + 5.0 + LINE * f64::from(number)], CENTRED, line);
        }
        let sides = [left + 4.0 * MARGIN, left + width - MARGIN];
        let height = self.write_legend(sides, self.frame.height + 48.0) + MARGIN / 2.0 - top;
        let Self { frame, background, data, foreground, .. } = self;
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="{left} {top} {width} {height}" font-family="DejaVu Sans, Verdana, sans-serif" font-size="{SIZE}" fill="{INK}">
<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="white"/>
<clipPath id="axes"><rect {}/></clipPath>
{background}
<g clip-path="url(#axes)" fill="none" stroke-linecap="round" stroke-linejoin="round">{data}</g>
{foreground}
</svg>
"#,
            frame.attributes()
        )
    }
}
