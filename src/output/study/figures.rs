//! A study's results against its first parameter.

use indexmap::{IndexMap, IndexSet};

use super::{SWEEP, Study};
use crate::output::figure::Stroke;
use crate::output::{Content, Curve, Figure, Label, Quantity, Status};
use crate::scene::units::NONE;

const MAX_PLOTS: usize = 40;

impl Study {
    pub(super) fn figures(&self) -> Vec<Figure> {
        self.telling_results().into_iter().take(MAX_PLOTS).map(|result| self.figure(result)).collect()
    }

    /// The end of a parameter's `path`, from its last name on; all of it, if another ends alike.
    fn key<'a>(&self, path: &'a str) -> &'a str {
        let mut starts = path.rmatch_indices('.').map(|(dot, _)| &path[dot + 1..]);
        let end = starts.find(|rest| !rest.starts_with(|c: char| c.is_ascii_digit())).unwrap_or(path);
        if self.parameters.iter().filter(|own| own.ends_with(end)).count() > 1 { path } else { end }
    }

    /// The first parameter, its value in each variant, and the words that those stand for if it is no number.
    fn abscissa(&self) -> (Label, Vec<f64>, Vec<String>) {
        let (values, mut name) = (self.variants.iter().map(|variant| &variant.values[0]), self.parameters[0].clone());
        if self.is_zipped && self.parameters.len() > 1 {
            name += &format!(
                " (zipped with {})",
                Vec::from_iter(self.parameters[1..].iter().map(|path| self.key(path))).join(", ")
            );
        }
        let Some(unit) = self.unit(0) else {
            let mut words = IndexSet::new();
            let places = values.map(|value| words.insert_full(value.text.clone()).0 as f64).collect();
            return (Label::new(&name, NONE), places, words.into_iter().collect());
        };
        let numbers = values.map(|value| value.number.as_ref().map_or(f64::NAN, |number| number.0));
        (Label::new(&name, unit), numbers.collect(), Vec::new())
    }

    /// Against the first parameter, with a curve for each choice of the others.
    fn figure(&self, result: &Quantity) -> Figure {
        let ((x, places, words), mut groups, mut bars) =
            (self.abscissa(), IndexMap::<String, Vec<_>>::new(), Vec::new());
        for (variant, place) in self.variants.iter().zip(places).filter(|(own, _)| own.status != Status::Partial) {
            let Some(own) = variant.result(&result.name) else { continue };
            let others = self.parameters.iter().zip(&variant.values).skip(1).filter(|_| !self.is_zipped);
            let label =
                Vec::from_iter(others.map(|(path, value)| format!("{} = {}", self.key(path), value.text))).join(", ");
            groups.entry(label).or_default().push([place, own.values[0]]);
            bars.extend(own.sigma(0).map(|sigma| [-sigma, sigma].map(|offset| [place, own.values[0] + offset])));
        }
        let curve = |(label, mut points): (String, Vec<[f64; 2]>)| {
            points.sort_by(|a, b| a[0].total_cmp(&b[0]));
            Curve { label, points, stroke: if self.unit(0).is_some() { Stroke::LineAndDots } else { Stroke::Dots } }
        };
        let curves = groups.into_iter().map(curve).chain([Curve::guides("", bars)]).collect();
        Figure {
            name: format!("{SWEEP}.{}", result.name),
            title: result.description.clone(),
            x,
            y: Label::new(&result.name, &result.unit),
            content: Content::Sweep { curves, words },
        }
    }
}
