//! The tree over a scene's instances.
//!
//! A move refits the nodes above it. An arrival takes a free slot or splits a node, as in a B-tree.
//! Both quality the tree down, and when [`Quality`] says so it is built again from nothing.

mod insert;
mod quality;
mod rebuild;

use self::quality::Quality;
use crate::bvh::{Boxes, Child, ChildSlot, Link, ROOT, wide};
use crate::bytes::{Encoded, Field};
use crate::geometry::Aabb;

// After the usual rows, a node has these.
/// The packed slot that links to it.
const PARENT: Field<u32> = Field::at(wide::NODE_LEN);
/// Not zero if its box in its parent is out of date. Then its parent's is too.
const DIRTY: Field<u32> = PARENT.next();
/// The area that [`Quality`] has counted for it.
const AREA: Field<f32> = DIRTY.next();
pub(super) const NODE_LEN: usize = 256;
const NODE_STEP: u32 = (NODE_LEN / wide::UNIT) as u32;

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
}

pub(super) trait Members {
    /// Every index is below this.
    fn slots(&self) -> u32;
    fn member(&mut self, index: u32) -> Option<&mut Member>;
}

/// The tree apart from its nodes, which the scene's storage keeps.
#[derive(Clone)]
pub(super) struct SceneTree {
    pub(super) members: u32,
    pub(super) bounds: Aabb,
    /// At least the overhang of every instance's spheres.
    pub(super) overhang: f32,
    /// Zero if there is no tree, for want of instances or of room.
    nodes: u32,
    /// At least the number of levels.
    depth: usize,
    /// Set while changes are not being tracked, because a rebuild is coming.
    abandoned: bool,
    quality: Quality,
}

#[inline(always)]
fn get<T: Encoded>(nodes: &[u8], node: u32, field: Field<T>) -> T {
    T::read(nodes, wide::offset(node).wrapping_add(field.start()))
}

#[inline(always)]
fn set<T: Encoded>(nodes: &mut [u8], node: u32, field: Field<T>, value: T) {
    value.write(nodes, wide::offset(node).wrapping_add(field.start()));
}

/// Puts a child in a slot, and tells it where it sits.
fn attach(nodes: &mut [u8], members: &mut dyn Members, at: ChildSlot, child: &Child) {
    wide::set_child(nodes, at, child);
    if !child.link.is_leaf() {
        set(nodes, child.link.address(), PARENT, at.pack());
    } else if let Some(member) = members.member(child.link.address()) {
        member.slot = at.pack();
    }
}

/// Makes these the children of a node, and returns that node as a child.
fn fill(nodes: &mut [u8], members: &mut dyn Members, node: u32, children: &[Child]) -> Child {
    for at in ChildSlot::all(node) {
        attach(nodes, members, at, children.get(at.slot()).unwrap_or(&Child::EMPTY));
    }
    Child { link: Link::node(node), bounds: Child::bounds_of(children) }
}

/// Marks a node and those above it as out of date.
#[inline]
fn mark_dirty(nodes: &mut [u8], mut node: u32) {
    while node != ROOT && get(nodes, node, DIRTY) == 0 {
        set(nodes, node, DIRTY, 1);
        node = ChildSlot::unpack(get(nodes, node, PARENT)).node;
    }
}

impl SceneTree {
    pub(super) const EMPTY: Self = Self {
        members: 0,
        bounds: Aabb::EMPTY,
        overhang: 0.0,
        nodes: 0,
        depth: 0,
        abandoned: true,
        quality: Quality::NONE,
    };

    #[inline]
    pub(super) fn exists(&self) -> bool {
        self.nodes != 0
    }

    /// Notes that a member's box has changed.
    #[inline]
    pub(super) fn follow(&mut self, nodes: &mut [u8], member: &Member) {
        if !self.abandoned {
            let at = ChildSlot::unpack(member.slot);
            wide::set_bounds(nodes, at, &member.bounds);
            mark_dirty(nodes, at.node);
            self.quality.count_move();
        }
    }

    /// Notes that a member has left.
    pub(super) fn release(&mut self, nodes: &mut [u8], member: &Member) {
        self.abandoned |= !self.quality.bears_turnover();
        if !self.abandoned {
            let at = ChildSlot::unpack(member.slot);
            wide::set_child(nodes, at, &Child::EMPTY);
            mark_dirty(nodes, at.node);
        }
    }

    /// Brings every box up to date. Returns false if the tree must be rebuilt instead.
    pub(super) fn refit(&mut self, nodes: &mut [u8]) -> bool {
        if !self.abandoned {
            self.bounds = self.refit_below(nodes, ROOT);
        }
        !self.abandoned && !self.quality.calls_for_rebuild(self.nodes, &self.bounds)
    }

    fn refit_below(&mut self, nodes: &mut [u8], node: u32) -> Aabb {
        for at in ChildSlot::all(node) {
            let link = wide::Tree(nodes).link(at);
            let child = link.address();
            if !link.is_leaf() && get(nodes, child, DIRTY) != 0 {
                let bounds = self.refit_below(nodes, child);
                wide::set_bounds(nodes, at, &bounds);
                self.quality.replace_area(get(nodes, child, AREA), bounds.area());
                set(nodes, child, AREA, bounds.area());
                set(nodes, child, DIRTY, 0);
            }
        }
        wide::Tree(nodes).node_bounds(node)
    }
}
