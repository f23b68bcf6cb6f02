//! How a deforming mesh is stored: for each box of its tree, what can move the vertices inside.
//!
//! A mesh's table starts with the byte offsets of its [`Region`]s: one for the whole mesh, one for
//! each sphere, then one for each slot of the tree, or zero for an empty slot.
//!
//! A skin in the compact layout is *packed*: its offsets are no longer than they need to be, and
//! the regions of its slots have shorter counts, reaches and influences.

mod influence;
mod reach;

use glam::Vec3;

use self::influence::Influences;
pub(crate) use self::influence::{Coding, Influence};
use self::reach::Joints;
pub(crate) use self::reach::{PackedReach, Reach};
use super::record::Mesh;
use crate::bytes::{Encoded, Writer, all_finite, encode_struct};

/// The region of the whole mesh.
pub(crate) const WHOLE: usize = 0;
pub(crate) const FIRST_SPHERE: usize = 1;

/// The most joints that a packed skin can have.
pub(super) const MAX_PACKED_JOINTS: u32 = u8::MAX as u32;

/// The bytes that each offset takes in a table of `len` bytes.
#[inline(always)]
pub(crate) fn offset_len(is_packed: bool, len: usize) -> u8 {
    match len {
        ..=0x1_0000 if is_packed => 2,
        ..=0x100_0000 if is_packed => 3,
        _ => 4,
    }
}

/// The start of a region.
#[derive(Clone, Copy)]
pub(crate) struct Counts {
    pub(crate) joints: u16,
    pub(crate) targets: u16,
    /// Zero unless the region is a leaf.
    pub(crate) vertices: u16,
}
encode_struct!(Counts { joints: u16, targets: u16, vertices: u16 });

impl Counts {
    /// Set in the byte that counts a packed region's vertices, if a count of targets follows.
    const HAS_TARGETS: u8 = 1 << 7;

    /// The counts that start these bytes, and what follows them.
    #[inline(always)]
    fn split(bytes: &[u8], is_packed: bool) -> Option<(Self, &[u8])> {
        if !is_packed {
            let (counts, rest) = bytes.split_first_chunk::<{ Self::LEN }>()?;
            return Some((Self::read(counts, 0), rest));
        }
        let (&[joints, vertices], rest) = bytes.split_first_chunk()?;
        let (targets, rest) = if vertices & Self::HAS_TARGETS == 0 {
            (&[0; 2], rest)
        } else {
            rest.split_first_chunk()?
        };
        let (targets, vertices) = (u16::from_le_bytes(*targets), vertices & !Self::HAS_TARGETS);
        Some((Self { joints: joints.into(), targets, vertices: vertices.into() }, rest))
    }

    /// `has_targets` says whether the mesh has any.
    pub(crate) fn put_packed(self, out: &mut Writer<'_>, has_targets: bool) {
        out.put(self.joints as u8);
        out.put(self.vertices as u8 | if has_targets { Self::HAS_TARGETS } else { 0 });
        if has_targets {
            out.put(self.targets);
        }
    }
}

/// The joints and morph targets that move some part of a mesh.
#[derive(Clone, Copy, Default)]
pub(crate) struct Region<'a> {
    pub(crate) joints: Joints<'a>,
    pub(crate) targets: &'a [[u8; Reach::LEN]],
    pub(crate) vertices: usize,
    /// For a leaf: each target's offset for each vertex, then each vertex's influences. Whatever
    /// follows in the table is here too.
    rest: &'a [u8],
}

impl<'a> Region<'a> {
    #[inline(always)]
    fn new(bytes: &'a [u8], is_packed: bool) -> Option<Self> {
        let (counts, rest) = Counts::split(bytes, is_packed)?;
        let (joints, rest) = Joints::split(rest, counts.joints, is_packed)?;
        let (targets, rest) = rest.split_at_checked(Reach::LEN * usize::from(counts.targets))?;
        let vertices = counts.vertices.min(8).into();
        Some(Self { joints, targets: targets.as_chunks().0, vertices, rest })
    }

    /// The morph offsets, and the influences that follow them.
    #[inline(always)]
    pub(crate) fn vertex_data(&self) -> Option<(&'a [u8], Influences<'a>)> {
        let (offsets, rest) =
            self.rest.split_at_checked(Vec3::LEN * self.vertices * self.targets.len())?;
        let coding = Coding::new(self.joints.is_packed, self.joints.len());
        Some((offsets, Influences::new(rest, coding, self.vertices)))
    }

    /// How many bytes of the table follow it, if it is sound for a mesh with these numbers of each.
    fn checked_rest(&self, joints: u32, targets: u32) -> Option<usize> {
        let (offsets, mut influences) = self.vertex_data()?;
        let is_sound = self.joints.indices().all(|index| u32::from(index) < joints)
            && self.targets.iter().all(|reach| u32::from(Reach::read(reach, 0).index) < targets)
            && all_finite(offsets);
        is_sound.then_some(())?;
        let unread = influences.bytes.len();
        let mut unfinished = if joints == 0 { 0 } else { self.vertices };
        while unfinished > 0 {
            let influence = influences.next().filter(|next| next.place() < self.joints.len())?;
            unfinished -= usize::from(influence.is_last());
        }
        Some(self.rest.len() - offsets.len() - (unread - influences.bytes.len()))
    }
}

/// A mesh's regions.
#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    pub(super) bytes: &'a [u8],
    /// The region of the tree's first slot.
    pub(super) first_slot: usize,
    offset_len: u8,
    pub(super) is_packed: bool,
}

impl<'a> Table<'a> {
    #[inline(always)]
    pub(super) fn new(mesh: Mesh<'a>) -> Self {
        let (bytes, is_packed) =
            (mesh.record().deformation.of(mesh.file.0), mesh.record().is_packed());
        let first_slot = FIRST_SPHERE + mesh.spheres().len();
        Self { bytes, first_slot, offset_len: offset_len(is_packed, bytes.len()), is_packed }
    }

    /// The offset of a region, or zero if there is none.
    #[inline(always)]
    fn start(&self, number: usize) -> usize {
        let word = u32::read(self.bytes, number.wrapping_mul(self.offset_len.into()));
        (word & u32::MAX.wrapping_shr(32_u32.wrapping_sub(8 * u32::from(self.offset_len)))) as usize
    }

    #[inline(always)]
    pub(super) fn region(&self, number: usize) -> Option<Region<'a>> {
        self.region_as(number, self.is_packed && number >= self.first_slot)
    }

    /// The same, for a caller that knows whether the region is packed.
    #[inline(always)]
    pub(super) fn region_as(&self, number: usize, is_packed: bool) -> Option<Region<'a>> {
        let start = Some(self.start(number)).filter(|start| *start != 0)?;
        Region::new(self.bytes.get(start..)?, is_packed)
    }

    /// Whether its regions are sound. Together they may be no longer than the table, which keeps
    /// this check, and every query, linear in its size.
    pub(super) fn is_valid(&self, nodes: u32, joints: u32, targets: u32) -> bool {
        let regions = self.first_slot + 8 * nodes as usize;
        // A packed mesh's only sphere has the region of the whole.
        let shares_whole = self.is_packed && self.first_slot == FIRST_SPHERE + 1;
        let spend = |room: usize, number: usize| match self.start(number) {
            0 => Some(room),
            start if shares_whole && number == FIRST_SPHERE && start == self.start(WHOLE) => {
                Some(room)
            }
            start => {
                let rest = self.region(number)?.checked_rest(joints, targets)?;
                room.checked_sub(self.bytes.len() - start - rest)
            }
        };
        let offsets = regions.checked_mul(self.offset_len.into());
        let room = offsets.and_then(|offsets| self.bytes.len().checked_sub(offsets));
        room.and_then(|room| (0..regions).try_fold(room, spend)).is_some()
    }
}
