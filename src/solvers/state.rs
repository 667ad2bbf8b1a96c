//! A solver's saved state as lists of f64: each is its length, then its values, little-endian.

use crate::error::{Error, Result};

pub(super) fn pack(lists: &[&[f64]]) -> Vec<u8> {
    let values = lists.iter().flat_map(|list| [list.len() as f64].into_iter().chain(list.iter().copied()));
    values.flat_map(f64::to_le_bytes).collect()
}

/// The lists, which must have these `lengths` where they are given.
pub(super) fn unpack<const N: usize>(bytes: &[u8], lengths: [Option<usize>; N]) -> Result<[Vec<f64>; N]> {
    let mut values = bytes.as_chunks().0.iter().map(|&word| f64::from_le_bytes(word));
    let mut fits = true;
    let lists = lengths.map(|wanted| {
        let length = values.next().map_or(usize::MAX, |length| length as usize);
        let list: Vec<f64> = values.by_ref().take(length).collect();
        fits &= list.len() == length && wanted.is_none_or(|wanted| wanted == length);
        list
    });
    (fits && values.next().is_none()).then_some(lists).ok_or_else(misfit)
}

pub(super) fn misfit() -> Error {
    Error::input("the checkpoint does not fit the scene")
}
