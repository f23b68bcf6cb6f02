//! From the binary hierarchy to eight-wide nodes, by the dynamic programme of Ylitie, Karras and
//! Laine, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs" (2017).

use heapless::Vec;

use super::item::Fork;
use super::{Item, Workspace};
use crate::bvh::{Child, ChildSlot, Link};
use crate::geometry::Aabb;

/// The least total area of wide nodes that a subtree needs, if it may take up one to seven slots
/// of its parent. A leaf needs none.
#[derive(Clone, Copy, Default)]
pub(super) struct Costs([f32; 7]);

impl Costs {
    /// The costs of a fork, and its choices: for two to eight slots, three bits that say how many
    /// go to the left side, or zero to stay one node.
    #[inline]
    pub(super) fn combine(left: &Self, right: &Self, area: f32) -> (Self, u32) {
        let share = |slots: usize| {
            let options = left.0.iter().zip(right.0.iter().take(slots - 1).rev()).zip(1..);
            options.fold((f32::INFINITY, 1), |best, ((left, right), to_left)| {
                if left + right < best.0 { (left + right, to_left) } else { best }
            })
        };
        let (children, to_left) = share(8);
        let as_node = area + children;
        let (mut costs, mut choices) = ([as_node; 7], to_left << (3 * 6));
        for slots in 2..8 {
            let (cost, to_left) = share(slots);
            if cost <= as_node {
                costs[slots - 1] = cost;
                choices |= to_left << (3 * (slots - 2));
            }
        }
        (Self(costs), choices)
    }
}

/// Packs a fork: where each side divides in its turn, then the choices under the height.
pub(super) fn fork([left_cut, right_cut]: [u32; 2], choices: u32, height: u32) -> Fork {
    [left_cut, right_cut, choices | height << 24]
}

/// A subtree of the binary hierarchy.
#[derive(Clone, Copy)]
struct Branch<'a> {
    items: &'a [Item],
    forks: &'a [Fork],
    /// Zero for a leaf.
    cut: u32,
}

impl Branch<'_> {
    fn fork(&self) -> Option<&Fork> {
        self.forks.get(self.cut as usize).filter(|_| self.cut != 0)
    }

    fn height(&self) -> usize {
        self.fork().map_or(0, |fork| fork[2] as usize >> 24)
    }

    fn sides(&self) -> Option<[Self; 2]> {
        let [left_cut, right_cut, _] = *self.fork()?;
        let items = self.items.split_at_checked(self.cut as usize)?;
        let forks = self.forks.split_at_checked(self.cut as usize)?;
        let left = Self { items: items.0, forks: forks.0, cut: left_cut };
        Some([left, Self { items: items.1, forks: forks.1, cut: right_cut }])
    }

    fn best_share(&self, slots: u32) -> u32 {
        self.fork().map_or(0, |fork| fork[2] >> (3 * (slots - 2)) & 7)
    }

    /// Lists the subtrees that fill up to `slots` slots.
    fn spread(self, slots: u32, share: fn(&Self, u32) -> u32, into: &mut Vec<Self, 8>) {
        let to_left = if slots < 2 { 0 } else { share(&self, slots) };
        match self.sides() {
            Some([left, right]) if (1..slots).contains(&to_left) => {
                left.spread(to_left, share, into);
                right.spread(slots - to_left, share, into);
            }
            _ => drop(into.push(self)),
        }
    }

    /// The children of this branch as a wide node, which has `levels` levels left below it.
    fn children(self, levels: usize) -> Vec<Self, 8> {
        let mut children = Vec::new();
        self.spread(8, Self::best_share, &mut children);
        // Going three binary levels down on every side always keeps within the depth.
        if children.iter().any(|child| child.height() > 3 * levels) {
            children.clear();
            self.spread(8, |_, slots| slots / 2, &mut children);
        }
        // A traversal in no order takes the last first, and the smallest is the quickest to settle.
        let mut sorted = Vec::<Self, 8>::new();
        for mut child in children {
            let place = sorted.iter().take_while(|it| it.items.len() >= child.items.len()).count();
            sorted.iter_mut().skip(place).for_each(|later| core::mem::swap(later, &mut child));
            let _ = sorted.push(child);
        }
        sorted
    }
}

/// Stores a tree. Nodes are reserved, and leaves given, in the order of a depth-first walk.
pub(crate) trait Emitter {
    /// The address of the next node.
    fn reserve(&mut self) -> u32;
    fn leaf(&mut self, at: ChildSlot, items: &[Item]) -> Child;
    /// Called once a node's children are stored.
    fn node(&mut self, address: u32, children: &[Child]);
    /// Is told of each slot that holds a node, and the items below it.
    fn inner(&mut self, _at: ChildSlot, _items: &[Item]) {}
}

/// Stores the tree that was built in `workspace` with this `depth`, and returns its bounds.
/// The root is a node even if there is only one leaf.
pub(crate) fn emit(workspace: &Workspace<'_>, depth: usize, emitter: &mut dyn Emitter) -> Aabb {
    let cut = workspace.forks.first().map_or(0, |root| root[0]);
    let root = Branch { items: workspace.items, forks: workspace.forks, cut };
    emit_node(root, depth.saturating_sub(1), emitter).bounds
}

fn emit_node(branch: Branch<'_>, levels: usize, emitter: &mut dyn Emitter) -> Child {
    let address = emitter.reserve();
    let mut children = Vec::<Child, 8>::new();
    let branches = branch.children(levels);
    for (at, branch) in ChildSlot::all(address).zip(&branches).filter(|(_, b)| !b.items.is_empty())
    {
        let _ = children.push(if branch.cut == 0 || levels == 0 {
            emitter.leaf(at, branch.items)
        } else {
            emitter.inner(at, branch.items);
            emit_node(*branch, levels - 1, emitter)
        });
    }
    emitter.node(address, &children);
    Child { link: Link::node(address), bounds: Child::bounds_of(&children) }
}

/// The numbers of nodes and of leaves that [`emit`] will store.
pub(crate) fn count(workspace: &Workspace<'_>, depth: usize) -> (u32, u32) {
    struct Counter(u32, u32);
    impl Emitter for Counter {
        fn reserve(&mut self) -> u32 {
            self.0 += 1;
            0
        }

        fn leaf(&mut self, _: ChildSlot, _: &[Item]) -> Child {
            self.1 += 1;
            Child::EMPTY
        }

        fn node(&mut self, _: u32, _: &[Child]) {}
    }
    let mut counter = Counter(0, 0);
    emit(workspace, depth, &mut counter);
    (counter.0, counter.1)
}
