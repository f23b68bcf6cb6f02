//! Giving a dynamic mesh new vertices, in a file that may be changed.
//!
//! To move a few vertices it must find their leaves, and the way up from those. That is in a
//! [`Backlinks`] table, which is worked out from the file and is no part of it.

use glam::Vec3;

use super::fast::{self, LeafMut};
use super::record::MeshRecord;
use super::refit::{Changes, refit_tree};
use super::vertex_map::{LeafMap, MapRecord};
use crate::bvh::{ChildSlot, FloatNode, FloatTree, Link, Tree};

type Word = [u8; 4];

/// Ends a list of uses, and is the parent of the root.
const NONE: u32 = u32::MAX;

#[inline(always)]
fn get(words: &[Word], index: u32) -> u32 {
    words.get(index as usize).map_or(NONE, |word| u32::from_ne_bytes(*word))
}

#[inline(always)]
fn set(words: &mut [Word], index: u32, value: u32) {
    words.get_mut(index as usize).into_iter().for_each(|word| *word = value.to_ne_bytes());
}

/// Nodes and leaves go by their numbers here, not their addresses. A *use* of a vertex is a leaf
/// times eight, plus its place there. A *parent* is a node times eight, plus a slot.
struct Backlinks<'a> {
    /// For each vertex, the last of its uses.
    last_uses: &'a mut [Word],
    /// For each use, the one before of the same vertex.
    earlier_uses: &'a mut [Word],
    leaf_parents: &'a mut [Word],
    node_parents: &'a mut [Word],
    /// For each node, a bit for each slot that awaits a refit. Zero between calls.
    dirty: &'a mut [Word],
}

impl<'a> Backlinks<'a> {
    fn lens(record: &MeshRecord, map: &MapRecord) -> [usize; 5] {
        let (leaves, nodes) = (map.leaf_count(), record.nodes as usize);
        [map.vertices as usize, 8 * leaves, leaves, nodes, nodes]
    }

    fn new(record: &MeshRecord, map: &MapRecord, bytes: &'a mut [u8]) -> Self {
        let mut words = bytes.as_chunks_mut().0;
        let [last_uses, earlier_uses, leaf_parents, node_parents, dirty] =
            Self::lens(record, map).map(|len| words.split_off_mut(..len).unwrap_or_default());
        Self { last_uses, earlier_uses, leaf_parents, node_parents, dirty }
    }

    /// Marks the way from a leaf up to the root, as far as it is not marked.
    #[inline]
    fn mark(&mut self, leaf: u32) {
        let mut parent = get(self.leaf_parents, leaf);
        while let Some(word) = self.dirty.get_mut(parent as usize / 8) {
            let before = u32::from_ne_bytes(*word);
            *word = (before | 1 << (parent % 8)).to_ne_bytes();
            parent = if before == 0 { get(self.node_parents, parent / 8) } else { NONE };
        }
    }
}

/// A mesh whose map [suits](MapRecord::suits) it.
pub(crate) struct DynamicMesh<'a> {
    pub(crate) file: &'a mut [u8],
    pub(crate) record: MeshRecord,
    pub(crate) map: MapRecord,
    pub(crate) backlinks: &'a mut [u8],
}

impl DynamicMesh<'_> {
    /// In bytes.
    pub(crate) fn backlinks_len(record: &MeshRecord, map: &MapRecord) -> usize {
        let lens = Backlinks::lens(record, map).into_iter().filter(|_| map.is_dynamic());
        lens.fold(0, usize::saturating_add).saturating_mul(size_of::<Word>())
    }

    /// Fills in its backlinks.
    pub(crate) fn link(&mut self) {
        let nodes = self.record.nodes;
        let Some((tree, maps, links)) = self.pieces() else { return };
        links.last_uses.fill(NONE.to_ne_bytes());
        links.dirty.fill([0; 4]);
        set(links.node_parents, 0, NONE);
        for parent in 0..8 * links.node_parents.len() as u32 {
            let at = ChildSlot::new(parent / 8 * FloatNode::STEP, parent as usize % 8);
            match FloatTree(tree).link(at) {
                Link::EMPTY => {}
                link if link.is_leaf() => {
                    set(links.leaf_parents, fast::leaf_number(nodes, link.address()), parent);
                }
                link => set(links.node_parents, link.address() / FloatNode::STEP, parent),
            }
        }
        for leaf in 0..links.leaf_parents.len() as u32 {
            let vertices = LeafMap::new(maps, leaf).map(LeafMap::vertices).unwrap_or_default();
            for (place, vertex) in (0..8).zip(vertices) {
                set(links.earlier_uses, 8 * leaf + place, get(links.last_uses, vertex));
                set(links.last_uses, vertex, 8 * leaf + place);
            }
        }
    }

    /// Takes a position for each vertex.
    pub(crate) fn set_all(&mut self, positions: &[impl Copy + Into<Vec3>]) {
        let nodes = self.record.nodes;
        let Some((tree, maps, _)) = self.pieces() else { return };
        refit_tree(tree, nodes, All { maps, positions });
        self.record.follow_tree(self.file);
    }

    /// Takes some vertices and their positions.
    pub(crate) fn set_some(&mut self, moves: impl Iterator<Item = (u32, Vec3)>) {
        let nodes = self.record.nodes;
        let Some((tree, maps, mut links)) = self.pieces() else { return };
        for (vertex, position) in moves {
            let mut next = get(links.last_uses, vertex);
            while next != NONE {
                let (nth, place) = (next / 8, next as usize % 8);
                if let Some(leaf) = &mut LeafMut::new(tree, fast::leaf_address(nodes, nth as usize))
                {
                    leaf.set_vertex(place, position);
                }
                links.mark(nth);
                next = get(links.earlier_uses, next);
            }
        }
        refit_tree(tree, nodes, Marked { maps, dirty: links.dirty });
        self.record.follow_tree(self.file);
    }

    /// Its tree, the maps of its leaves, and its backlinks.
    fn pieces(&mut self) -> Option<(&mut [u8], &[u8], Backlinks<'_>)> {
        let ranges = [self.record.tree.range(), self.map.leaves.range()];
        let [tree, maps] = self.file.get_disjoint_mut(ranges).ok()?;
        Some((tree, maps, Backlinks::new(&self.record, &self.map, self.backlinks)))
    }
}

struct All<'a, P> {
    maps: &'a [u8],
    positions: &'a [P],
}

impl<P: Copy + Into<Vec3>> Changes for All<'_, P> {
    #[inline(always)]
    fn update(&mut self, nth: u32, leaf: &mut LeafMut<'_>) {
        let Some(map) = LeafMap::new(self.maps, nth) else { return };
        for (place, vertex) in map.vertices().into_iter().enumerate() {
            let Some(position) = self.positions.get(vertex as usize) else { return };
            leaf.set_vertex(place, (*position).into());
        }
        leaf.set_triangles(map.triangles());
    }
}

struct Marked<'a> {
    maps: &'a [u8],
    dirty: &'a mut [Word],
}

impl Changes for Marked<'_> {
    #[inline(always)]
    fn slots(&mut self, node: u32) -> u32 {
        let word = self.dirty.get_mut((node / FloatNode::STEP) as usize);
        word.map_or(0, |word| u32::from_ne_bytes(core::mem::take(word)))
    }

    #[inline(always)]
    fn update(&mut self, nth: u32, leaf: &mut LeafMut<'_>) {
        LeafMap::new(self.maps, nth)
            .into_iter()
            .for_each(|map| leaf.set_triangles(map.triangles()));
    }
}
