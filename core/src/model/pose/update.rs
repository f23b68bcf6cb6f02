//! Keeping a pose buffer right as it changes, at a cost that follows the change.
//!
//! A changed node is followed down its branch at once, and each of its parts up the tree. That
//! stops when a sixteenth of the model has been visited: one pass over the whole is then cheaper.

use super::branch;
use super::state::{Home, Pieces, PoseState, node, part};
use super::tree::TreeQuality;
use super::visibility::{self, Parts, Setting};
use crate::bvh::FloatTree;
use crate::error::{Error, Result};
use crate::format::{File, Section};
use crate::model::Model;
use crate::model::directory::Directory;
use crate::model::records::{NodeId, NodeRecord};

pub(super) struct Update<'a> {
    pub(super) file: File<'a>,
    pub(super) pieces: Pieces<'a>,
    quality: &'a mut TreeQuality,
    /// How many more nodes and parts may be visited. At zero, a pass over the whole is due.
    budget: u32,
}

impl<B: AsRef<[u8]>> Model<B> {
    /// Fills a pose buffer with the rest pose, for an instance on these layers.
    pub(crate) fn start_pose(&self, buffer: &mut [u8], layers: u32) -> Result<TreeQuality> {
        start(self.file(), buffer, layers)
    }
}

fn start(file: File<'_>, buffer: &mut [u8], layers: u32) -> Result<TreeQuality> {
    let bytes = trimmed(file, buffer)?;
    bytes.iter_mut().zip(file.section(Section::Pose)).for_each(|(byte, rest)| *byte = *rest);
    let Pieces { parts, nodes, tree, .. } = Pieces::new(bytes).ok_or(Error::NoPoseBuffer)?;
    branch::link(file, nodes);
    for state in parts {
        let sphere = Home::File.sphere(state);
        Home::Buffer.set_sphere(state, &sphere);
        visibility::start(state, layers);
    }
    Ok(TreeQuality::new(FloatTree(tree)))
}

fn trimmed<'a>(file: File<'_>, buffer: &'a mut [u8]) -> Result<&'a mut [u8]> {
    let (needed, given) = (file.section(Section::Pose).len(), buffer.len());
    buffer.get_mut(..needed).ok_or(Error::BufferSize { needed, given })
}

impl<'a> Update<'a> {
    pub(super) fn new(
        file: File<'a>,
        buffer: &'a mut [u8],
        quality: &'a mut TreeQuality,
    ) -> Result<Self> {
        let pieces = Pieces::new(trimmed(file, buffer)?).ok_or(Error::NoPoseBuffer)?;
        let budget = ((pieces.nodes.len() + pieces.parts.len()) / 16) as u32;
        Ok(Self { file, pieces, quality, budget })
    }

    /// Leaves everything to the pass over the whole.
    #[inline]
    pub(super) fn defer(&mut self) {
        self.budget = 0;
    }

    /// Puts every node and morph weight back as it is in the file.
    pub(super) fn reset(&mut self) {
        let rest = PoseState(self.file.section(Section::Pose));
        for (id, state) in (0..).map(NodeId).zip(&mut *self.pieces.nodes) {
            let local = rest.local_transform(id).unwrap_or_default();
            if local != node::LOCAL.get(state) || node::FLAGS.get(state) & node::PINNED != 0 {
                node::LOCAL.set(state, local);
                node::change_flags(state, node::PINNED, node::MOVED);
            }
        }
        let weights = self.pieces.weights.iter_mut().zip(rest.deformation().weights);
        weights.for_each(|(byte, at_rest)| *byte = *at_rest);
        self.defer();
    }

    /// For a node that has just been marked as moved.
    #[inline]
    pub(super) fn follow(&mut self, node: u32) {
        if self.budget != 0 && self.follow_branch(node).is_none() {
            self.defer();
        }
    }

    /// `None` if it gave up. Only the pass over the whole knows which parts a joint moves.
    fn follow_branch(&mut self, top: u32) -> Option<()> {
        let mut next = Some(top);
        while let Some(index) = next {
            self.spend().filter(|()| !node::has(self.pieces.nodes, index, node::JOINT))?;
            self.pieces.follow_parent(index, NodeRecord::get(self.file, index)?.parent, 0);
            for part in branch::parts_of(self.file, index) {
                self.pieces.place_part(self.file, part, Home::Buffer)?;
                self.follow_part(part)?;
            }
            next = branch::next(self.file, self.pieces.nodes, top, index);
        }
        node::change_flags(self.pieces.nodes.get_mut(top as usize)?, node::MOVED, 0);
        Some(())
    }

    /// For a mesh that has new vertices, in an instance's own copy of its file.
    pub(super) fn follow_mesh(&mut self, mesh: u32) {
        for index in Directory::after(self.file).into_iter().flat_map(|it| it.parts_with(mesh)) {
            self.pieces.place_part(self.file, index, Home::Buffer);
            self.follow_part(index);
        }
    }

    fn follow_part(&mut self, index: u32) -> Option<()> {
        self.spend()?;
        let state: &[u8; part::LEN] = self.pieces.parts.get(index as usize)?;
        self.quality.refit_above(self.pieces.tree, state);
        self.quality.count_moves(1);
        self.pieces.add_sphere(index);
        Some(())
    }

    fn spend(&mut self) -> Option<()> {
        self.budget = self.budget.saturating_sub(1);
        (self.budget != 0).then_some(())
    }

    pub(super) fn set_parts(&mut self, parts: Parts, setting: Setting, instance_layers: u32) {
        let set = |it: &mut Self, index: u32| {
            let state = it.pieces.parts.get_mut(index as usize);
            if state.is_some_and(|state| setting.apply(state, instance_layers)) {
                it.follow_part(index);
            }
        };
        match parts {
            Parts::One(part) => set(self, part.0),
            Parts::Under(top) => {
                let mut next = Some(top.0);
                while let Some(index) = next {
                    branch::parts_of(self.file, index).for_each(|part| set(self, part));
                    next = branch::next(self.file, self.pieces.nodes, top.0, index);
                }
            }
        }
    }
}

/// Being a destructor, this runs however the caller's closure ends.
impl Drop for Update<'_> {
    fn drop(&mut self) {
        let Self { file, ref mut pieces, ref mut quality, budget } = *self;
        if budget == 0 {
            quality.count_moves(pieces.follow_moved_nodes(file, Home::Buffer));
            pieces.refit_tree(Home::Buffer);
            quality.count_areas(FloatTree(pieces.tree));
        }
        quality.maintain(pieces.tree, pieces.parts);
        pieces.sum_up_boxes(file, Home::Buffer);
        if budget == 0 { pieces.sum_up_spheres(Home::Buffer) } else { pieces.limit_sphere() }
    }
}
