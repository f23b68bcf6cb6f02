//! Why a file was refused.

use std::path::Path;
use std::{fmt, io};

pub(crate) type Result<T> = std::result::Result<T, FileError>;

/// A model file could not be read or written. The message names the file, the place and the cause.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileError {
    kind: FileErrorKind,
    message: Box<str>,
}

/// The class of a [`FileError`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileErrorKind {
    /// The file, or one that it needs, could not be opened, read or written.
    Io,
    /// The format, or a feature that the file requires, is not supported.
    Unsupported,
    /// The file is damaged, ambiguous or breaks the rules of its format.
    Malformed,
    /// The file is sound but holds nothing to pick.
    NoTriangles,
    /// The model exceeds a limit.
    TooLarge,
}

impl FileError {
    /// The class of the error, for callers that handle some differently.
    pub fn kind(&self) -> FileErrorKind {
        self.kind
    }

    #[cold]
    pub(crate) fn new(kind: FileErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string().into() }
    }

    /// Such an error is never forgiven, since reading on would only take more.
    pub(crate) fn is_too_large(&self) -> bool {
        self.kind == FileErrorKind::TooLarge
    }

    pub(crate) fn io(error: io::Error) -> Self {
        Self::new(FileErrorKind::Io, error)
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        self.at(path.display())
    }

    /// Puts a place, such as a line or a JSON path, in front of the message.
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        Self::new(self.kind, format_args!("{place}: {}", self.message))
    }
}

impl From<raypick_core::Error> for FileError {
    fn from(error: raypick_core::Error) -> Self {
        let kind = match error {
            raypick_core::Error::TooLarge(_) => FileErrorKind::TooLarge,
            raypick_core::Error::Unsupported(_) | raypick_core::Error::UnsupportedVersion(_) => {
                FileErrorKind::Unsupported
            }
            _ => FileErrorKind::Malformed,
        };
        Self::new(kind, error)
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for FileError {}

/// Makes an error from the name of a kind and a format string.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::FileError::new(
            $crate::FileErrorKind::$kind,
            format_args!($($message)+),
        )
    };
}

/// Returns an [`error!`].
macro_rules! refuse {
    ($($error:tt)+) => { return Err($crate::error::error!($($error)+)) };
}

/// Adds a place to a result's error, formatting it only on failure.
macro_rules! at {
    ($result:expr, $($place:tt)+) => {
        $result.map_err(|error: $crate::FileError| error.at(format_args!($($place)+)))
    };
}

pub(crate) use {at, error, refuse};
