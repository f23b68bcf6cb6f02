//! How far each joint and morph target reaches within a region.

use glam::Vec4;

use crate::bytes::{Encoded, encode_struct};
use crate::mesh::compact::{self, CELLS, Face};

/// For a joint, the box of the vertices that it moves, on the mesh's grid. For a morph target, the
/// box of the vertices' offsets, on the offset grid.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub(crate) index: u16,
    pub(crate) low: [u16; 3],
    pub(crate) high: [u16; 3],
    /// For a joint, the least weight that it has on any vertex of the region, in units of 2⁻¹⁵.
    pub(crate) least: u16,
}
encode_struct!(Reach { low: [u16; 3], index: u16, high: [u16; 3], least: u16 });

impl Reach {
    /// The `least` of a joint that alone moves the region.
    pub(crate) const WHOLE: u32 = 1 << 15;

    /// The low corner and the index of an encoded one, then the high corner and the least weight.
    #[inline(always)]
    pub(crate) fn as_floats(bytes: &[u8; Self::LEN]) -> [Vec4; 2] {
        let number = |nth: usize| f32::from(u16::read(bytes, 2 * nth));
        let four = |first| {
            Vec4::new(number(first), number(first + 1), number(first + 2), number(first + 3))
        };
        [four(0), four(4)]
    }
}

/// A joint's reach in half the bytes. Its box is in the cells of the node that has the region's slot.
#[derive(Clone, Copy)]
pub(crate) struct PackedReach {
    pub(crate) index: u8,
    pub(crate) low: [u8; 3],
    pub(crate) high: [u8; 3],
    /// The high byte of [`Reach::least`].
    pub(crate) least: u8,
}
encode_struct!(PackedReach { index: u8, low: [u8; 3], high: [u8; 3], least: u8 });

impl PackedReach {
    /// The reach of a joint that alone moves a slot, which is the slot's own box.
    #[inline(always)]
    pub(crate) fn of_slot(index: u8, node: compact::Node<'_>, slot: usize) -> Self {
        let inset = |axis, high| node.insets(Face::new(axis, high))[slot & 7];
        let high = |axis| CELLS as u8 - inset(axis, true);
        Self {
            index,
            low: [inset(0, false), inset(1, false), inset(2, false)],
            high: [high(0), high(1), high(2)],
            least: (Reach::WHOLE >> 8) as u8,
        }
    }
}

/// The list of a region's joints.
#[derive(Clone, Copy, Default)]
pub(crate) struct Joints<'a> {
    /// A [`Reach`] for each, or a [`PackedReach`]. A lone packed one stops after its index.
    pub(super) bytes: &'a [u8],
    pub(super) is_packed: bool,
}

impl<'a> Joints<'a> {
    /// The list of `count` joints that starts these bytes, and what follows it.
    #[inline(always)]
    pub(super) fn split(bytes: &'a [u8], count: u16, is_packed: bool) -> Option<(Self, &'a [u8])> {
        let each = match count {
            _ if !is_packed => Reach::LEN,
            1 => 1,
            _ => PackedReach::LEN,
        };
        let (bytes, rest) = bytes.split_at_checked(each * usize::from(count))?;
        Some((Self { bytes, is_packed }, rest))
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        let len = self.bytes.len();
        if self.is_packed { len.div_ceil(PackedReach::LEN) } else { len / Reach::LEN }
    }

    /// The index in the skin of the joint at a place in the list.
    #[inline(always)]
    pub(crate) fn index(self, place: usize) -> u16 {
        if self.is_packed {
            self.bytes.get(place.wrapping_mul(PackedReach::LEN)).map_or(0, |index| (*index).into())
        } else {
            Reach::read(self.bytes, place.wrapping_mul(Reach::LEN)).index
        }
    }

    #[inline(always)]
    pub(crate) fn indices(self) -> impl Iterator<Item = u16> {
        (0..self.len()).map(move |place| self.index(place))
    }

    /// The encoded reaches of a list that is not packed.
    #[inline(always)]
    pub(crate) fn unpacked(self) -> &'a [[u8; Reach::LEN]] {
        self.bytes.as_chunks().0
    }

    #[inline(always)]
    pub(crate) fn reaches(self) -> impl Iterator<Item = Reach> {
        self.unpacked().iter().map(|reach| Reach::read(reach, 0))
    }

    /// The reaches of a slot's packed list. A lone joint's is written out in `room`.
    #[inline(always)]
    pub(crate) fn packed_reaches(
        self,
        node: compact::Node<'_>,
        slot: usize,
        room: &'a mut [u8; PackedReach::LEN],
    ) -> impl Iterator<Item = PackedReach> {
        let mut reaches = self.bytes.as_chunks().0;
        if let [index] = *self.bytes {
            PackedReach::of_slot(index, node, slot).write(room, 0);
            reaches = core::slice::from_ref(room);
        }
        reaches.iter().map(|reach| PackedReach::read(reach, 0))
    }
}
