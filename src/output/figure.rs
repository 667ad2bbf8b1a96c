//! Pictures as plain data, in the units of the summary.

use std::sync::Arc;

use glam::DVec2;

#[derive(Clone, Debug)]
pub(crate) struct Figure {
    /// The stem of its files.
    pub name: String,
    pub title: String,
    pub x: Label,
    pub y: Label,
    pub content: Content,
}

/// What an axis or a colour shows.
#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub name: String,
    pub unit: String,
    /// The units of the bins whose widths the values were divided by.
    pub per: Vec<String>,
}

impl Label {
    pub fn new(name: &str, unit: &str) -> Self {
        Self { name: name.into(), unit: unit.into(), per: Vec::new() }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    /// Histograms over the same bins.
    Steps {
        edges: Vec<f64>,
        series: Vec<Series>,
        /// If not, they are drawn over their own range.
        from_zero: bool,
    },
    /// Values on a grid, y fastest.
    Map {
        x_edges: Vec<f64>,
        y_edges: Vec<f64>,
        values: Vec<f64>,
        /// Of the colours of temperatures or levels, if not the values' own.
        range: Option<[f64; 2]>,
        label: Label,
        shading: Shading,
        /// Drawn over it, such as arrows or a contour.
        lines: Vec<[[f64; 2]; 2]>,
    },
    Section(Section),
    Curves {
        curves: Vec<Curve>,
        logarithmic: bool,
    },
    /// Curves whose scales are logarithmic if they span decades. If there are `words`, x counts those from 0.
    Sweep {
        curves: Vec<Curve>,
        words: Vec<String>,
    },
    /// Dots along a logarithmic x. Their y counts the `rows` from the top.
    Ratios {
        curves: Vec<Curve>,
        rows: Vec<String>,
    },
    /// Curves to scale, within these corners.
    Plan {
        low: DVec2,
        high: DVec2,
        curves: Vec<Curve>,
        backdrop: Option<Backdrop>,
    },
    /// Values at the nodes of a surface.
    Contours {
        surface: Arc<Surface>,
        values: Vec<f64>,
        label: Label,
    },
    Mesh {
        surface: Arc<Surface>,
        marks: Vec<Mark>,
    },
}

/// How the values of a map become colours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shading {
    /// From zero, or by decades. Cells with none stay blank.
    Amounts,
    /// Over their own range.
    Temperatures,
    /// The same in cooler colours.
    Levels,
    /// From white at 0 to black at 1.
    Occupations,
}

#[derive(Clone, Debug)]
pub(crate) struct Curve {
    pub label: String,
    pub points: Vec<[f64; 2]>,
    pub stroke: Stroke,
}

/// A line has a break at each point that is undefined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stroke {
    Line,
    Dots,
    LineAndDots,
    /// A thin, dark line, which takes no colour of its own.
    Guide,
}

/// Values on an even grid that fills a plan, y fastest.
#[derive(Clone, Debug)]
pub(crate) struct Backdrop {
    pub values: Vec<f64>,
    pub rows: usize,
    pub label: Label,
}

impl Curve {
    pub fn line(label: &str, points: Vec<[f64; 2]>) -> Self {
        Self { label: label.into(), points, stroke: Stroke::Line }
    }

    pub fn dots(label: &str, points: Vec<[f64; 2]>) -> Self {
        Self { label: label.into(), points, stroke: Stroke::Dots }
    }

    pub fn guides(label: &str, segments: impl IntoIterator<Item = [[f64; 2]; 2]>) -> Self {
        let points = segments.into_iter().flat_map(|[from, to]| [from, to, [f64::NAN; 2]]).collect();
        Self { label: label.into(), points, stroke: Stroke::Guide }
    }
}

/// Triangles in a plane.
#[derive(Debug)]
pub(crate) struct Surface {
    pub nodes: Vec<DVec2>,
    pub triangles: Vec<[u32; 3]>,
    /// The edges of its boundary.
    pub outline: Vec<[u32; 2]>,
}

/// Things of one kind on a mesh, such as its supports.
#[derive(Clone, Debug)]
pub(crate) struct Mark {
    pub label: &'static str,
    pub lines: Vec<[DVec2; 2]>,
    pub dots: Vec<DVec2>,
}

#[derive(Clone, Debug)]
pub(crate) struct Series {
    pub label: String,
    pub values: Vec<f64>,
    pub sigmas: Vec<f64>,
}

/// A cut through a set-up, to scale.
#[derive(Clone, Debug)]
pub(crate) struct Section {
    pub low: [f64; 2],
    pub high: [f64; 2],
    pub rows: usize,
    /// The region in each cell of an even grid, y fastest.
    pub cells: Vec<Option<usize>>,
    pub regions: Vec<String>,
    pub tracks: Vec<[[f64; 2]; 2]>,
    /// Collisions; or probes, where there is no source.
    pub dots: Vec<[f64; 2]>,
    pub source: Option<[f64; 2]>,
}
