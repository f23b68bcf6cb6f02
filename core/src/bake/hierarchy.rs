//! Checking the nodes and skins, and writing their tables.

use super::{Baker, NodeData};
use crate::bytes::{Encoded, Writer};
use crate::error::{Error, Result, ensure};
use crate::model::pose::Counts;
use crate::model::{JointRecord, NodeRecord, PartRecord};

const MAX_PARTS: usize = 1 << 23;

impl<'a> Baker<'a> {
    /// Without nodes of its own, a model has one that places all its meshes.
    pub(super) fn all_nodes(&self) -> impl Iterator<Item = NodeData<'a>> + use<'a> {
        let only =
            self.nodes.is_empty().then(|| NodeData::new("").meshes(0..self.meshes.len() as u32));
        self.nodes.iter().cloned().chain(only)
    }

    pub(super) fn node_count(&self) -> usize {
        self.nodes.len().max(1)
    }

    /// The primitive number and mesh index of each part of a node. An empty mesh makes none.
    fn parts_of(&self, node: &NodeData<'_>) -> impl Iterator<Item = (u32, u32)> + use<'a> {
        let (meshes, first) = (self.meshes, node.meshes.start);
        let is_something = move |mesh: &u32| {
            meshes.get(*mesh as usize).is_some_and(|m| m.triangle_count() > 0 || m.shape.is_some())
        };
        node.meshes.clone().filter(is_something).map(move |mesh| (mesh - first, mesh))
    }

    pub(super) fn weight_count(&self, node: &NodeData<'_>) -> usize {
        let meshes = self.meshes.get(node.meshes.start as usize..node.meshes.end as usize);
        meshes.unwrap_or_default().iter().fold(0, |most, mesh| mesh.morph_targets.len().max(most))
    }

    pub(super) fn name_bytes(&self) -> usize {
        self.nodes.iter().fold(0, |len, node| len.saturating_add(node.name.len()))
    }

    pub(super) fn check_nodes(&self) -> Result<Counts> {
        ensure(
            self.node_count() <= 1 << 23,
            Error::TooLarge("a model has at most 8,388,608 nodes"),
        )?;
        ensure(
            self.longest_skin <= u16::MAX.into(),
            Error::TooLarge("a skin has at most 65,535 joints"),
        )?;
        let joints = self.skins.iter().map(|skin| skin.len()).sum();
        let mut counts = Counts { nodes: self.node_count(), joints, ..Counts::default() };
        for (index, data) in self.all_nodes().enumerate() {
            if let Some(cause) = self.fault_in(&data) {
                return Err(Error::InvalidNode { node: index as u32, cause });
            }
            counts.parts += self.parts_of(&data).count();
            counts.weights = counts.weights.saturating_add(self.weight_count(&data));
            ensure(
                counts.parts <= MAX_PARTS,
                Error::TooLarge("a model has at most 8,388,608 parts"),
            )?;
        }
        for joint in self.skins.iter().copied().flatten() {
            let (node, cause) = (joint.node.0, "its inverse bind matrix is not finite and affine");
            ensure((node as usize) < self.node_count(), Error::NoSuchNode(node))?;
            ensure(joint.inverse_bind.is_finite(), Error::InvalidNode { node, cause })?;
        }
        Ok(counts)
    }

    fn fault_in(&self, node: &NodeData<'_>) -> Option<&'static str> {
        let weights = node.morph_weights;
        Some(if node.parent.is_some_and(|parent| parent.0 as usize >= self.nodes.len()) {
            "its parent is out of range"
        } else if !node.transform.is_finite() {
            "its transform is not finite and affine"
        } else if node.meshes.start > node.meshes.end
            || node.meshes.end as usize > self.meshes.len()
        {
            "its meshes are out of range"
        } else if node.skin.is_some_and(|skin| skin as usize >= self.skins.len()) {
            "its skin is out of range"
        } else if !weights.is_empty() && weights.len() != self.weight_count(node) {
            "it has not one morph weight for each target of its meshes"
        } else if !weights.iter().all(|weight| weight.is_finite()) {
            "a morph weight is not finite"
        } else {
            return None;
        })
    }

    /// Checks that each skin has the joints that its meshes use, given how many each mesh needs.
    pub(super) fn check_joints(&self, needed: &[u32]) -> Result<()> {
        let needed_by = |mesh: u32| needed.get(mesh as usize).copied().unwrap_or(0);
        for (index, data) in self.all_nodes().enumerate() {
            let Some(skin) = data.skin.and_then(|skin| self.skins.get(skin as usize)) else {
                continue;
            };
            let most = data.meshes.map(needed_by).max().unwrap_or(0);
            let error =
                Error::JointOutOfRange { node: index as u32, joint: most.saturating_sub(1) };
            ensure(most as usize <= skin.len(), error)?;
        }
        match needed.iter().position(|joints| *joints as usize > self.longest_skin) {
            Some(mesh) => Err(Error::InvalidMesh {
                mesh: mesh as u32,
                cause: "it uses a joint that is in no skin",
            }),
            None => Ok(()),
        }
    }

    /// Numbers the nodes so that parents come before their children, in linear time.
    pub(super) fn rank_nodes(&self, ranks: &mut [u32]) -> Result<()> {
        const UNSEEN: u32 = u32::MAX;
        const CLIMBED: u32 = u32::MAX - 1;
        let parent = |node: &u32| Some(self.nodes.get(*node as usize)?.parent?.0);
        ranks.fill(UNSEEN);
        let mut ranked = 0;
        for start in 0..ranks.len() as u32 {
            // Climb to the first node that has a rank, then number the path from the top down.
            let mut climbed = 0;
            for node in core::iter::successors(Some(start), parent) {
                match ranks.get_mut(node as usize) {
                    Some(&mut CLIMBED) => return Err(Error::NodeCycle { node }),
                    Some(rank @ &mut UNSEEN) => (*rank, climbed) = (CLIMBED, climbed + 1),
                    _ => break,
                }
            }
            for (node, rank) in
                core::iter::successors(Some(start), parent).zip((ranked..ranked + climbed).rev())
            {
                ranks.get_mut(node as usize).into_iter().for_each(|slot| *slot = rank);
            }
            ranked += climbed;
        }
        Ok(())
    }

    pub(super) fn write_nodes(&self, table: &mut [u8], ranks: &[u32]) {
        let (mut out, mut name_start, mut first_weight) = (Writer::new(table), 0, 0);
        for (data, &rank) in self.all_nodes().zip(ranks) {
            let (name_len, weights) = (data.name.len() as u32, self.weight_count(&data) as u32);
            let parent = data.parent.map_or(NodeRecord::NO_PARENT, |parent| parent.0);
            out.put(NodeRecord {
                parent,
                rank,
                ranked: 0,
                name_start,
                name_len,
                first_weight,
                weights,
            });
            (name_start, first_weight) = (name_start + name_len, first_weight + weights);
        }
        for (index, rank) in ranks.iter().enumerate() {
            let at = *rank as usize * NodeRecord::LEN;
            NodeRecord { ranked: index as u32, ..NodeRecord::read(table, at) }.write(table, at);
        }
    }

    pub(super) fn write_names(&self, names: &mut [u8]) {
        let mut out = Writer::new(names);
        self.all_nodes().flat_map(|node| node.name.bytes()).for_each(|byte| out.put(byte));
    }

    /// Also notes where each skin starts.
    pub(super) fn write_joints(&self, table: &mut [u8], skin_starts: &mut [u32]) {
        let mut out = Writer::new(table);
        for (skin, start) in self.skins.iter().zip(skin_starts) {
            *start = (out.position() / JointRecord::LEN) as u32;
            for joint in *skin {
                out.put(JointRecord { node: joint.node.0, inverse_bind: joint.inverse_bind });
            }
        }
    }

    /// A part has a skin only if both its node and its mesh do.
    pub(super) fn write_parts(&self, table: &mut [u8], skin_starts: &[u32]) {
        let mut out = Writer::new(table);
        for (index, data) in self.all_nodes().enumerate() {
            let skin =
                data.skin.and_then(|skin| skin_starts.iter().zip(self.skins).nth(skin as usize));
            for (primitive, mesh) in self.parts_of(&data) {
                let has_joints =
                    self.meshes.get(mesh as usize).is_some_and(|mesh| !mesh.joints.is_empty());
                let (first_joint, joints) = skin
                    .filter(|_| has_joints)
                    .map_or((0, 0), |(start, joints)| (*start, joints.len() as u32));
                out.put(PartRecord { node: index as u32, primitive, mesh, first_joint, joints });
            }
        }
    }

    /// The morph weights of all the nodes at rest.
    pub(super) fn morph_weights(&self) -> impl Iterator<Item = f32> {
        self.all_nodes().flat_map(|data| {
            let given = data.morph_weights.iter().copied();
            given.chain(core::iter::repeat(0.0)).take(self.weight_count(&data))
        })
    }
}
