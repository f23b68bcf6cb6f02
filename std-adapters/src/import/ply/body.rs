//! The values in the body of a PLY file, whichever way they are encoded.

use std::fmt;

use super::header::Scalar;
use crate::error::{Result, error, refuse};
use crate::import::report::Report;
use crate::import::text::{Decimals, Lines, Words, integer};

/// A stream of values. Each that is read or skipped consumes input, so no count can outrun it.
pub(super) trait Body {
    fn start_row(&mut self) -> Result<()> {
        Ok(())
    }
    fn end_row(&mut self, _: &mut Report<'_>) {}
    fn value(&mut self, scalar: Scalar) -> Result<f64>;
    fn whole_number(&mut self, scalar: Scalar) -> Result<i64> {
        self.value(scalar).and_then(whole)
    }
    /// A value that the mesh can do without: NaN if it is not a number.
    fn detail(&mut self, scalar: Scalar) -> Result<f32> {
        self.value(scalar).map(|value| value as f32)
    }
    fn skip(&mut self, scalar: Scalar) -> Result<()>;
    /// Accounts for whatever follows the last row.
    fn finish(&mut self, report: &mut Report<'_>) -> Result<()>;
    fn bytes_left(&self) -> usize;
    /// Where reading stopped, for a message.
    fn place(&self) -> Place;
}

/// A unit, such as "line", and a number.
pub(super) struct Place(&'static str, usize);

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.0, self.1)
    }
}

fn whole(value: f64) -> Result<i64> {
    if value as i64 as f64 != value {
        refuse!(Malformed, "expected a whole number, but found {}", value as f32);
    }
    Ok(value as i64)
}

/// One row a line. To insist on that keeps a missing value from shifting all that follow.
pub(super) struct Text<'a> {
    lines: Lines<'a>,
    row: Words<'a>,
    decimals: Decimals,
}

impl<'a> Text<'a> {
    pub(super) fn new(lines: Lines<'a>) -> Self {
        Self { lines, row: Words::default(), decimals: Decimals::default() }
    }

    fn next_row(&mut self) -> Option<Words<'a>> {
        let is_row = |words: &Words<'_>| words.clone().next().is_some_and(|w| w != b"comment");
        self.lines.by_ref().map(Words::new).find(is_row)
    }

    fn word(&mut self) -> Result<&'a [u8]> {
        self.row.next().ok_or_else(|| error!(Malformed, "the row has too few values"))
    }
}

impl Body for Text<'_> {
    fn start_row(&mut self) -> Result<()> {
        self.row = self.next_row().ok_or_else(|| error!(Malformed, "the file is truncated"))?;
        Ok(())
    }

    fn end_row(&mut self, report: &mut Report<'_>) {
        if self.row.next().is_some() {
            report.flaw("ignored extra values at the ends of rows", self.place());
        }
    }

    fn value(&mut self, _: Scalar) -> Result<f64> {
        let word = self.word()?;
        match integer(word) {
            Some(whole) => Ok(whole as f64),
            None => self.decimals.parse(word),
        }
    }

    fn detail(&mut self, _: Scalar) -> Result<f32> {
        Ok(Decimals::default().parse(self.word()?).map_or(f32::NAN, |value| value as f32))
    }

    fn skip(&mut self, _: Scalar) -> Result<()> {
        self.word().map(drop)
    }

    fn finish(&mut self, report: &mut Report<'_>) -> Result<()> {
        while let Some(mut row) = self.next_row() {
            if row.next().and_then(integer).is_some() {
                refuse!(Malformed, "{}: there are more rows than the header states", self.place());
            }
            report.skip("lines of text after the last row", 1);
        }
        Ok(())
    }

    fn bytes_left(&self) -> usize {
        self.lines.rest().len()
    }

    fn place(&self) -> Place {
        Place("line", self.lines.number())
    }
}

pub(super) struct Binary<'a, const BIG_ENDIAN: bool> {
    rest: &'a [u8],
    file_size: usize,
}

impl<'a, const BIG_ENDIAN: bool> Binary<'a, BIG_ENDIAN> {
    pub(super) fn new(body: &'a [u8], file_size: usize) -> Self {
        Self { rest: body, file_size }
    }

    /// The next value's bytes, least significant first.
    #[inline]
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let Some((&(mut bytes), rest)) = self.rest.split_first_chunk::<N>() else {
            refuse!(Malformed, "the file is truncated");
        };
        self.rest = rest;
        if BIG_ENDIAN {
            bytes.reverse();
        }
        Ok(bytes)
    }
}

impl<const BIG_ENDIAN: bool> Body for Binary<'_, BIG_ENDIAN> {
    #[inline(always)]
    fn value(&mut self, scalar: Scalar) -> Result<f64> {
        Ok(match scalar {
            Scalar::I8 => i8::from_le_bytes(self.take()?).into(),
            Scalar::U8 => u8::from_le_bytes(self.take()?).into(),
            Scalar::I16 => i16::from_le_bytes(self.take()?).into(),
            Scalar::U16 => u16::from_le_bytes(self.take()?).into(),
            Scalar::I32 => i32::from_le_bytes(self.take()?).into(),
            Scalar::U32 => u32::from_le_bytes(self.take()?).into(),
            Scalar::I64 => i64::from_le_bytes(self.take()?) as f64,
            Scalar::U64 => u64::from_le_bytes(self.take()?) as f64,
            Scalar::F32 => f32::from_le_bytes(self.take()?).into(),
            Scalar::F64 => f64::from_le_bytes(self.take()?),
        })
    }

    /// Spares the types that nearly all faces use a trip through floating point.
    #[inline(always)]
    fn whole_number(&mut self, scalar: Scalar) -> Result<i64> {
        match scalar {
            Scalar::U8 => Ok(u8::from_le_bytes(self.take()?).into()),
            Scalar::I32 => Ok(i32::from_le_bytes(self.take()?).into()),
            Scalar::U32 => Ok(u32::from_le_bytes(self.take()?).into()),
            _ => self.value(scalar).and_then(whole),
        }
    }

    fn skip(&mut self, scalar: Scalar) -> Result<()> {
        self.value(scalar).map(drop)
    }

    fn finish(&mut self, report: &mut Report<'_>) -> Result<()> {
        report.skip("bytes after the last row", self.rest.trim_ascii().len());
        Ok(())
    }

    fn bytes_left(&self) -> usize {
        self.rest.len()
    }

    fn place(&self) -> Place {
        Place("byte", self.file_size - self.rest.len())
    }
}
