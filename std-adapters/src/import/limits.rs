//! How large a model may be.

use std::cell::Cell;

use super::document::Node;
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
            let count = if count == usize::MAX { "countless".into() } else { count.to_string() };
            refuse!(TooLarge, "{count} {of} are more than the limit of {most}");
        }
        Ok(())
    }
}

/// The square of a coordinate must fit an `f32` with room to spare.
const MAX_COORDINATE: f64 = 1e18;

/// Whether a position is made of numbers, and not NaN or infinite. One beyond the limit is an error.
#[inline]
pub(super) fn check_position(position: [f64; 3]) -> Result<bool> {
    match position.into_iter().find(|value| value.is_nan() || value.abs() > MAX_COORDINATE) {
        None => Ok(true),
        Some(_) if !position.iter().all(|value| value.is_finite()) => Ok(false),
        Some(value) => {
            refuse!(
                Malformed,
                "the coordinate {value:.2e} is beyond the limit of {MAX_COORDINATE:e}"
            )
        }
    }
}

/// What a node takes while it is read: itself in a list that may double, and its transforms in `f64`.
pub(super) const BYTES_PER_NODE: usize = 2 * size_of::<Node>() + 4 * size_of::<glam::DAffine3>();

/// The memory that a file may still unfold into.
///
/// Compression, sparse data and shared references let a few bytes describe any amount of geometry.
/// Charging each such allocation before it is made keeps time and memory linear in the input.
#[derive(Debug)]
pub(crate) struct Budget {
    total: Cell<usize>,
    spent: Cell<usize>,
}

impl Budget {
    const BASE: usize = 128 << 20;
    const PER_INPUT_BYTE: usize = 256;

    /// For what is too small to count, and for the threads' stacks.
    const RESERVE: usize = 16 << 20;

    pub(super) fn for_input(bytes: usize) -> Self {
        let budget = Self { total: Cell::new(Self::BASE - Self::RESERVE), spent: Cell::new(0) };
        budget.add_input(bytes);
        budget
    }

    /// For the formats that spell everything out.
    pub(super) fn unlimited() -> Self {
        Self { total: Cell::new(usize::MAX), spent: Cell::new(0) }
    }

    /// Also pays for the bytes themselves, and for two decoded copies.
    pub(super) fn add_input(&self, bytes: usize) {
        self.total.update(|total| total.saturating_add(bytes.saturating_mul(Self::PER_INPUT_BYTE)));
        self.spent.update(|spent| spent.saturating_add(bytes.saturating_mul(4)));
    }

    pub(super) fn remaining(&self) -> usize {
        self.total.get().saturating_sub(self.spent.get())
    }

    /// Pays for `count` items of `size` bytes. On success their product does not overflow.
    pub(super) fn charge(&self, count: usize, size: usize) -> Result<()> {
        let cost = count.saturating_mul(size);
        self.allow(cost).map(|()| self.spent.update(|spent| spent + cost))
    }

    /// Checks that so many bytes could be paid for.
    pub(crate) fn allow(&self, bytes: usize) -> Result<()> {
        if bytes >= self.remaining() {
            refuse!(
                TooLarge,
                "the model would exceed the limit of {} MiB plus {} times the size of its files",
                Self::BASE >> 20,
                Self::PER_INPUT_BYTE
            );
        }
        Ok(())
    }

    /// For when reading is over, and only so many bytes are still held.
    pub(super) fn release_all_but(&self, bytes: usize) {
        self.spent.set(bytes);
    }
}
