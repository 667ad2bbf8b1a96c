//! Text files as editors and spreadsheets save them.

use std::path::Path;

use super::file;
use crate::error::{Error, Result};

/// Of a scene, a summary, or a table outside the beam solver.
pub(super) const MAX_BYTES: u64 = 256 << 20;
/// A line is split into cells, which take many times its memory.
const MAX_LINE: usize = 16 << 20;
/// Messages quote this many characters.
const QUOTED: usize = 80;

/// The text of a file in UTF-8, UTF-16 or Latin-1, with no byte-order mark and `\n` for line ends.
pub(crate) fn read(path: &Path) -> Result<String> {
    decoded(path, file::read(path, MAX_BYTES)?)
}

/// The same, of a file of up to `limit` bytes that is read by lines.
pub(crate) fn read_lines(path: &Path, limit: u64) -> Result<String> {
    let text = decoded(path, file::read(path, limit)?)?;
    let mut start = 0;
    while let Some(ahead) = text.as_bytes().get(start..=start + MAX_LINE) {
        let Some(end) = ahead.iter().rposition(|&byte| byte == b'\n') else {
            let line = line_at(text.as_bytes(), start);
            return Err(Error::within(path, format!(":{line}: a line may be {} MiB at most", MAX_LINE >> 20)));
        };
        start += end + 1;
    }
    Ok(text)
}

/// The `bytes` of the file at `path`, as [`read`] gives them.
pub(super) fn decoded(path: &Path, bytes: Vec<u8>) -> Result<String> {
    decode(bytes).ok_or_else(|| Error::reading(path, "it is not a text file"))
}

pub(super) fn decode(bytes: Vec<u8>) -> Option<String> {
    let utf16 = |word: fn([u8; 2]) -> u16| {
        let (pairs, []) = bytes.as_chunks() else { return None };
        char::decode_utf16(pairs.iter().map(|&pair| word(pair))).collect::<Result<String, _>>().ok()
    };
    let mut text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).unwrap_or_else(|other| other.as_bytes().iter().map(|&b| char::from(b)).collect()),
    };
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    // DOS programs end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\u{1a}').len());
    (!text.contains('\0'))
        .then(|| if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

/// The number of the line that holds the byte at this `offset`.
pub(super) fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text[..offset].iter().filter(|&&byte| byte == b'\n').count()
}

/// For a message: short, and with what is invisible spelt out.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(QUOTED) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn old_encodings_are_text_and_binaries_are_not() {
        assert_eq!(decode(b"5 \xb5m\r\n6\r\x1a".into()).as_deref(), Some("5 µm\n6\n"));
        assert_eq!(decode(b"\x89HDF\r\n\x1a\n\0\0".into()), None);
    }

    #[test]
    fn a_line_has_a_limit() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let with_line = |length: usize| {
            std::fs::write(&file, format!("1\n{}\n3\n", "2".repeat(length))).unwrap();
            read_lines(file.path(), MAX_BYTES).map(drop).map_err(|error| error.to_string())
        };
        assert_eq!(with_line(MAX_LINE), Ok(()));
        assert!(with_line(MAX_LINE + 1).unwrap_err().ends_with(":2: a line may be 16 MiB at most"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn encodings_and_line_ends_read_alike(text in "[a-z#][ -~µ°яπ😀\n]{0,20}", end in "\r|\n|\r\n", mark in "\u{feff}?") {
            let saved = mark + &text.replace('\n', &end);
            let utf16 = |bytes: fn(u16) -> [u8; 2]| saved.encode_utf16().flat_map(bytes).collect();
            for bytes in [saved.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
                prop_assert_eq!(decode(bytes), Some(text.clone()));
            }
        }

        #[test]
        fn any_bytes_are_clean_text_or_none(bytes in prop::collection::vec(prop::sample::select(&b"\0\r\n\x1aa\xd8\xfe\xff"[..]), 0..9)) {
            prop_assert!(!decode(bytes).is_some_and(|text| text.contains(['\0', '\r'])));
        }
    }
}
