//! Charts of results that have a value at each of some points, such as histories.

use super::{Content, Coordinates, Curve, Figure, Label, Quantity};

impl Figure {
    /// A line for each of the `series`, with its label; `None` unless they have two points or more. They share their
    /// axis and their unit.
    pub fn of_series(name: &str, title: &str, [x, y]: [&str; 2], series: &[(&str, &Quantity)]) -> Option<Self> {
        let first = series.first()?.1;
        let Coordinates::Points { unit, values: places } = &first.axes.first()?.coordinates else { return None };
        let curve = |&(label, own): &(&str, &Quantity)| {
            Curve::line(label, places.iter().zip(&own.values).map(|(&x, &y)| [x, y]).collect())
        };
        (places.len() > 1).then(|| Self {
            name: name.into(),
            title: title.into(),
            x: Label::new(x, unit),
            y: Label::new(y, &first.unit),
            content: Content::Curves { curves: series.iter().map(curve).collect(), logarithmic: false },
        })
    }
}
