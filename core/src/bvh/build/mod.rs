//! Building a tree in the caller's scratch memory.
//!
//! [`Builder`] divides the items into a binary hierarchy by the surface area heuristic. On its way
//! back up it works out how best to collapse that into eight-wide nodes, which [`emit`] then does.
//!
//! [`LinearWorkspace`] makes a rougher tree in a fraction of the time, by giving it far fewer items.

mod collapse;
mod divide;
mod item;
mod linear;
pub(crate) mod morton;

pub(crate) use collapse::{Emitter, count, emit};
pub(crate) use divide::divide_at;
pub(crate) use item::{Bounds, Item, Workspace};
pub(crate) use linear::{LinearWorkspace, Note, Primitives, RunEmitter};

use self::collapse::Costs;
use self::item::Fork;

/// Runs two jobs, on two threads if it likes, and returns when both are done.
pub type Join = fn(&mut (dyn FnMut() + Send), &mut (dyn FnMut() + Send));

/// The [`Join`] for one thread.
pub(crate) fn in_turn(first: &mut (dyn FnMut() + Send), second: &mut (dyn FnMut() + Send)) {
    first();
    second();
}

/// Fewer items than this are not worth a thread, or a word about progress.
pub(crate) const TASK_SIZE: usize = 4096;

pub(crate) struct Builder<'a> {
    /// Whether two to eight items may share a leaf.
    pub(crate) fit_in_leaf: &'a (dyn Fn(&[Item]) -> bool + Sync),
    /// How many items a leaf is expected to hold. If that is all eight, the leaves are filled.
    pub(crate) items_per_leaf: u32,
    pub(crate) join: Join,
    /// Is told each number of items that have found their leaves.
    pub(crate) progress: &'a (dyn Fn(usize) + Sync),
}

/// What a parent needs to know of a finished subtree.
#[derive(Clone, Copy, Default)]
struct Subtree {
    /// Where its items divide, or zero for a leaf.
    cut: u32,
    /// Binary levels below its root.
    height: u32,
    bounds: Bounds,
    costs: Costs,
}

impl Builder<'static> {
    /// For trees with one item to a leaf.
    pub(crate) const SINGLE: Self =
        Self { fit_in_leaf: &|_| false, items_per_leaf: 1, join: in_turn, progress: &|_| () };
}

impl Builder<'_> {
    /// Reorders the items and records their hierarchy, which will collapse to at most `depth`
    /// levels if there are at most 8^`depth` items. The result does not depend on `join`.
    pub(crate) fn build(&self, Workspace { items, forks }: &mut Workspace<'_>, depth: usize) {
        let scale = Bounds::of(items).scale_to_unit();
        let root = self.subtree(items, forks, 3 * depth as u32, scale);
        if items.len() < TASK_SIZE {
            (self.progress)(items.len());
        }
        // No cut is at zero, so that place is free to say where the root's is.
        if let Some(first) = forks.first_mut() {
            *first = collapse::fork([root.cut, 0], 0, root.height);
        }
    }

    /// `room` is the height that the subtree may have. It also bounds the recursion.
    fn subtree(&self, items: &mut [Item], forks: &mut [Fork], room: u32, scale: f32) -> Subtree {
        let count = items.len();
        if count <= 1 || room == 0 || (count <= 8 && (self.fit_in_leaf)(items)) {
            return Subtree { bounds: Bounds::of(items), ..Subtree::default() };
        }
        let height_if_balanced = usize::BITS - (count - 1).leading_zeros();
        let cut = if height_if_balanced >= room {
            divide::in_half(items)
        } else if self.items_per_leaf == 8 && (9..=512).contains(&count) {
            divide::in_eights(items)
        } else {
            divide::by_area(items, self.items_per_leaf, scale)
        };

        let [left, right] = self.both_sides(items, forks, cut, room - 1, scale).unwrap_or_default();
        let (bounds, height) =
            (left.bounds.merge(&right.bounds), 1 + left.height.max(right.height));
        let (costs, choices) = Costs::combine(&left.costs, &right.costs, bounds.area(scale));
        if let Some(fork) = forks.get_mut(cut) {
            *fork = collapse::fork([left.cut, right.cut], choices, height);
        }
        Subtree { cut: cut as u32, height, bounds, costs }
    }

    fn both_sides(
        &self,
        items: &mut [Item],
        forks: &mut [Fork],
        cut: usize,
        room: u32,
        scale: f32,
    ) -> Option<[Subtree; 2]> {
        let small = items.len() < TASK_SIZE;
        let (left_items, right_items) = items.split_at_mut_checked(cut)?;
        let (left_forks, right_forks) = forks.split_at_mut_checked(cut)?;
        if small {
            let left = self.subtree(left_items, left_forks, room, scale);
            return Some([left, self.subtree(right_items, right_forks, room, scale)]);
        }
        let task = |items: &mut [Item], forks: &mut [Fork]| {
            let subtree = self.subtree(items, forks, room, scale);
            if items.len() < TASK_SIZE {
                (self.progress)(items.len());
            }
            subtree
        };
        let [mut left, mut right] = [Subtree::default(); 2];
        (self.join)(&mut || left = task(left_items, left_forks), &mut || {
            right = task(right_items, right_forks);
        });
        Some([left, right])
    }
}
