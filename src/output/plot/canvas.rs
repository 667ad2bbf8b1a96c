//! An SVG page with one pair of axes. Places within them are shares from 0 to 1.

use resvg::tiny_skia::{ColorU8, Pixmap};

use super::scale::Scale;
use crate::formats::markup::{base64, escape};

pub(super) const INK: &str = "#1c2430";
const WIDTH: f64 = 720.0;
const TOP: f64 = 40.0;
/// The widest and tallest that the axes may be.
const ROOM: [f64; 2] = [530.0, 380.0];
/// About, for text of 12 px.
const CHARACTER_WIDTH: f64 = 7.2;
/// The shares that lie within the axes or just outside.
const NEAR: std::ops::RangeInclusive<f64> = -0.1..=1.1;

/// A rectangle on the page, in px.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    left: f64,
    width: f64,
    height: f64,
}

impl Frame {
    pub const WIDE: Self = Self { left: 84.0, width: 610.0, height: 330.0 };

    /// As near to height / width = `aspect` as is legible, with room for a colour bar.
    pub fn with_aspect(aspect: f64) -> Self {
        let aspect = aspect.clamp(0.3, 2.0);
        let width = ROOM[0].min(ROOM[1] / aspect).round();
        Self { left: 76.0 + ((ROOM[0] - width) / 2.0).round(), width, height: (width * aspect).round() }
    }

    /// With room for a name beside each.
    pub fn with_rows(rows: usize) -> Self {
        Self { left: 160.0, width: 534.0, height: (22 * rows.clamp(3, 200)) as f64 }
    }

    /// The columns and rows of a raster that fills it.
    pub fn pixels(&self) -> [usize; 2] {
        [2 * self.width as usize, 2 * self.height as usize]
    }

    fn x(&self, share: f64) -> f64 {
        self.left + share * self.width
    }

    fn y(&self, share: f64) -> f64 {
        TOP + (1.0 - share) * self.height
    }

    fn attributes(&self) -> String {
        format!(r#"x="{}" y="{TOP}" width="{}" height="{}""#, self.left, self.width, self.height)
    }
}

pub(super) struct Canvas {
    frame: Frame,
    /// Beneath the data, the data, and above it.
    background: String,
    data: String,
    foreground: String,
    bottom: f64,
}

impl Canvas {
    pub fn new(frame: Frame, x: &Scale, y: &Scale) -> Self {
        let bottom = frame.y(0.0);
        let mut canvas = Self {
            frame,
            background: String::new(),
            data: String::new(),
            foreground: String::new(),
            bottom: bottom + 50.0,
        };
        for (share, label) in x.ticks(frame.width / 60.0) {
            let at = frame.x(share);
            canvas.rule(format!("M{at:.1} {TOP}V{bottom}"), format!("M{at:.1} {bottom}v4"));
            canvas.text([at, bottom + 18.0], r#"text-anchor="middle""#, &label);
        }
        let mut widest = 0;
        for (share, label) in y.ticks(frame.height / 40.0) {
            let (left, at) = (frame.left, frame.y(share));
            canvas.rule(format!("M{left} {at:.1}h{}", frame.width), format!("M{left} {at:.1}h-4"));
            canvas.text([left - 7.0, at + 4.0], r#"text-anchor="end""#, &label);
            widest = widest.max(label.chars().count());
        }
        canvas.text([frame.x(0.5), bottom + 38.0], r#"text-anchor="middle""#, &x.label);
        canvas.upright_text((frame.left - 18.0 - widest as f64 * CHARACTER_WIDTH).max(14.0), &y.label);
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
        let y = self.frame.y(0.5);
        self.text([x, y], &format!(r#"text-anchor="middle" transform="rotate(-90 {x:.1} {y:.1})""#), text);
    }

    pub fn path(&mut self, points: &[[f64; 2]], style: &str) {
        let near = points.iter().map(|point| point.map(|share| share.clamp(*NEAR.start(), *NEAR.end())));
        let points: Vec<String> = near.map(|[u, v]| format!("{:.1},{:.1}", self.frame.x(u), self.frame.y(v))).collect();
        self.data += &format!(r#"<polyline points="{}" {style}/>"#, points.join(" "));
    }

    /// Only their parts near the axes are drawn: rasterisers fail on huge coordinates.
    pub fn lines(&mut self, lines: impl IntoIterator<Item = [[f64; 2]; 2]>, style: &str) {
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
        self.data += &format!(r#"<path d="{path}" {style}/>"#);
    }

    pub fn dot(&mut self, [u, v]: [f64; 2], radius: f64, colour: &str) {
        if !(NEAR.contains(&u) && NEAR.contains(&v)) {
            return;
        }
        self.data += &format!(
            r#"<circle cx="{:.1}" cy="{:.1}" r="{radius:.1}" fill="{colour}"/>"#,
            self.frame.x(u),
            self.frame.y(v)
        );
    }

    /// Fills `frame` with the colour at each place, or with none.
    pub fn raster(&mut self, frame: Frame, colour: impl Fn(f64, f64) -> Option<[u8; 3]>) {
        let [width, height] = frame.pixels();
        let Some(mut pixmap) = Pixmap::new(width as u32, height as u32) else { return };
        for (index, pixel) in pixmap.pixels_mut().iter_mut().enumerate() {
            let (u, v) =
                (((index % width) as f64 + 0.5) / width as f64, 1.0 - ((index / width) as f64 + 0.5) / height as f64);
            if let Some([red, green, blue]) = colour(u, v) {
                *pixel = ColorU8::from_rgba(red, green, blue, 255).premultiply();
            }
        }
        let png = base64(&pixmap.encode_png().unwrap_or_default());
        self.background += &format!(
            r#"<image {} preserveAspectRatio="none" href="data:image/png;base64,{png}"/>"#,
            frame.attributes()
        );
    }

    pub fn colour_bar(&mut self, scale: &Scale, colour: impl Fn(f64) -> [u8; 3]) {
        let bar = Frame { left: self.frame.x(1.0) + 14.0, width: 14.0, ..self.frame };
        self.raster(bar, |_, share| Some(colour(share)));
        self.outline(bar);
        for (share, label) in scale.ticks((bar.height / 40.0).max(6.0)) {
            self.text([bar.x(1.0) + 4.0, bar.y(share) + 4.0], "", &label);
        }
        self.upright_text(bar.x(1.0) + 76.0, &scale.label);
    }

    /// Rows of (label, colour, opacity) below the axes.
    pub fn legend<'a>(&mut self, entries: impl Iterator<Item = (&'a str, &'a str, f64)>) {
        let mut left = WIDTH;
        for (label, colour, opacity) in entries {
            let width = 32.0 + label.chars().count() as f64 * CHARACTER_WIDTH;
            if left + width > WIDTH {
                (left, self.bottom) = (Frame::WIDE.left, self.bottom + 20.0);
            }
            let top = self.bottom - 20.0;
            self.foreground += &format!(
                r#"<rect x="{left:.1}" y="{top}" width="12" height="12" fill="{colour}" fill-opacity="{opacity}"/>"#
            );
            self.text([left + 17.0, top + 10.5], "", label);
            left += width;
        }
    }

    pub fn finish(mut self, title: &str) -> String {
        let size = (1.75 * WIDTH / title.chars().count() as f64).min(14.0);
        self.text([WIDTH / 2.0, 24.0], &format!(r#"text-anchor="middle" font-size="{size:.1}""#), title);
        let Self { frame, background, data, foreground, bottom } = self;
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom}" viewBox="0 0 {WIDTH} {bottom}" font-family="DejaVu Sans, Verdana, sans-serif" font-size="12" fill="{INK}">
<rect width="100%" height="100%" fill="white"/>
<clipPath id="axes"><rect {}/></clipPath>
{background}
<g clip-path="url(#axes)">{data}</g>
{foreground}
</svg>
"#,
            frame.attributes()
        )
    }
}
