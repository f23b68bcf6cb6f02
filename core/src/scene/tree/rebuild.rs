//! Building the tree from nothing.

use super::{AREA, DIRTY, Members, NODE_LEN, NODE_STEP, SceneTree, fill, morton, set};
use crate::bvh::build::{self, Builder, Emitter, Item, Workspace};
use crate::bvh::{Child, ChildSlot, FloatTreeMut, Link, MAX_DEPTH, Quality, ROOT};
use crate::geometry::Aabb;

/// A new tree leaves room for its root to split.
const DEPTH: usize = MAX_DEPTH - 2;

impl SceneTree {
    /// For up to eight members. A scene of one slot needs no tree.
    pub(in crate::scene) fn refill_root(&mut self, nodes: &mut [u8], members: &mut dyn Members) {
        self.bounds = Aabb::EMPTY;
        for (position, at) in (0..).zip(ChildSlot::all(ROOT)) {
            let child = members.nth(position).filter(|_| position < self.members);
            let child = child
                .map_or(Child::EMPTY, |(index, bounds)| Child { link: Link::leaf(index), bounds });
            FloatTreeMut(nodes).set_child(at, &child);
            self.bounds = self.bounds.merge(&child.bounds);
        }
        self.nodes = u32::from(members.slots() > 1 && nodes.len() >= NODE_LEN);
        (self.abandoned, self.members_when_built) = (true, 0);
    }

    /// A scene that is being filled gets the best tree. One that is in motion gets a quick one,
    /// since it will soon need another. A microcontroller links only the first builder.
    pub(in crate::scene) fn rebuild(
        &mut self,
        nodes: &mut [u8],
        members: &mut dyn Members,
        scratch: &mut [u32],
    ) {
        let arrivals = self.members.saturating_sub(self.members_when_built);
        if !cfg!(small_stack) && arrivals <= self.quality.changes() / 4 {
            let mut store = Store::new(nodes, members);
            let bounds = morton::build(&mut store, self.members, DEPTH, scratch);
            if self.take(store, bounds) {
                return;
            }
        }
        let boxes = (0..self.members).filter_map(|position| members.nth(position));
        let mut workspace = Workspace::new(scratch).fill(boxes);
        Builder::SINGLE.build(&mut workspace, DEPTH);
        let mut store = Store::new(nodes, members);
        let bounds = build::emit(&workspace, DEPTH, &mut store);
        self.take(store, bounds);
    }

    /// Starts afresh with a new tree, and returns whether there was room for it.
    fn take(&mut self, store: Store<'_>, bounds: Aabb) -> bool {
        let fits = store.count as usize <= store.nodes.len() / NODE_LEN;
        (self.abandoned, self.nodes) = (!fits, if fits { store.count } else { 0 });
        (self.bounds, self.depth, self.quality) = (bounds, store.depth, store.quality);
        self.quality.mark_as_new(self.nodes, &bounds);
        self.members_when_built = self.members;
        fits
    }
}

pub(super) struct Store<'a> {
    nodes: &'a mut [u8],
    pub(super) members: &'a mut dyn Members,
    quality: Quality,
    count: u32,
    level: u8,
    depth: u8,
}

impl<'a> Store<'a> {
    fn new(nodes: &'a mut [u8], members: &'a mut dyn Members) -> Self {
        Self { nodes, members, quality: Quality::NONE, count: 0, level: 0, depth: 0 }
    }

    #[inline]
    pub(super) fn member(&mut self, index: u32) -> Child {
        let bounds = self.members.member(index).map_or(Aabb::EMPTY, |member| member.bounds);
        Child { link: Link::leaf(index), bounds }
    }
}

impl Emitter for Store<'_> {
    fn reserve(&mut self) -> u32 {
        (self.count, self.level) = (self.count + 1, self.level + 1);
        self.depth = self.depth.max(self.level);
        (self.count - 1) * NODE_STEP
    }

    fn leaf(&mut self, _: ChildSlot, items: &[Item]) -> Child {
        self.member(Workspace::ids(items).next().unwrap_or(0))
    }

    fn node(&mut self, address: u32, children: &[Child]) {
        self.level -= 1;
        let node = fill(self.nodes, self.members, address, children);
        let area = if address == ROOT { 0.0 } else { node.bounds.area() };
        self.quality.replace_area(0.0, area);
        set(self.nodes, address, AREA, area);
        set(self.nodes, address, DIRTY, 0);
    }
}
