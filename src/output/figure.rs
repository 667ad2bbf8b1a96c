//! Pictures as plain data, in the units of the summary.

pub(crate) struct Figure {
    /// The stem of its files.
    pub name: String,
    pub title: String,
    pub x: Label,
    pub y: Label,
    pub content: Content,
}

/// What an axis or a colour shows.
#[derive(Clone)]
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

pub(crate) enum Content {
    /// Histograms over the same bins.
    Steps {
        edges: Vec<f64>,
        series: Vec<Series>,
    },
    /// Values on a grid, y fastest.
    Map {
        x_edges: Vec<f64>,
        y_edges: Vec<f64>,
        values: Vec<f64>,
        label: Label,
    },
    Section(Section),
}

pub(crate) struct Series {
    pub label: String,
    pub values: Vec<f64>,
    pub sigmas: Vec<f64>,
}

/// A cut through a set-up, to scale.
pub(crate) struct Section {
    pub low: [f64; 2],
    pub high: [f64; 2],
    pub rows: usize,
    /// The region in each cell of an even grid, y fastest.
    pub cells: Vec<Option<usize>>,
    pub regions: Vec<String>,
    pub tracks: Vec<[[f64; 2]; 2]>,
    pub dots: Vec<[f64; 2]>,
    pub source: [f64; 2],
}
