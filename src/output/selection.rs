//! A scene's reference to a result, or to part of one.

use std::fmt;
use std::ops::Range;

use super::Quantity;
use crate::error::Result;
use crate::scene::{Field, Place, unknown};

/// The keys `result` and `index`. An index, or a list of them, fixes the leading axes.
#[derive(Clone)]
pub(crate) struct Selection {
    name: String,
    index: Vec<usize>,
    pub place: Place,
}

impl Selection {
    pub fn read(field: &Field) -> Result<Self> {
        let result = field.require("result")?;
        let index = field.get("index").map(|index| index.one_or_many()).unwrap_or_default();
        let index = index.iter().map(|index| Ok(index.count(0..=u32::MAX.into())? as usize)).collect::<Result<_>>()?;
        Ok(Self { name: result.text()?.into(), index, place: result.place() })
    }

    /// Its position among `results`, and the range of its values.
    pub fn find<'a>(&self, results: impl IntoIterator<Item = &'a Quantity>) -> Result<(usize, Range<usize>)> {
        let results: Vec<&Quantity> = results.into_iter().collect();
        let names: Vec<&str> = results.iter().map(|result| result.name()).collect();
        let position = names.iter().position(|name| *name == self.name);
        let position = position.ok_or_else(|| self.place.error(unknown("result", &self.name, &names)))?;
        let (result, shape) = (results[position], results[position].shape());
        if self.index.len() > shape.len() || self.index.iter().zip(&shape).any(|(index, length)| index >= length) {
            return Err(self
                .place
                .error(format!("there is no {self}: its shape is {shape:?}, and indices count from 0")));
        }
        let first: usize = self.index.iter().enumerate().map(|(axis, index)| index * result.stride(axis)).sum();
        Ok((position, first..first + shape[self.index.len()..].iter().product::<usize>()))
    }
}

impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.index.is_empty() { f.write_str(&self.name) } else { write!(f, "{}{:?}", self.name, self.index) }
    }
}
