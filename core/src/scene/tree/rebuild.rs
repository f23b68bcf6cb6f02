//! Building the tree from nothing.

use super::{AREA, DIRTY, Members, NODE_LEN, NODE_STEP, Quality, SceneTree, fill, set};
use crate::bvh::build::{self, Builder, Emitter, Item, Workspace};
use crate::bvh::{Child, ChildSlot, Link, MAX_DEPTH, ROOT, wide};
use crate::geometry::Aabb;

/// A new tree leaves room for its root to split.
const DEPTH: usize = MAX_DEPTH - 2;

impl SceneTree {
    /// For up to eight members. One alone needs no tree.
    pub(in crate::scene) fn refill_root(&mut self, nodes: &mut [u8], members: &mut dyn Members) {
        let mut slots = ChildSlot::all(ROOT);
        self.bounds = Aabb::EMPTY;
        for index in 0..members.slots() {
            if let Some(member) = members.member(index)
                && let Some(at) = slots.next()
            {
                wide::set_child(
                    nodes,
                    at,
                    &Child { link: Link::leaf(index), bounds: member.bounds },
                );
                self.bounds = self.bounds.merge(&member.bounds);
            }
        }
        slots.for_each(|at| wide::set_child(nodes, at, &Child::EMPTY));
        self.nodes = u32::from(self.members > 1 && nodes.len() >= NODE_LEN);
        self.abandoned = true;
    }

    pub(in crate::scene) fn rebuild(
        &mut self,
        nodes: &mut [u8],
        members: &mut dyn Members,
        scratch: &mut [u32],
    ) {
        let boxes =
            (0..members.slots()).filter_map(|index| Some((index, members.member(index)?.bounds)));
        let mut workspace = Workspace::new(scratch).fill(boxes);
        Builder::SINGLE.build(&mut workspace, DEPTH);

        let room = nodes.len() / NODE_LEN;
        let mut store =
            Store { nodes, members, quality: Quality::NONE, count: 0, level: 0, depth: 0 };
        self.bounds = build::emit(&workspace, DEPTH, &mut store);
        self.abandoned = store.count as usize > room;
        self.nodes = if self.abandoned { 0 } else { store.count };
        (self.depth, self.quality) = (store.depth, store.quality);
        self.quality.mark_as_new(self.members, self.nodes, &self.bounds);
    }
}

struct Store<'a> {
    nodes: &'a mut [u8],
    members: &'a mut dyn Members,
    quality: Quality,
    count: u32,
    level: usize,
    depth: usize,
}

impl Emitter for Store<'_> {
    fn reserve(&mut self) -> u32 {
        (self.count, self.level) = (self.count + 1, self.level + 1);
        self.depth = self.depth.max(self.level);
        (self.count - 1) * NODE_STEP
    }

    fn leaf(&mut self, _: ChildSlot, items: &[Item]) -> Child {
        let index = Workspace::ids(items).next().unwrap_or(0);
        let bounds = self.members.member(index).map_or(Aabb::EMPTY, |member| member.bounds);
        Child { link: Link::leaf(index), bounds }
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
