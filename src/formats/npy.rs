//! NumPy's `.npy` arrays.

use std::io::{self, Write};
use std::path::Path;

use npyz::WriterBuilder;

use crate::error::{Error, Result};

/// Writes `values`, whose last axis varies fastest.
pub(crate) fn write(out: &mut dyn Write, shape: &[usize], values: &[f64]) -> io::Result<()> {
    let shape: Vec<u64> = shape.iter().map(|&length| length as u64).collect();
    let mut writer = npyz::WriteOptions::new().default_dtype().shape(&shape).writer(out).begin_nd()?;
    writer.extend(values.iter().copied())?;
    writer.finish()
}

/// Reads an array as [`write`] stores it, which must have this `shape`.
pub(crate) fn read(path: &Path, shape: &[usize]) -> Result<Vec<f64>> {
    let fail = |cause| Error::reading(path, cause);
    let file = std::fs::File::open(path).map_err(fail)?;
    let array = npyz::NpyFile::new(io::BufReader::new(file)).map_err(fail)?;
    if !array.shape().iter().map(|&length| length as usize).eq(shape.iter().copied()) || array.order() != npyz::Order::C
    {
        return Err(Error::reading(path, format!("expected an array of shape {shape:?} in C order")));
    }
    array.into_vec().map_err(fail)
}
