//! Why a file was refused.

use std::{fmt, io};

pub(super) type Result<T> = std::result::Result<T, ImportError>;

/// A model file could not be read. The message gives the place in the file, then the cause.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ImportError {
    kind: ImportErrorKind,
    message: Box<str>,
}

/// The class of an [`ImportError`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ImportErrorKind {
    /// The file, or one that it needs, could not be opened or read.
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

impl ImportError {
    /// The class of the error, for callers that handle some differently.
    pub fn kind(&self) -> ImportErrorKind {
        self.kind
    }

    #[cold]
    pub(super) fn new(kind: ImportErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string().into() }
    }

    pub(super) fn io(error: io::Error) -> Self {
        Self::new(ImportErrorKind::Io, error)
    }

    /// Puts a place, such as a line or a JSON path, in front of the message.
    pub(super) fn at(self, place: impl fmt::Display) -> Self {
        Self::new(self.kind, format_args!("{place}: {}", self.message))
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for ImportError {}

/// Makes an error from the name of a kind and a format string.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::import::ImportError::new(
            $crate::import::ImportErrorKind::$kind,
            format_args!($($message)+),
        )
    };
}

/// Returns an [`error!`].
macro_rules! refuse {
    ($($error:tt)+) => { return Err($crate::import::error::error!($($error)+)) };
}

/// Adds a place to a result's error, formatting it only on failure.
macro_rules! at {
    ($result:expr, $($place:tt)+) => {
        $result.map_err(|error: $crate::import::ImportError| error.at(format_args!($($place)+)))
    };
}

pub(super) use {at, error, refuse};
