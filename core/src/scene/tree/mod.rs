//! The tree over a scene's instances.
//!
//! A move refits the nodes above it. An arrival takes a free slot or splits a node, as in a B-tree,
//! and so does an instance that has jumped far from its neighbours. All of these make the tree
//! worse, and when [`Quality`] says so it is built again from nothing.

mod insert;
mod quick;
mod rebuild;
mod refit;

use glam::Vec3;

use crate::bvh::{Child, ChildSlot, FloatNode, FloatTree, FloatTreeMut, Link, Quality, ROOT, Tree};
use crate::bytes::{Encoded, Field, chunk_mut};
use crate::geometry::Aabb;
use crate::simd::Baseline;

// After the usual rows, a node has these.
/// The packed slot that links to it.
const PARENT: Field<u32> = Field::at(FloatNode::LEN);
/// A bit for each child whose box is out of date. If it has any, it has a bit in its parent.
const DIRTY: Field<u32> = PARENT.next();
/// The area that [`Quality`] has counted for it.
const AREA: Field<f32> = DIRTY.next();
/// In `DIRTY`: a leaf has changed, so the node's own box is out of date.
const DIRTY_LEAF: u32 = 1 << 8;
pub(super) const NODE_LEN: usize = 256;
const NODE_STEP: u32 = (NODE_LEN / FloatTree::UNIT) as u32;

/// This many instances need only a root.
pub(super) const ONE_NODE: u32 = 8;
pub(super) const MAX_MEMBERS: u32 = 1 << 24;

/// What the tree keeps with each instance.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) bounds: Aabb,
    /// Packed. It means nothing while the tree is due to be rebuilt.
    slot: u32,
}

impl Member {
    pub(super) const NEW: Self = Self { bounds: Aabb::EMPTY, slot: 0 };

    #[inline]
    fn as_leaf(&self, index: u32) -> Child {
        Child { link: Link::leaf(index), bounds: self.bounds }
    }

    /// Gives it a new box.
    #[inline(always)]
    pub(super) fn follow(&mut self, nodes: &mut [u8], bounds: Aabb, upkeep: Upkeep) {
        let at = ChildSlot::unpack(self.slot);
        self.bounds = bounds;
        if upkeep != Upkeep::None {
            FloatTreeMut(nodes).set_bounds(at, &bounds);
        }
        if upkeep == Upkeep::LeafAndMarks {
            mark_dirty(nodes, at.node, DIRTY_LEAF);
        }
    }

    /// Says that its node will soon be changed.
    #[inline(always)]
    pub(super) fn prefetch(&self, nodes: &[u8]) {
        FloatTree(nodes).prefetch(Baseline, Link::node(ChildSlot::unpack(self.slot).node));
    }
}

/// What a move must write in the tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Upkeep {
    /// A rebuild is coming.
    None,
    /// Every node will be refitted.
    Leaf,
    LeafAndMarks,
}

pub(super) trait Members {
    /// Every index is below this.
    fn slots(&self) -> u32;
    /// A member and its index, by its place in a list of them all.
    fn nth(&mut self, position: u32) -> Option<(u32, &mut Member)>;
    fn member(&mut self, index: u32) -> Option<&mut Member>;
}

/// The tree apart from its nodes, which the scene's storage keeps.
#[derive(Clone)]
pub(super) struct SceneTree {
    pub(super) members: u32,
    /// It means nothing while there are no members.
    bounds: Aabb,
    /// At least the overhang of every instance's spheres.
    pub(super) overhang: f32,
    /// Zero if there is no tree, for want of instances or of room.
    nodes: u32,
    /// At least the number of levels.
    depth: u8,
    /// Whether changes are written in the nodes. They are not while a rebuild is coming.
    is_tracking: bool,
    members_when_built: u32,
    /// Arrivals and departures since the last refit.
    turnover: u32,
    /// Moves since then.
    moves: u32,
    quality: Quality,
}

#[inline(always)]
fn get<T: Encoded>(nodes: &[u8], node: u32, field: Field<T>) -> T {
    T::read(nodes, FloatTree::offset(node).wrapping_add(field.start()))
}

#[inline(always)]
fn set<T: Encoded>(nodes: &mut [u8], node: u32, field: Field<T>, value: T) {
    value.write(nodes, FloatTree::offset(node).wrapping_add(field.start()));
}

/// Puts a child in a slot, and tells it where it sits.
#[inline]
fn attach(nodes: &mut [u8], members: &mut dyn Members, at: ChildSlot, child: &Child) {
    FloatTreeMut(nodes).set_child(at, child);
    if !child.link.is_leaf() {
        set(nodes, child.link.address(), PARENT, at.pack());
    } else if child.link != Link::EMPTY
        && let Some(member) = members.member(child.link.address())
    {
        member.slot = at.pack();
    }
}

/// Makes these the children of a node, and returns that node as a child.
fn fill(nodes: &mut [u8], members: &mut dyn Members, node: u32, children: &[Child]) -> Child {
    for at in ChildSlot::all(node) {
        attach(nodes, members, at, children.get(at.slot()).unwrap_or(&Child::EMPTY));
    }
    Child { link: Link::node(node), bounds: FloatTree(nodes).node_bounds(node) }
}

/// Sets some of a node's `DIRTY` bits, and those that lead to it from the root.
#[inline(always)]
fn mark_dirty(nodes: &mut [u8], mut node: u32, mut marks: u32) {
    while let Some(bytes) = chunk_mut::<NODE_LEN>(nodes, FloatTree::offset(node)) {
        let before = DIRTY.get(bytes);
        DIRTY.set(bytes, before | marks);
        if before != 0 || node == ROOT {
            return;
        }
        let above = ChildSlot::unpack(PARENT.get(bytes));
        (node, marks) = (above.node, 1 << above.slot());
    }
}

impl SceneTree {
    /// All zeros, so that a static scene takes no flash.
    pub(super) const EMPTY: Self = Self {
        members: 0,
        bounds: Aabb { min: Vec3::ZERO, max: Vec3::ZERO },
        overhang: 0.0,
        nodes: 0,
        depth: 0,
        is_tracking: false,
        members_when_built: 0,
        turnover: 0,
        moves: 0,
        quality: Quality::ZERO,
    };

    #[inline]
    pub(super) fn exists(&self) -> bool {
        self.nodes != 0
    }

    pub(super) fn bounds(&self) -> Aabb {
        if self.members == 0 { Aabb::EMPTY } else { self.bounds }
    }

    /// Counts some moves, and says how much of the tree each must bring up to date.
    #[inline(always)]
    pub(super) fn count_moves(&mut self, moves: u32) -> Upkeep {
        self.quality.count_changes(moves);
        self.moves = self.moves.saturating_add(moves);
        match (self.is_tracking, self.is_all_dirty()) {
            (false, _) => Upkeep::None,
            (true, true) => Upkeep::Leaf,
            (true, false) => Upkeep::LeafAndMarks,
        }
    }

    /// Whether the nodes are few, and this edit has been through many of them.
    #[inline(always)]
    pub(super) fn is_likely_cached(&self) -> bool {
        self.is_all_dirty() && self.nodes as usize * NODE_LEN < 1 << 20
    }

    /// Once many members have moved, refitting every node is quicker than marking which need it.
    #[inline(always)]
    fn is_all_dirty(&self) -> bool {
        cfg!(simd) && self.moves > self.members / 16
    }

    /// Gives a member that has jumped another slot, if it is now far from the rest of its node.
    #[inline(never)]
    pub(super) fn relocate(&mut self, nodes: &mut [u8], members: &mut dyn Members, index: u32) {
        let Some(member) = members.member(index).filter(|_| self.is_tracking).copied() else {
            return;
        };
        let at = ChildSlot::unpack(member.slot);
        FloatTreeMut(nodes).set_bounds(at, &Aabb::EMPTY);
        let others = FloatTree(nodes).node_bounds(at.node);
        let together = others.merge(&member.bounds).area();
        if together > 4.0 * (others.area() + member.bounds.area()) || others.is_empty() {
            self.release(nodes, &member);
            self.insert(nodes, members, index);
        } else {
            FloatTreeMut(nodes).set_bounds(at, &member.bounds);
        }
    }

    /// Notes that a member has left.
    pub(super) fn release(&mut self, nodes: &mut [u8], member: &Member) {
        if self.count_turnover() {
            let at = ChildSlot::unpack(member.slot);
            FloatTreeMut(nodes).set_child(at, &Child::EMPTY);
            mark_dirty(nodes, at.node, DIRTY_LEAF);
        }
    }

    /// Counts an arrival or a departure, and returns whether to track it. Many at once cost more
    /// than a rebuild.
    fn count_turnover(&mut self) -> bool {
        self.quality.count_changes(1);
        self.turnover = self.turnover.saturating_add(1);
        self.is_tracking &= self.turnover <= 2 + self.members / 16;
        self.is_tracking
    }
}
