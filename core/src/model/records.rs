//! The records of nodes, parts and joints, and what makes them sound.

use glam::Affine3;

use crate::bytes::{Encoded, all_finite, encode_struct, record};
use crate::error::{Error, Result, ensure};
use crate::format::{File, Section};
use crate::mesh::{Mesh, MeshPose, MeshRecord};

/// The index of a node in its model. In glTF, the file's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u32);

#[derive(Clone, Copy)]
pub(crate) struct NodeRecord {
    pub(crate) parent: u32,
    /// Its place in an order that has parents before their children.
    pub(crate) rank: u32,
    /// The node whose rank is this record's index.
    pub(crate) ranked: u32,
    pub(crate) name_start: u32,
    pub(crate) name_len: u32,
    pub(crate) first_weight: u32,
    pub(crate) weights: u32,
}
encode_struct!(NodeRecord {
    parent: u32,
    rank: u32,
    ranked: u32,
    name_start: u32,
    name_len: u32,
    first_weight: u32,
    weights: u32
});

impl NodeRecord {
    pub(crate) const NO_PARENT: u32 = u32::MAX;

    #[inline(always)]
    pub(super) fn get(file: File<'_>, index: u32) -> Option<Self> {
        Self::bytes(file, index).map(|it| Self::read(it, 0))
    }

    #[inline]
    fn bytes(file: File<'_>, index: u32) -> Option<&[u8; Self::LEN]> {
        record(file.section(Section::Nodes), index)
    }

    #[inline(always)]
    pub(super) fn all(file: File<'_>) -> impl ExactSizeIterator<Item = Self> {
        file.records::<{ Self::LEN }>(Section::Nodes).iter().map(|it| Self::read(it, 0))
    }

    #[inline]
    pub(super) fn name<'a>(&self, file: File<'a>) -> Option<&'a [u8]> {
        file.section(Section::Names).get(self.name_start as usize..)?.get(..self.name_len as usize)
    }
}

/// Parts are sorted by node and then primitive.
#[derive(Clone, Copy)]
pub(crate) struct PartRecord {
    pub(crate) node: u32,
    pub(crate) primitive: u32,
    pub(crate) mesh: u32,
    pub(crate) first_joint: u32,
    /// Zero if the part has no skin.
    pub(crate) joints: u32,
}
encode_struct!(PartRecord { node: u32, primitive: u32, mesh: u32, first_joint: u32, joints: u32 });

impl PartRecord {
    #[inline(always)]
    pub(super) fn get(file: File<'_>, index: u32) -> Option<Self> {
        record::<{ Self::LEN }>(file.section(Section::Parts), index).map(|it| Self::read(it, 0))
    }

    #[inline(always)]
    pub(super) fn all(file: File<'_>) -> impl ExactSizeIterator<Item = Self> {
        file.records::<{ Self::LEN }>(Section::Parts).iter().map(|it| Self::read(it, 0))
    }

    #[inline(always)]
    pub(super) fn count(file: File<'_>) -> u32 {
        file.span(Section::Parts).len / (Self::LEN / 4) as u32
    }

    /// Its share of the whole palette and of all the morph weights of a pose.
    #[inline]
    pub(super) fn share<'a>(&self, file: File<'_>, all: MeshPose<'a>) -> Option<MeshPose<'a>> {
        let run = |table: &'a [u8], first: u32, count: u32, len: usize| {
            table
                .get((first as usize).checked_mul(len)?..)?
                .get(..(count as usize).checked_mul(len)?)
        };
        let node = NodeRecord::get(file, self.node)?;
        Some(MeshPose {
            palette: run(all.palette, self.first_joint, self.joints, Affine3::LEN)?,
            weights: run(all.weights, node.first_weight, node.weights, f32::LEN)?,
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct JointRecord {
    pub(crate) node: u32,
    pub(crate) inverse_bind: Affine3,
}
encode_struct!(JointRecord { node: u32, inverse_bind: Affine3 });

impl JointRecord {
    #[inline(always)]
    pub(super) fn all(file: File<'_>) -> impl ExactSizeIterator<Item = Self> {
        file.records::<{ Self::LEN }>(Section::Joints).iter().map(|it| Self::read(it, 0))
    }
}

/// How many there are of each thing in a model.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    pub(crate) nodes: usize,
    pub(crate) parts: usize,
    pub(crate) joints: usize,
    pub(crate) weights: usize,
}

pub(super) fn validate(file: File<'_>) -> Result<Counts> {
    let tables = [NodeRecord::LEN, PartRecord::LEN, MeshRecord::LEN, JointRecord::LEN];
    let is_whole = |(section, len): (Section, usize)| {
        file.span(section).len.checked_rem(len as u32 / 4) == Some(0)
    };
    let tables_are_whole = Section::STANDARD.into_iter().zip(tables).all(is_whole);
    ensure(tables_are_whole, Error::Damaged("the table of sections is wrong"))?;

    let weights = count_weights(file).ok_or(Error::Damaged("a node is wrong"))? as usize;
    let (nodes, joints) = (NodeRecord::all(file).len(), JointRecord::all(file).len());
    // The index of a node is too small to look like an infinity.
    let joints_are_valid = all_finite(file.section(Section::Joints))
        && JointRecord::all(file).all(|joint| (joint.node as usize) < nodes);
    ensure(joints_are_valid, Error::Damaged("a joint is wrong"))?;
    ensure(parts_are_valid(file, joints), Error::Damaged("a part is wrong"))?;
    Ok(Counts { nodes, parts: PartRecord::all(file).len(), joints, weights })
}

/// The number of morph weights of all the nodes, if the nodes are a sound forest.
fn count_weights(file: File<'_>) -> Option<u32> {
    NodeRecord::all(file).enumerate().try_fold(0_u32, |weights, (index, node)| {
        let sound = NodeRecord::get(file, node.rank)?.ranked as usize == index
            && (node.parent == NodeRecord::NO_PARENT
                || NodeRecord::get(file, node.parent)?.rank < node.rank)
            && node.first_weight == weights
            && node.name(file).is_some();
        weights.checked_add(node.weights).filter(|_| sound)
    })
}

fn parts_are_valid(file: File<'_>, all_joints: usize) -> bool {
    let mut previous = None;
    PartRecord::all(file).all(|part| {
        let key = Some((part.node, part.primitive));
        let (Some(node), Some(mesh)) =
            (NodeRecord::get(file, part.node), Mesh::new(file, part.mesh))
        else {
            return false;
        };
        core::mem::replace(&mut previous, key) < key
            && part
                .first_joint
                .checked_add(part.joints)
                .is_some_and(|end| end as usize <= all_joints)
            && (part.joints == 0 || (1..=part.joints).contains(&mesh.record().joints))
            && mesh.record().morph_targets <= node.weights
    })
}
