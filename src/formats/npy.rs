//! NumPy's `.npy` arrays.

use std::io::{self, Write};
use std::path::Path;

use npyz::WriterBuilder;

use super::file;
use crate::error::{Error, Result};

const MAX_BYTES: u64 = 16 << 30;
/// As in NumPy.
const MAX_HEADER: usize = 10_000;

/// Writes `values`, whose last axis varies fastest.
pub(crate) fn write(out: &mut dyn Write, shape: &[usize], values: &[f64]) -> io::Result<()> {
    let shape: Vec<u64> = shape.iter().map(|&length| length as u64).collect();
    let mut writer = npyz::WriteOptions::new().default_dtype().shape(&shape).writer(out).begin_nd()?;
    writer.extend(values.iter().copied())?;
    writer.finish()
}

/// Reads an array of f64 or f32, which must have this `shape`, with its last axis fastest.
pub(crate) fn read(path: &Path, shape: &[usize]) -> Result<Vec<f64>> {
    let bytes = file::read(path, MAX_BYTES)?;
    match array(&bytes, "expected an array of float64 or float32").map_err(|cause| Error::reading(path, cause))? {
        (values, found) if found == shape => Ok(values),
        (_, found) => Err(Error::reading(path, format!("expected an array of shape {shape:?}, found {found:?}"))),
    }
}

/// The rows of a two-dimensional array of f64 or f32, one after the other, and their length.
pub(crate) fn matrix(bytes: &[u8]) -> Result<(Vec<f64>, usize), String> {
    const EXPECTED: &str = "expected a two-dimensional array of float64 or float32";
    let (values, shape) = array(bytes, EXPECTED)?;
    if let [_, columns] = shape[..] { Ok((values, columns)) } else { Err(format!("{EXPECTED}, found shape {shape:?}")) }
}

/// Its values and its shape.
fn array(bytes: &[u8], expected: &str) -> Result<(Vec<f64>, Vec<usize>), String> {
    // npyz trusts the header's length and shape, so they are looked at first.
    let (start, length) = match *bytes.strip_prefix(b"\x93NUMPY").ok_or("it is not a .npy file")? {
        [1, _, a, b, ..] => (10, usize::from(u16::from_le_bytes([a, b]))),
        [_, _, a, b, c, d, ..] => (12, u32::from_le_bytes([a, b, c, d]) as usize),
        _ => (12, 0),
    };
    let header = bytes.get(start..start + length).ok_or("the file is truncated: it ends in its header")?;
    if length > MAX_HEADER {
        return Err(format!("its header is damaged, or longer than {MAX_HEADER} bytes"));
    }
    let header = String::from_utf8_lossy(header);
    // Python would also read 0xFF, 1_000 and 1+1.
    let is_decimal = |lengths: &str| lengths.chars().all(|c| c.is_ascii_digit() || ", ".contains(c));
    let numbers = header.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse::<f64>().ok());
    if header.matches(['(', '[', '{']).count() != 2
        || !header.split(['(', ')']).nth(1).is_some_and(is_decimal)
        || numbers.map(|n| n.max(1.0)).product::<f64>() > 1e18
    {
        return Err(expected.into());
    }
    let array = npyz::NpyFile::new(bytes).map_err(|_| "its header is damaged")?;
    let (kind, order) = (array.dtype().descr(), array.order());
    let shape = Vec::from_iter(array.shape().iter().map(|&length| length as usize));
    let (Some(size @ (4 | 8)), true) = (array.dtype().num_bytes(), kind.contains('f')) else {
        return Err(format!("{expected}, found {kind} of shape {shape:?}"));
    };
    let held = (bytes.len() - start - length) / size;
    if held < shape.iter().product() {
        let declared = Vec::from_iter(shape.iter().map(usize::to_string)).join(" × ");
        return Err(format!("the file is truncated: it declares {declared} numbers, and has {held}"));
    }
    let values = match size {
        4 => array.into_vec::<f32>().map(|values| values.into_iter().map(f64::from).collect()),
        _ => array.into_vec::<f64>(),
    };
    let mut values = values.map_err(|cause| cause.to_string())?;
    if order == npyz::Order::Fortran {
        // The same digits, read from the other end.
        let stored = |index: usize| {
            shape.iter().rev().fold((0, index), |(at, rest), length| (at * length + rest % length, rest / length)).0
        };
        values = (0..values.len()).map(|index| values[stored(index)]).collect();
    }
    Ok((values, shape))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{matrix, write};

    fn file(kind: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
        let header = format!("{{'descr': '{kind}', 'fortran_order': {fortran}, 'shape': ({shape}), }}\n");
        [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes(), data].concat()
    }

    #[test]
    fn both_orders_sizes_and_byte_orders_read_alike() {
        let rows = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
        let by_column = [1.0, 4.0, 2.0, 5.0, 3.0, 6.0].map(f32::to_be_bytes);
        for bytes in [
            file("<f8", "False", "2, 3", rows.map(f64::to_le_bytes).as_flattened()),
            file(">f4", "True", "2, 3", by_column.as_flattened()),
        ] {
            assert_eq!(matrix(&bytes), Ok((rows.to_vec(), 3)));
        }
    }

    #[test]
    fn other_arrays_are_refused() {
        for (kind, shape, message) in [
            ("<i8", "1, 1", "found '<i8'"),
            ("<f8", "1,", "shape [1]"),
            ("<f8", "1000000000, 6", "truncated"),
            ("<f8", "99999999999, 99999999999", "expected a two-dimensional"),
            ("<f8", "0xFFFFFFFFFFF, 9_999_999_999", "expected a two-dimensional"),
        ] {
            assert!(matrix(&file(kind, "False", shape, &[0; 8])).unwrap_err().contains(message), "{shape}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_damaged_file_is_read_or_refused(place in 0..110usize, byte: u8, length in 0..400usize) {
            let mut bytes = file("<f8", "True", "2, 3", &[0; 48]);
            bytes[place] = byte;
            bytes.truncate(length);
            prop_assert!(!matrix(&bytes).is_ok_and(|(values, _)| values.len() > 12));
        }

        #[test]
        fn a_written_array_reads_back_exactly(rows in prop::collection::vec([prop::num::f64::NORMAL; 3], 0..4)) {
            let mut bytes = Vec::new();
            write(&mut bytes, &[rows.len(), 3], rows.as_flattened()).unwrap();
            prop_assert_eq!(matrix(&bytes), Ok((rows.concat(), 3)));
        }
    }
}
