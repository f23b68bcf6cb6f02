//! Building the tree from nothing.

use super::{AREA, DIRTY, Members, NODE_LEN, NODE_STEP, PARENT, SceneTree, quick, set};
use crate::bvh::build::{self, Builder, Emitter, Item, Workspace};
use crate::bvh::{Child, ChildSlot, FloatTree, FloatTreeMut, Link, MAX_DEPTH, Quality, ROOT};
use crate::geometry::Aabb;

/// A new tree leaves room for its root to split.
const DEPTH: usize = MAX_DEPTH - 2;

impl SceneTree {
    /// For up to eight members. A scene of one slot needs no tree.
    pub(in crate::scene) fn refill_root(&mut self, nodes: &mut [u8], members: &mut impl Members) {
        self.bounds = Aabb::EMPTY;
        for (position, at) in (0..).zip(ChildSlot::all(ROOT)) {
            let child = if position < self.members { members.nth(position) } else { None };
            let child = child.map_or(Child::EMPTY, |(index, member)| member.as_leaf(index));
            FloatTreeMut(nodes).set_child(at, &child);
            self.bounds = self.bounds.merge(&child.bounds);
        }
        self.nodes = u32::from(members.slots() > 1 && nodes.len() >= NODE_LEN);
        (self.is_tracking, self.members_when_built) = (false, 0);
    }

    /// A scene that is being filled gets the best tree. One that is in motion gets a quick one,
    /// since it will soon need another. A microcontroller links only the first builder.
    pub(in crate::scene) fn rebuild(
        &mut self,
        nodes: &mut [u8],
        members: &mut impl Members,
        scratch: &mut [u32],
    ) {
        let arrivals = self.members.saturating_sub(self.members_when_built);
        let is_in_motion = !cfg!(small_stack) && arrivals <= self.quality.changes() / 4;
        // Where memory is short, one builder's tree may fit though the other's does not.
        let is_built = (is_in_motion && self.build_quickly(nodes, members, scratch))
            || self.build_best(nodes, members, scratch);
        if !is_built && !cfg!(small_stack) {
            self.build_quickly(nodes, members, scratch);
        }
    }

    fn build_quickly(
        &mut self,
        nodes: &mut [u8],
        members: &mut impl Members,
        scratch: &mut [u32],
    ) -> bool {
        let mut store = Store::new(nodes);
        let bounds = quick::build(&mut store, (members, self.members), DEPTH, scratch);
        self.take(store, bounds)
    }

    fn build_best(
        &mut self,
        nodes: &mut [u8],
        members: &mut dyn Members,
        scratch: &mut [u32],
    ) -> bool {
        let boxes = (0..self.members)
            .filter_map(|position| members.nth(position).map(|(index, it)| (index, it.bounds)));
        let mut workspace = Workspace::new(scratch).fill(boxes);
        Builder::SINGLE.build(&mut workspace, DEPTH);
        let mut emitter = Leaves { store: Store::new(nodes), members };
        let bounds = build::emit(&workspace, DEPTH, &mut emitter);
        self.take(emitter.store, bounds)
    }

    /// Starts afresh with a new tree, and returns whether there was room for it.
    fn take(&mut self, store: Store<'_>, bounds: Aabb) -> bool {
        let fits = store.count as usize <= store.nodes.len() / NODE_LEN;
        (self.is_tracking, self.nodes) = (fits, if fits { store.count } else { 0 });
        (self.bounds, self.depth, self.quality) = (bounds, store.depth, store.quality);
        self.quality.mark_as_new(self.nodes, &bounds);
        self.members_when_built = self.members;
        fits
    }
}

/// Writes new nodes, in depth-first order.
pub(super) struct Store<'a> {
    nodes: &'a mut [u8],
    quality: Quality,
    count: u32,
    level: u8,
    depth: u8,
}

impl<'a> Store<'a> {
    fn new(nodes: &'a mut [u8]) -> Self {
        Self { nodes, quality: Quality::NONE, count: 0, level: 0, depth: 0 }
    }

    /// The address of the next node, which is empty.
    #[inline]
    pub(super) fn reserve(&mut self) -> u32 {
        let address = self.count * NODE_STEP;
        (self.count, self.level) = (self.count + 1, self.level + 1);
        self.depth = self.depth.max(self.level);
        FloatTreeMut(self.nodes).clear_node(address);
        address
    }

    #[inline(always)]
    pub(super) fn set_child(&mut self, at: ChildSlot, child: &Child) {
        FloatTreeMut(self.nodes).set_child(at, child);
        if !child.link.is_leaf() {
            set(self.nodes, child.link.address(), PARENT, at.pack());
        }
    }

    /// For a node that has all its children. Returns it as a child.
    #[inline]
    pub(super) fn finish(&mut self, address: u32) -> Child {
        self.level -= 1;
        let bounds = FloatTree(self.nodes).node_bounds(address);
        let area = if address == ROOT { 0.0 } else { bounds.area() };
        self.quality.replace_area(0.0, area);
        set(self.nodes, address, AREA, area);
        set(self.nodes, address, DIRTY, 0);
        Child { link: Link::node(address), bounds }
    }
}

/// Stores the tree that [`Builder`] has made, and tells each member its slot.
struct Leaves<'a> {
    store: Store<'a>,
    members: &'a mut dyn Members,
}

impl Emitter for Leaves<'_> {
    fn reserve(&mut self) -> u32 {
        self.store.reserve()
    }

    fn leaf(&mut self, at: ChildSlot, items: &[Item]) -> Child {
        let index = Workspace::ids(items).next().unwrap_or(0);
        let Some(member) = self.members.member(index) else { return Child::EMPTY };
        member.slot = at.pack();
        member.as_leaf(index)
    }

    fn node(&mut self, address: u32, children: &[Child]) {
        ChildSlot::all(address).zip(children).for_each(|(at, it)| self.store.set_child(at, it));
        self.store.finish(address);
    }
}
