//! How the command ends when it does not succeed.

use std::io::{self, Write};
use std::process::ExitCode;

use crate::text::printable;

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

pub(crate) enum Failure {
    /// The arguments make no sense: exit 2.
    Usage(String),
    /// A file or the input is at fault: exit 1.
    Input(String),
    /// Whoever read the output has stopped, which is no error.
    ClosedPipe,
}

impl Failure {
    pub(crate) fn usage(cause: impl ToString) -> Self {
        Self::Usage(cause.to_string())
    }

    pub(crate) fn report(self) -> ExitCode {
        let (code, message) = match self {
            Self::Usage(message) => (2, message),
            Self::Input(message) => (1, message),
            Self::ClosedPipe => return ExitCode::SUCCESS,
        };
        tell("error", &message);
        ExitCode::from(code)
    }
}

/// Writes a line to standard error, if anyone is listening.
pub(crate) fn tell(label: &str, message: &str) {
    let _ = writeln!(io::stderr(), "{label}: {}", printable(message));
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Input(format!("standard output: {error}")),
        }
    }
}

impl From<raypick::FileError> for Failure {
    fn from(error: raypick::FileError) -> Self {
        Self::Input(error.to_string())
    }
}
