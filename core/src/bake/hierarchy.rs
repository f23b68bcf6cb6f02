//! Checking the nodes and skins, and writing their tables.

use super::{Baker, NodeData};
use crate::bytes::{Encoded, Writer};
use crate::error::{Error, Result, ensure};
use crate::model::format::{NONE, joint, node, part};

/// How many there are of each thing that the nodes bring.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    pub(super) parts: usize,
    pub(super) joints: usize,
    pub(super) weights: usize,
    pub(super) name_bytes: usize,
}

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
        let has_triangles =
            move |mesh: &u32| meshes.get(*mesh as usize).is_some_and(|m| m.triangle_count() > 0);
        node.meshes.clone().filter(has_triangles).map(move |mesh| (mesh - first, mesh))
    }

    pub(super) fn weight_count(&self, node: &NodeData<'_>) -> usize {
        let meshes = self.meshes.get(node.meshes.start as usize..node.meshes.end as usize);
        meshes.unwrap_or_default().iter().fold(0, |most, mesh| mesh.morph_targets.len().max(most))
    }

    pub(super) fn check_nodes(&self) -> Result<Totals> {
        ensure(
            self.node_count() <= 1 << 23,
            Error::TooLarge("a model has at most 8,388,608 nodes"),
        )?;
        ensure(
            self.longest_skin <= u16::MAX.into(),
            Error::TooLarge("a skin has at most 65,535 joints"),
        )?;
        let mut totals =
            Totals { joints: self.skins.iter().map(|skin| skin.len()).sum(), ..Totals::default() };
        for (index, data) in self.all_nodes().enumerate() {
            if let Some(cause) = self.fault_in(&data) {
                return Err(Error::InvalidNode { node: index as u32, cause });
            }
            totals.parts += self.parts_of(&data).count();
            totals.weights = totals.weights.saturating_add(self.weight_count(&data));
            totals.name_bytes = totals.name_bytes.saturating_add(data.name.len());
            ensure(
                totals.parts <= MAX_PARTS,
                Error::TooLarge("a model has at most 8,388,608 parts"),
            )?;
        }
        for joint in self.skins.iter().copied().flatten() {
            let (node, cause) = (joint.node.0, "its inverse bind matrix is not finite and affine");
            ensure((node as usize) < self.node_count(), Error::NoSuchNode(node))?;
            ensure(joint.inverse_bind.is_finite(), Error::InvalidNode { node, cause })?;
        }
        Ok(totals)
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
                cause: "it uses a joint that no skin has",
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
        let records = table.as_chunks_mut::<{ node::LEN }>().0;
        let (mut name_start, mut first_weight) = (0, 0);
        for ((data, record), rank) in self.all_nodes().zip(records.iter_mut()).zip(ranks) {
            let (name_len, weights) = (data.name.len() as u32, self.weight_count(&data) as u32);
            node::PARENT.set(record, data.parent.map_or(NONE, |parent| parent.0));
            node::RANK.set(record, *rank);
            node::NAME_START.set(record, name_start);
            node::NAME_LEN.set(record, name_len);
            node::FIRST_WEIGHT.set(record, first_weight);
            node::WEIGHTS.set(record, weights);
            (name_start, first_weight) = (name_start + name_len, first_weight + weights);
        }
        for (index, rank) in ranks.iter().enumerate() {
            records
                .get_mut(*rank as usize)
                .into_iter()
                .for_each(|record| node::RANKED.set(record, index as u32));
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
            *start = (out.position() / joint::LEN) as u32;
            for joint in *skin {
                out.put(joint.node.0);
                out.put(joint.inverse_bind);
            }
        }
    }

    /// A part has a skin only if both its node and its mesh do.
    pub(super) fn write_parts(&self, table: &mut [u8], skin_starts: &[u32]) {
        let mut records = table.as_chunks_mut::<{ part::LEN }>().0.iter_mut();
        for (index, data) in self.all_nodes().enumerate() {
            let skin =
                data.skin.and_then(|skin| skin_starts.iter().zip(self.skins).nth(skin as usize));
            for ((primitive, mesh), record) in self.parts_of(&data).zip(records.by_ref()) {
                part::NODE.set(record, index as u32);
                part::PRIMITIVE.set(record, primitive);
                part::MESH.set(record, mesh);
                let has_joints =
                    self.meshes.get(mesh as usize).is_some_and(|mesh| !mesh.joints.is_empty());
                if let Some((start, joints)) = skin.filter(|_| has_joints) {
                    part::FIRST_JOINT.set(record, *start);
                    part::JOINTS.set(record, joints.len() as u32);
                }
            }
        }
    }

    pub(super) fn write_weights(&self, weights: &mut [u8]) {
        let mut first = 0;
        for data in self.all_nodes() {
            data.morph_weights
                .iter()
                .zip(first..)
                .for_each(|(weight, nth)| weight.write(weights, 4 * nth));
            first += self.weight_count(&data);
        }
    }
}
