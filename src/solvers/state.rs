//! A solver's saved state. It is lists of f64, each its length and then its values, little-endian; or whole numbers,
//! in LEB128.

use crate::error::{Error, Result};

pub(super) fn pack(lists: &[&[f64]]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(lists.iter().map(|list| 8 + size_of_val(*list)).sum());
    for list in lists {
        [list.len() as f64].iter().chain(*list).for_each(|value| bytes.extend_from_slice(&value.to_le_bytes()));
    }
    bytes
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

/// `write` is given what takes one number.
pub(super) fn pack_counts(write: impl FnOnce(&mut dyn FnMut(u64))) -> Vec<u8> {
    let mut bytes = Vec::new();
    // Writing to memory cannot fail.
    write(&mut |count| drop(leb128::write::unsigned(&mut bytes, count)));
    bytes
}

pub(super) fn counts(mut bytes: &[u8]) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || leb128::read::unsigned(&mut bytes).ok())
}

pub(super) fn misfit() -> Error {
    Error::input("its state does not fit the scene")
}

/// For a run that was to be extended.
pub(super) fn surplus(done: u64, what: &str, wanted: u64) -> Error {
    Error::input(format!("the run already has {done} {what}, which is more than {wanted}"))
}
