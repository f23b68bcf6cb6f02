//! How large a model may be.

use std::cell::Cell;

use crate::error::{Result, refuse};

/// The most that one file may hold of something. Every count below a limit fits a `u32`.
pub(super) struct Limit {
    most: usize,
    of: &'static str,
}

pub(super) const TRIANGLES: Limit = Limit { most: 250_000_000, of: "triangles" };
pub(super) const VERTICES: Limit = Limit { most: 750_000_000, of: "vertices" };
pub(super) const NODES: Limit = Limit { most: 8_000_000, of: "nodes" };
pub(super) const PARTS: Limit = Limit { most: 8_000_000, of: "parts" };
pub(super) const KEYFRAME_NUMBERS: Limit = Limit { most: 500_000_000, of: "numbers in keyframes" };

impl Limit {
    pub(super) fn check(&self, count: usize) -> Result<()> {
        let Self { most, of } = *self;
        if count > most {
            refuse!(TooLarge, "{count} {of} are more than the limit of {most}");
        }
        Ok(())
    }
}

/// The square of a coordinate must fit an `f32` with room to spare.
const MAX_COORDINATE: f32 = 1e18;

pub(super) fn check_position(position: [f32; 3]) -> Result<[f32; 3]> {
    match position.into_iter().find(|value| value.is_nan() || value.abs() > MAX_COORDINATE) {
        None => Ok(position),
        Some(value) if value.is_nan() => refuse!(Malformed, "a coordinate is not a number (NaN)"),
        Some(value) => {
            refuse!(Malformed, "the coordinate {value:e} is beyond the limit of {MAX_COORDINATE:e}")
        }
    }
}

/// The memory that a file may still unfold into.
///
/// Compression, sparse data and shared references let a few bytes describe any amount of geometry.
/// Charging each such allocation before it is made keeps time and memory linear in the input.
pub(super) struct Budget {
    bytes: Cell<usize>,
}

impl Budget {
    const BASE: usize = 128 << 20;
    const PER_INPUT_BYTE: usize = 256;

    pub(super) fn for_input(bytes: usize) -> Self {
        let budget = Self { bytes: Cell::new(Self::BASE) };
        budget.add_input(bytes);
        budget
    }

    pub(super) fn add_input(&self, bytes: usize) {
        self.bytes.set(self.remaining().saturating_add(bytes.saturating_mul(Self::PER_INPUT_BYTE)));
    }

    pub(super) fn remaining(&self) -> usize {
        self.bytes.get()
    }

    /// Pays for `count` items of `size` bytes. On success their product does not overflow.
    pub(super) fn charge(&self, count: usize, size: usize) -> Result<()> {
        let Some(left) =
            count.checked_mul(size).and_then(|cost| self.remaining().checked_sub(cost))
        else {
            refuse!(
                TooLarge,
                "with {count} more items the model would exceed the limit of {} MiB plus {} times \
                 the size of its files",
                Self::BASE >> 20,
                Self::PER_INPUT_BYTE
            );
        };
        self.bytes.set(left);
        Ok(())
    }
}
