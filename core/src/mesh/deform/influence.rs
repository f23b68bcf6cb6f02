//! The joints and weights of a leaf's vertices.

use crate::bytes::Writer;

/// One joint's pull on one vertex: the joint's place in its region's list in seven bits, a bit set
/// on the vertex's last influence, and the weight in units of 2⁻²³.
#[derive(Clone, Copy)]
pub(crate) struct Influence(u32);

impl Influence {
    /// What the weights of a vertex add up to.
    pub(crate) const WHOLE: u32 = 1 << 23;
    const LAST: u32 = 1 << 7;

    #[inline(always)]
    pub(crate) fn new(place: u32, weight: u32, last: bool) -> Self {
        Self(place | if last { Self::LAST } else { 0 } | weight << 8)
    }

    #[inline(always)]
    pub(crate) fn place(self) -> usize {
        (self.0 & (Self::LAST - 1)) as usize
    }

    #[inline(always)]
    pub(crate) fn is_last(self) -> bool {
        self.0 & Self::LAST != 0
    }

    /// Its weight, out of [`Self::WHOLE`].
    #[inline(always)]
    pub(crate) fn units(self) -> u32 {
        self.0 >> 8
    }

    #[inline(always)]
    pub(crate) fn weight(self) -> f32 {
        self.units() as f32 * (1.0 / Self::WHOLE as f32)
    }
}

/// How a leaf stores the influences of each vertex. None loses a bit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coding {
    /// Each [`Influence`] as it is.
    Words,
    /// A byte with a bit for each place, then three bytes for each weight but the last.
    Masks,
    /// Nothing: the region has one joint.
    Implied,
}

impl Coding {
    #[inline(always)]
    pub(crate) fn new(is_packed: bool, joints: usize) -> Self {
        match joints {
            1 if is_packed => Self::Implied,
            2..=8 if is_packed => Self::Masks,
            _ => Self::Words,
        }
    }

    /// Writes one vertex's influences. For masks their places must rise.
    pub(crate) fn write(
        self,
        out: &mut Writer<'_>,
        influences: impl Iterator<Item = Influence> + Clone,
    ) {
        match self {
            Self::Words => influences.for_each(|influence| out.put(influence.0)),
            Self::Masks => {
                out.put(influences.clone().fold(0_u8, |mask, it| mask | 1 << (it.place() & 7)));
                for influence in influences.filter(|influence| !influence.is_last()) {
                    let [low, middle, high, _] = influence.units().to_le_bytes();
                    out.put([low, middle, high]);
                }
            }
            Self::Implied => {}
        }
    }
}

/// The influences of vertex after vertex. The caller stops after the leaf's last.
pub(crate) struct Influences<'a> {
    /// What has not been read.
    pub(super) bytes: &'a [u8],
    coding: Coding,
    /// The places that the current vertex has yet to give, and the weight that is left for them.
    mask: u32,
    left: u32,
}

impl<'a> Influences<'a> {
    #[inline(always)]
    pub(super) fn new(bytes: &'a [u8], coding: Coding, vertices: usize) -> Self {
        // No vertex takes more than eight words, so nothing past those is read.
        Self { bytes: bytes.get(..32 * vertices).unwrap_or(bytes), coding, mask: 0, left: 0 }
    }

    #[inline(always)]
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let first;
        (first, self.bytes) = self.bytes.split_first_chunk()?;
        Some(*first)
    }
}

impl Iterator for Influences<'_> {
    type Item = Influence;

    #[inline(always)]
    fn next(&mut self) -> Option<Influence> {
        if self.mask == 0 {
            let [mask] = match self.coding {
                Coding::Words => return self.take().map(u32::from_le_bytes).map(Influence),
                Coding::Masks => self.take()?,
                Coding::Implied => [1],
            };
            (self.mask, self.left) = (mask.into(), Influence::WHOLE);
        }
        // An empty mask gives place 32, which the validator refuses.
        let place = self.mask.trailing_zeros();
        self.mask &= self.mask.wrapping_sub(1);
        if self.mask == 0 {
            return Some(Influence::new(place, self.left, true));
        }
        let [low, middle, high] = self.take()?;
        let weight = u32::from_le_bytes([low, middle, high, 0]);
        self.left = self.left.wrapping_sub(weight);
        Some(Influence::new(place, weight, false))
    }
}
