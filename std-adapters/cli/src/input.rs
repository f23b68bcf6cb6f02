//! Queries from standard input, one a line.

use std::io::{self, BufRead, BufReader, StdinLock, Write};

use crate::failure::{Failure, Result};
use crate::text::coordinates;

/// Far more than any query needs, so that input with no line ends is refused and not stored.
const MAX_LINE: usize = 64 << 10;

/// Lines may end with LF, CR or both.
pub(crate) struct Queries {
    input: BufReader<StdinLock<'static>>,
    line: Vec<u8>,
    number: u64,
    /// Whether the last line ended with CR, so that an LF may still belong to it.
    after_return: bool,
}

impl Queries {
    pub(crate) fn new() -> Self {
        let input = BufReader::new(io::stdin().lock());
        Self { input, line: Vec::new(), number: 0, after_return: false }
    }

    /// The numbers of the next line that has any. `answers` is flushed before any wait, since the
    /// writer may be waiting for them.
    pub(crate) fn next(&mut self, answers: &mut impl Write) -> Result<Option<Vec<f64>>> {
        while self.read_line(answers)? {
            let line = str::from_utf8(&self.line).map_err(|error| self.failure(error))?;
            let query = coordinates(line.trim_start_matches('\u{feff}'));
            let query = query.map_err(|cause| self.failure(cause))?;
            if !query.is_empty() {
                return Ok(Some(query));
            }
        }
        Ok(None)
    }

    /// Blames the line that was read last.
    pub(crate) fn failure(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::Input(format!("standard input, line {}: {cause}", self.number))
    }

    /// False at the end of the input.
    fn read_line(&mut self, answers: &mut impl Write) -> Result<bool> {
        self.line.clear();
        self.number += 1;
        loop {
            if self.input.buffer().is_empty() {
                answers.flush()?;
                match self.input.fill_buf() {
                    Ok([]) => return Ok(!self.line.is_empty()),
                    Err(error) if error.kind() != io::ErrorKind::Interrupted => {
                        return Err(self.failure(error));
                    }
                    _ => continue,
                }
            }
            let bytes = self.input.buffer();
            if std::mem::take(&mut self.after_return) && bytes.starts_with(b"\n") {
                self.input.consume(1);
                continue;
            }
            let end = bytes.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            self.line.extend(&bytes[..end.unwrap_or(bytes.len())]);
            self.after_return = end.is_some_and(|end| bytes[end] == b'\r');
            self.input.consume(end.map_or(bytes.len(), |end| end + 1));
            if self.line.len() > MAX_LINE {
                return Err(self.failure(format_args!("it is longer than {MAX_LINE} bytes")));
            } else if end.is_some() {
                return Ok(true);
            }
        }
    }
}
