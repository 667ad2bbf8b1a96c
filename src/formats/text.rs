//! Text files as editors and spreadsheets save them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};

const MAX_BYTES: u64 = 256 << 20;

/// The text of a file in UTF-8, UTF-16 or Latin-1, with no byte-order mark and `\n` for line ends.
pub(crate) fn read(path: &Path) -> Result<String> {
    decoded(path, read_bytes(path, MAX_BYTES)?)
}

/// The contents of a file, unpacked if it is gzipped, which may be `limit` bytes at most.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let read = |source: &mut dyn Read| {
        let mut bytes = Vec::new();
        source.take(limit + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let mut bytes =
        File::open(path).and_then(|mut file| read(&mut file)).map_err(|cause| Error::reading(path, cause))?;
    if bytes.starts_with(&[0x1f, 0x8b]) {
        let unpacked = read(&mut flate2::read::MultiGzDecoder::new(&bytes[..]));
        bytes = unpacked
            .map_err(|cause| Error::reading(path, format!("the gzip file is truncated or damaged ({cause})")))?;
    }
    if bytes.len() as u64 > limit {
        return Err(Error::reading(path, format!("such a file may be {} MiB at most", limit >> 20)));
    }
    if bytes.get(257..262) == Some(b"ustar") {
        return Err(Error::reading(path, "this is a tar archive; unpack it first"));
    }
    Ok(bytes)
}

/// The `bytes` of the file at `path`, as [`read`] gives them.
pub(crate) fn decoded(path: &Path, bytes: Vec<u8>) -> Result<String> {
    decode(bytes).ok_or_else(|| Error::reading(path, "it is not a text file"))
}

pub(super) fn decode(bytes: Vec<u8>) -> Option<String> {
    let utf16 = |word: fn([u8; 2]) -> u16| {
        let (pairs, []) = bytes.as_chunks() else { return None };
        char::decode_utf16(pairs.iter().map(|&pair| word(pair))).collect::<Result<String, _>>().ok()
    };
    let text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).unwrap_or_else(|other| other.as_bytes().iter().map(|&b| char::from(b)).collect()),
    };
    // DOS programs end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    (!text.contains('\0'))
        .then(|| if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() })
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn encodings_and_line_ends_read_alike() {
        let saved = "5 µm\r\n6\r";
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        let marked = format!("\u{feff}{saved}");
        for bytes in [
            marked.clone().into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(saved, u16::to_le_bytes),
            b"5 \xb5m\n6\n\x1a".to_vec(),
        ] {
            assert_eq!(decode(bytes).as_deref(), Some("5 µm\n6\n"));
        }
        assert_eq!(decode(b"PK\x03\x04\0\0".into()), None);
    }
}
