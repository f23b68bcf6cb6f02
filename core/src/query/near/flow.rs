//! How a caller steers a query.

/// What a query that reports many things does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flow {
    /// It goes on.
    Continue,
    /// It leaves out the rest of this part.
    SkipPart,
    /// It ends.
    Stop,
}
