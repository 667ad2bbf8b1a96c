//! The one error type of the library.

use std::fmt;
use std::path::Path;

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A scene, a data file or an option is wrong. Nothing was computed.
    Input,
    /// The input was accepted, but the device or the disk failed.
    Run,
}

/// A failure, with a message that names the place and the cause.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    /// Whether a smaller problem would not have failed.
    pub(crate) is_too_large: bool,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Whether the input or the run is at fault.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn input(message: impl fmt::Display) -> Self {
        Self { kind: ErrorKind::Input, message: message.to_string(), is_too_large: false }
    }

    pub(crate) fn run(message: impl fmt::Display) -> Self {
        Self { kind: ErrorKind::Run, ..Self::input(message) }
    }

    /// A fault in a file. `cause` is what follows its name, as in `:3: ...`.
    pub(crate) fn within(path: &Path, cause: impl fmt::Display) -> Self {
        Self::input(format!("{}{cause}", path.display()))
    }

    pub(crate) fn reading(path: &Path, cause: impl fmt::Display) -> Self {
        Self::input(format!("cannot read {}: {cause}", path.display()))
    }

    pub(crate) fn writing(path: &Path, cause: impl fmt::Display) -> Self {
        Self::run(format!("cannot write {}: {cause}", path.display()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
