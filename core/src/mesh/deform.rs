//! How a deforming mesh is stored: for each box of its tree, what can move the vertices inside.
//!
//! A mesh's table starts with the byte offsets of its [`Region`]s: one for the whole mesh, one for
//! each sphere, then one for each slot of the tree, or zero for an empty slot.

use glam::Vec3;

use crate::bytes::{Encoded, all_finite, encode_struct, record};

/// The region of the whole mesh.
pub(crate) const WHOLE: usize = 0;
pub(crate) const FIRST_SPHERE: usize = 1;

/// The start of a region.
#[derive(Clone, Copy)]
pub(crate) struct Counts {
    pub(crate) joints: u16,
    pub(crate) targets: u16,
    /// Zero unless the region is a leaf.
    pub(crate) vertices: u16,
}
encode_struct!(Counts { joints: u16, targets: u16, vertices: u16 });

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
}

/// One joint's pull on one vertex: the joint's place in its region's list in seven bits, a bit set
/// on the vertex's last influence, and the weight in units of 2⁻²³.
#[derive(Clone, Copy)]
pub(crate) struct Influence(pub(crate) u32);

impl Influence {
    /// What the weights of a vertex add up to.
    pub(crate) const WHOLE: u32 = 1 << 23;
    const LAST: u32 = 1 << 7;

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
    pub(super) fn units(self) -> u32 {
        self.0 >> 8
    }

    #[inline(always)]
    pub(crate) fn weight(self) -> f32 {
        self.units() as f32 * (1.0 / Self::WHOLE as f32)
    }
}

type Reaches<'a> = &'a [[u8; Reach::LEN]];

/// The joints and morph targets that move some part of a mesh.
#[derive(Clone, Copy, Default)]
pub(crate) struct Region<'a> {
    pub(crate) joints: Reaches<'a>,
    pub(crate) targets: Reaches<'a>,
    pub(crate) vertices: usize,
    /// For a leaf: each target's offset for each vertex, then each vertex's influences. Whatever
    /// follows in the table is here too.
    rest: &'a [u8],
}

impl<'a> Region<'a> {
    #[inline(always)]
    pub(crate) fn new(table: &'a [u8], number: usize) -> Option<Self> {
        let start = u32::from_le_bytes(*record(table, number as u32)?);
        let (counts, rest) = table.get(start as usize..)?.split_first_chunk::<{ Counts::LEN }>()?;
        let counts = Counts::read(counts, 0);
        let (joints, rest) = rest.split_at_checked(Reach::LEN * usize::from(counts.joints))?;
        let (targets, rest) = rest.split_at_checked(Reach::LEN * usize::from(counts.targets))?;
        let (joints, targets) = (joints.as_chunks().0, targets.as_chunks().0);
        (start != 0).then_some(Self {
            joints,
            targets,
            vertices: counts.vertices.min(8).into(),
            rest,
        })
    }

    /// The morph offsets, and the influences that follow them.
    #[inline(always)]
    pub(crate) fn vertex_data(
        &self,
    ) -> Option<(&'a [u8], impl Iterator<Item = Influence> + use<'a>)> {
        let (offsets, rest) =
            self.rest.split_at_checked(Vec3::LEN * self.vertices * self.targets.len())?;
        let words = rest.as_chunks().0.iter().take(8 * self.vertices);
        Some((offsets, words.map(|word| Influence(u32::from_le_bytes(*word)))))
    }

    /// The region's length in bytes, if it is sound for a mesh with these numbers of each.
    fn checked_len(&self, joints: u32, targets: u32) -> Option<usize> {
        let below = |reaches: Reaches<'_>, count| {
            reaches.iter().all(|r| u32::from(Reach::read(r, 0).index) < count)
        };
        let (offsets, mut influences) = self.vertex_data()?;
        (below(self.joints, joints) && below(self.targets, targets) && all_finite(offsets))
            .then_some(())?;
        let mut len =
            Counts::LEN + Reach::LEN * (self.joints.len() + self.targets.len()) + offsets.len();
        let mut unfinished = if joints == 0 { 0 } else { self.vertices };
        while unfinished > 0 {
            let influence = influences.next().filter(|next| next.place() < self.joints.len())?;
            unfinished -= usize::from(influence.is_last());
            len += u32::LEN;
        }
        Some(len)
    }
}

/// Whether a table has `regions` sound regions. Together they may be no longer than the table,
/// which keeps this check, and every query, linear in its size.
pub(crate) fn is_valid(table: &[u8], regions: usize, joints: u32, targets: u32) -> bool {
    let spend = |room: usize, number: usize| match u32::read(table, 4 * number) {
        0 => Some(room),
        _ => room.checked_sub(Region::new(table, number)?.checked_len(joints, targets)?),
    };
    let room = regions.checked_mul(4).and_then(|offsets| table.len().checked_sub(offsets));
    room.and_then(|room| (0..regions).try_fold(room, spend)).is_some()
}
