//! The numbers of an MSH file, which are words in text and fixed fields in binary.

use crate::formats::{numeral, text};

/// The error is a cause, without its place.
pub(super) type Outcome<T> = Result<T, String>;

const TRUNCATED: &str = "the file is truncated";

pub(super) struct Cursor<'a> {
    bytes: &'a [u8],
    /// Where the last item began, and where the next may.
    last: usize,
    next: usize,
    /// In binary: whether the most significant byte comes first.
    is_big_endian: Option<bool>,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, last: 0, next: 0, is_big_endian: None }
    }

    pub fn is_binary(&self) -> bool {
        self.is_big_endian.is_some()
    }

    /// What follows a file's name in a message.
    pub fn place(&self) -> String {
        match self.is_binary() {
            true => format!(", at byte {}", self.last),
            false => format!(":{}", text::line_at(self.bytes, self.last)),
        }
    }

    /// After white space, the bytes up to one that `ends` them, which is passed too.
    fn until(&mut self, ends: fn(&u8) -> bool) -> Option<&'a [u8]> {
        self.last = self.next + self.bytes[self.next..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        let rest = &self.bytes[self.last..];
        let length = rest.iter().position(ends).unwrap_or(rest.len());
        self.next = (self.last + length + 1).min(self.bytes.len());
        Some(&rest[..length])
    }

    /// The next line that is not blank.
    pub fn line(&mut self) -> Option<String> {
        Some(String::from_utf8_lossy(self.until(|&byte| byte == b'\n')?).trim().into())
    }

    /// A count that is text even in a binary file.
    pub fn count_line(&mut self) -> Outcome<u64> {
        self.line().ok_or(TRUNCATED)?.parse().map_err(|_| "expected a count on a line of its own".into())
    }

    /// Reads the 1 that shows the order of bytes.
    pub fn turn_binary(&mut self) -> Outcome<()> {
        self.is_big_endian = Some(self.bytes.get(self.next) == Some(&0));
        (self.int()? == 1).then_some(()).ok_or("the binary file is damaged, as by a transfer in text mode".into())
    }

    /// Least significant byte first.
    fn field<const N: usize>(&mut self) -> Outcome<[u8; N]> {
        let mut field: [u8; N] = *self.bytes[self.next..].first_chunk().ok_or(TRUNCATED)?;
        (self.last, self.next) = (self.next, self.next + N);
        if self.is_big_endian == Some(true) {
            field.reverse();
        }
        Ok(field)
    }

    fn word<T>(&mut self, what: &str, parse: fn(&str) -> Option<T>) -> Outcome<T> {
        let word = String::from_utf8_lossy(self.until(u8::is_ascii_whitespace).ok_or(TRUNCATED)?);
        parse(&word).ok_or_else(|| format!("expected {what}, found {}", text::quoted(&word)))
    }

    pub fn int(&mut self) -> Outcome<i64> {
        let int = if self.is_binary() {
            i32::from_le_bytes(self.field()?)
        } else {
            self.word("a whole number", |word| word.parse().ok())?
        };
        Ok(int.into())
    }

    pub fn size(&mut self) -> Outcome<u64> {
        if self.is_binary() {
            self.field().map(u64::from_le_bytes)
        } else {
            self.word("a count or a tag", |word| word.parse().ok())
        }
    }

    pub fn real(&mut self) -> Outcome<f64> {
        if !self.is_binary() {
            return self.word("a coordinate", numeral::real);
        }
        Some(f64::from_le_bytes(self.field()?))
            .filter(|real| real.is_finite())
            .ok_or_else(|| "a coordinate is not finite".into())
    }

    /// Bounding boxes may be infinite.
    pub fn skip_real(&mut self) -> Outcome<()> {
        if self.is_binary() { self.field::<8>().map(drop) } else { self.word("a number", |_| Some(())) }
    }

    /// A count, and so many tags.
    pub fn list(&mut self) -> Outcome<Vec<i64>> {
        (0..self.size()?).map(|_| self.int()).collect()
    }

    /// From the head of a section of version 4.1, which goes on with a total and a range of tags.
    pub fn block_count(&mut self) -> Outcome<u64> {
        Ok([self.size()?, self.size()?, self.size()?, self.size()?][0])
    }
}
