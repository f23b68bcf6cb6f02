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
mod sah;

pub(crate) use collapse::{Emitter, count, emit};
pub(crate) use divide::divide_at;
pub(crate) use item::{Bounds, Item, Labels, Workspace};
pub(crate) use linear::{LinearWorkspace, Note, Primitives, RunEmitter};

use self::collapse::Costs;
use self::item::Fork;
use self::sah::{Sah, Work};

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
    /// `None` for one item to a leaf.
    pub(crate) clusters: Option<Clusters<'a>>,
    pub(crate) join: Join,
    /// Is told each number of items that have found their leaves.
    pub(crate) progress: &'a (dyn Fn(usize) + Sync),
}

/// For leaves of up to eight items, which have up to eight vertices between them.
#[derive(Clone, Copy)]
pub(crate) struct Clusters<'a> {
    /// Gives [`Labels`] to a group of up to [`Labels::GROUP`] items.
    pub(crate) label: &'a (dyn Fn(&mut [Item]) + Sync),
    /// Whether any eight fit, so that the leaves can be filled.
    pub(crate) always_fit: bool,
    /// Whether few leaves matter as much as quick rays, all the way up.
    pub(crate) saves_space: bool,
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
    pub(crate) const SINGLE: Self = Self { clusters: None, join: in_turn, progress: &|_| () };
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
        if let Some(clusters) = self.clusters
            && count <= Labels::GROUP
            && items.first().is_some_and(|item| Labels::of(item).is_none())
        {
            (clusters.label)(items);
        }
        if count <= 1 || room == 0 || (count <= 8 && Labels::fitting(items.iter()) == count) {
            return Subtree { bounds: Bounds::of(items), ..Subtree::default() };
        }
        let height_if_balanced = usize::BITS - (count - 1).leading_zeros();
        let cut = if height_if_balanced >= room {
            divide::in_half(items)
        } else if self.clusters.is_some_and(|it| it.always_fit) && (9..=512).contains(&count) {
            divide::in_eights(items)
        } else {
            let work = match self.clusters {
                None => Work::PerItem,
                Some(clusters) if clusters.saves_space || count <= 64 => Work::PerLeaf,
                Some(_) => Work::Sublinear,
            };
            divide::by_area(items, &Sah { work, scale })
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
