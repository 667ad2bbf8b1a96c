//! The bytes of an input file, which may be gzipped.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use crate::error::{Error, Result};

/// Gzip shrinks real numbers about tenfold. What unpacks to far more is refused before it fills the memory.
const MAX_RATIO: u64 = 100;
/// Up to this size, any ratio will do.
const HARMLESS: u64 = 256 << 20;

/// The contents, unpacked, which may be `limit` bytes at most.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let contents = || {
        let file = File::open(path)?;
        let is_short = file.metadata()?.len() <= limit;
        let bytes = if is_short { up_to(file, limit)? } else { None };
        unpacked(bytes.ok_or_else(|| too_large(limit))?, limit, HARMLESS)
    };
    contents().map_err(|cause| Error::reading(path, cause))
}

fn up_to(source: impl Read, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    let length = source.take(limit + 1).read_to_end(&mut bytes)?;
    Ok((length as u64 <= limit).then_some(bytes))
}

fn too_large(limit: u64) -> io::Error {
    let (count, unit) = if limit < 1 << 30 { (limit >> 20, "MiB") } else { (limit >> 30, "GiB") };
    io::Error::other(format!("such a file may be {count} {unit} at most"))
}

fn unpacked(mut bytes: Vec<u8>, limit: u64, harmless: u64) -> io::Result<Vec<u8>> {
    if bytes.starts_with(&[0x1f, 0x8b]) {
        let plausible = harmless.max(MAX_RATIO * bytes.len() as u64);
        bytes = match up_to(MultiGzDecoder::new(&bytes[..]), limit.min(plausible)) {
            Ok(Some(bytes)) => bytes,
            Ok(None) if plausible >= limit => return Err(too_large(limit)),
            Ok(None) => {
                return Err(io::Error::other(format!(
                    "it unpacks to over {MAX_RATIO} times its size; unpack it first"
                )));
            }
            Err(cause) => return Err(io::Error::other(format!("the gzip file is truncated or damaged ({cause})"))),
        };
    }
    if bytes.get(257..262) == Some(b"ustar") {
        return Err(io::Error::other("this is a tar archive; unpack it first"));
    } else if bytes.starts_with(b"PK\x03\x04") {
        return Err(io::Error::other("this is a zip archive or a workbook; unpack it, or save the sheet as CSV"));
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_too_large_or_packed_otherwise_is_refused() {
        let (plain, mut packed) = (vec![b'1'; 2 << 20], Vec::new());
        flate2::read::GzEncoder::new(&plain[..], Default::default()).read_to_end(&mut packed).unwrap();
        assert!(unpacked(packed.clone(), 2 << 20, 2 << 20).unwrap() == plain);
        for (bytes, limit, harmless, message) in [
            (&packed[..], 1 << 20, HARMLESS, "may be 1 MiB at most"),
            (&packed[..], 1 << 30, 1 << 20, "over 100 times its size"),
            (&packed[..50], 1 << 30, HARMLESS, "truncated"),
            (b"PK\x03\x04\0\0", 1 << 30, HARMLESS, "workbook"),
        ] {
            assert!(unpacked(bytes.into(), limit, harmless).is_err_and(|error| error.to_string().contains(message)));
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, plain).unwrap();
        assert!(read(file.path(), 1 << 20).is_err_and(|error| error.to_string().ends_with("1 MiB at most")));
    }
}
