//! Building a tree quickly, after Pantaleoni and Luebke, "HLBVH: Hierarchical LBVH Construction for
//! Real-Time Ray Tracing of Dynamic Geometry" (2010).
//!
//! The items are sorted along a [`Curve`], and cut where their codes differ most until each *group*
//! fills the leaves of one node. The usual [`Builder`] then has only the groups to put in a tree.

use super::item::Workspace;
use super::morton::{self, Curve, Key};
use super::{Bounds, Builder, Emitter, Item, Join, TASK_SIZE, count, emit};
use crate::bvh::{Child, ChildSlot, Link, MAX_DEPTH};
use crate::geometry::Aabb;

/// The most items in a group: about as many triangles as eight leaves hold.
const GROUP: usize = 42;

/// What a linear tree is built over.
pub(crate) trait Primitives: Sync {
    fn bounds(&self, id: u32) -> Bounds;

    /// Deals a group into leaves of up to eight in turn, and writes each item's note. Returns a bit
    /// for each item that starts a leaf.
    fn deal(&self, keys: &[Key], notes: &mut [Note]) -> u64;

    /// The same box, from the item's note.
    fn noted_bounds(&self, note: &Note) -> Bounds;
}

/// An emitter whose leaves come from a linear tree.
pub(crate) trait RunEmitter {
    /// As [`Emitter::reserve`].
    fn reserve(&mut self) -> u32;
    /// From one to eight items.
    fn leaf(&mut self, keys: &[Key], notes: &[Note]) -> Link;
    fn node(&mut self, address: u32, children: &[Child]);
}

/// What [`Primitives::deal`] hands on to the emitter: three words, and the low half of a fourth.
pub(crate) type Note = [u32; 4];

/// The units of the two bytes in the other half: the lengths of the leaf and of the group that start
/// with this item.
const LEAF_LEN: u32 = 1 << 16;
const GROUP_LEN: u32 = 1 << 24;

/// The first leaf or group of some notes.
#[inline(always)]
fn first_len(notes: &[Note], unit: u32) -> usize {
    notes.first().map_or(0, |note| (note[3] / unit) as u8).max(1).into()
}

/// Some items, in the scratch memory.
#[derive(Default)]
struct Run<'a> {
    keys: &'a mut [Key],
    /// Until there is something to note, the sort works here.
    notes: &'a mut [Note],
}

impl Run<'_> {
    #[inline]
    fn split(self, cut: usize) -> [Self; 2] {
        let keys = self.keys.split_at_mut_checked(cut).unwrap_or_default();
        let notes = self.notes.split_at_mut_checked(cut).unwrap_or_default();
        [Self { keys: keys.0, notes: notes.0 }, Self { keys: keys.1, notes: notes.1 }]
    }
}

/// The items of one tree, and room for as many groups.
pub(crate) struct LinearWorkspace<'a> {
    run: Run<'a>,
    /// The groups are kept at the start of these, so that most are never touched.
    spare: &'a mut [u32],
}

fn group_workspace(words: &mut [u32], groups: u32) -> Workspace<'_> {
    Workspace::new(words.get_mut(..groups as usize * Workspace::WORDS_PER_ITEM).unwrap_or_default())
}

/// How many there are of each thing in a tree.
#[derive(Clone, Copy, Default)]
pub(crate) struct LinearCounts {
    pub(crate) nodes: u32,
    pub(crate) leaves: u32,
    pub(crate) groups: u32,
}

impl<'a> LinearWorkspace<'a> {
    pub(crate) const WORDS_PER_ITEM: usize = 2 + 4 + Workspace::WORDS_PER_ITEM;
    pub(crate) const MAX_ITEMS: usize = 1 << (3 * (MAX_DEPTH - 1));

    /// For as many items as fit in the words, whose ids count from zero.
    pub(crate) fn new(mut words: &'a mut [u32]) -> Self {
        let items = words.len() / Self::WORDS_PER_ITEM;
        let mut take = |len: usize| words.split_off_mut(..len * items).unwrap_or_default();
        let run = Run { keys: take(2).as_chunks_mut().0, notes: take(4).as_chunks_mut().0 };
        Self { run, spare: words }
    }

    /// For at least one item, within `bounds`. The result does not depend on `join`.
    pub(crate) fn build(
        self,
        primitives: &impl Primitives,
        bounds: &Aabb,
        join: Join,
    ) -> LinearCounts {
        let (Self { mut run, spare }, grouper) = (self, Grouper { primitives, join });
        run.keys.iter_mut().zip(0..u32::MAX).for_each(|(key, id)| *key = [0, id]);
        grouper.sort(
            &mut run,
            &Bounds { min: (2.0 * bounds.min).into(), max: (2.0 * bounds.max).into() },
        );
        let mut counts = grouper.group(Run { keys: run.keys, notes: run.notes }, MAX_CUTS);

        let (mut notes, mut start) = (&*run.notes, 0);
        let mut groups = group_workspace(spare, counts.groups).fill(core::iter::from_fn(|| {
            let group = notes.split_off(..first_len(notes, GROUP_LEN))?;
            let boxes = group.iter().map(|note| primitives.noted_bounds(note));
            let Bounds { min, max } = boxes.fold(Bounds::default(), |all, it| all.merge(&it));
            start += group.len() as u32;
            Some((start - group.len() as u32, Aabb::new(min, max)))
        }));
        Builder { join, ..Builder::SINGLE }.build(&mut groups, MAX_DEPTH - 1);
        counts.nodes += count(&groups, MAX_DEPTH - 1).0;
        counts
    }

    /// Stores the tree that was built here. Its boxes are empty, until it is refitted.
    pub(crate) fn emit(self, groups: u32, emitter: &mut impl RunEmitter) {
        let mut emitter = Ungroup { run: self.run, emitter };
        emit(&group_workspace(self.spare, groups), MAX_DEPTH - 1, &mut emitter);
    }
}

/// After this many cuts, runs are halved, which bounds the recursion.
const MAX_CUTS: u32 = 64;

struct Grouper<'a, P> {
    primitives: &'a P,
    join: Join,
}

impl<P: Primitives> Grouper<'_, P> {
    fn sort(&self, run: &mut Run<'_>, middles: &Bounds) {
        let Some(curve) = Curve::over(middles) else { return };
        let spare = run.notes.as_flattened_mut().as_chunks_mut().0;
        let spare = spare.get_mut(..run.keys.len()).unwrap_or_default();
        self.encode(run.keys, spare, &curve);
        morton::sort(spare, run.keys);
    }

    fn encode(&self, old: &[Key], new: &mut [Key], curve: &Curve) {
        if old.len() < 8 * TASK_SIZE {
            for (new, &[_, id]) in new.iter_mut().zip(old) {
                *new = [curve.code(self.primitives.bounds(id).middle()), id];
            }
            return;
        }
        let old = old.split_at_checked(old.len() / 2).unwrap_or_default();
        let new = new.split_at_mut_checked(old.0.len()).unwrap_or_default();
        (self.join)(&mut || self.encode(old.0, new.0, curve), &mut || {
            self.encode(old.1, new.1, curve);
        });
    }

    /// Cuts a sorted run into groups. It counts the nodes of those alone.
    fn group(&self, mut run: Run<'_>, cuts: u32) -> LinearCounts {
        if let Some(leaves) = self.deal(&mut run) {
            return LinearCounts { nodes: u32::from(leaves > 1), leaves, groups: 1 };
        }
        let len = run.keys.len();
        let cut = cuts.checked_sub(1).and_then(|_| self.cut(&mut run)).unwrap_or(len / 2);
        let ([mut left, mut right], cuts) = (run.split(cut), cuts.saturating_sub(1));
        let [mut a, mut b] = [LinearCounts::default(); 2];
        if len < TASK_SIZE {
            (a, b) = (self.group(left, cuts), self.group(right, cuts));
        } else {
            (self.join)(&mut || a = self.group(core::mem::take(&mut left), cuts), &mut || {
                b = self.group(core::mem::take(&mut right), cuts);
            });
        }
        LinearCounts {
            nodes: a.nodes + b.nodes,
            leaves: a.leaves + b.leaves,
            groups: a.groups + b.groups,
        }
    }

    #[inline]
    fn cut(&self, run: &mut Run<'_>) -> Option<usize> {
        morton::cut(run.keys).or_else(|| {
            // They share a cell, as all near items do if one is far away. A finer curve parts them.
            let middles = run.keys.iter().map(|key| self.primitives.bounds(key[1]).middle());
            self.sort(run, &Bounds::of_points(middles));
            morton::cut(run.keys)
        })
    }

    /// Makes a group of a run and returns the number of its leaves, if one node can hold them.
    #[inline(never)]
    fn deal(&self, run: &mut Run<'_>) -> Option<u32> {
        let len = Some(run.keys.len()).filter(|len| *len <= GROUP)?;
        let mut starts = self.primitives.deal(run.keys, run.notes);
        let leaves = Some(starts.count_ones()).filter(|leaves| *leaves <= 8)?;
        starts |= 1 << len;
        for _ in 0..leaves {
            let start = starts.trailing_zeros();
            starts &= starts - 1;
            run.notes.get_mut(start as usize)?[3] += LEAF_LEN * (starts.trailing_zeros() - start);
        }
        run.notes.first_mut()?[3] += GROUP_LEN * len as u32;
        Some(leaves)
    }
}

/// Stores each leaf of the tree of groups as what it stands for.
struct Ungroup<'a, E> {
    run: Run<'a>,
    emitter: &'a mut E,
}

impl<E: RunEmitter> Emitter for Ungroup<'_, E> {
    fn reserve(&mut self) -> u32 {
        self.emitter.reserve()
    }

    fn leaf(&mut self, _: ChildSlot, group: &[Item]) -> Child {
        let start = Workspace::ids(group).next().unwrap_or(0) as usize;
        let end = start + first_len(self.run.notes.get(start..).unwrap_or_default(), GROUP_LEN);
        let mut keys = self.run.keys.get(start..end).unwrap_or_default();
        let mut notes = self.run.notes.get(start..end).unwrap_or_default();

        let mut children = [Child::EMPTY; 8];
        for child in &mut children {
            let len = first_len(notes, LEAF_LEN);
            let Some(leaf) = keys.split_off(..len).zip(notes.split_off(..len)) else { break };
            child.link = self.emitter.leaf(leaf.0, leaf.1);
        }
        if children[1].link == Link::EMPTY {
            return children[0];
        }
        let address = self.emitter.reserve();
        self.emitter.node(address, &children);
        Child { link: Link::node(address), ..Child::EMPTY }
    }

    fn node(&mut self, address: u32, children: &[Child]) {
        self.emitter.node(address, children);
    }
}
