//! A mesh's tree in either layout, for code that need not be compiled for each.

use super::cluster::{Cluster, Corners};
use super::{compact, fast};
use crate::bvh::validate::{Contents, is_tree};
use crate::bvh::{Boxes, Child, ChildSlot, FloatNode, FloatTree, FloatTreeMut, Link, Node, Tree};
use crate::bytes::Encoded;
use crate::geometry::Aabb;
use crate::simd::Lanes;

/// How a mesh's triangles and their tree are stored. Every query works on both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// For SIMD: exact positions, in about 32 bytes a triangle.
    #[default]
    Fast,
    /// For flash, and for cores with no FPU: positions rounded to a 16-bit grid, in about 15 bytes
    /// a triangle.
    Compact,
}

impl Layout {
    /// Whether this build can read the layout.
    pub(crate) const fn is_enabled(self) -> bool {
        match self {
            Self::Fast => fast::ENABLED.is_some(),
            Self::Compact => compact::ENABLED.is_some(),
        }
    }

    /// From the address of one node to the next.
    #[inline]
    pub(super) const fn node_step(self) -> u32 {
        match self {
            Self::Fast => FloatNode::STEP,
            Self::Compact => compact::NODE_LEN as u32,
        }
    }

    /// Numbers the slots of a tree from zero.
    #[inline]
    pub(crate) const fn slot_number(self, at: ChildSlot) -> usize {
        let node = match self {
            Self::Fast => at.node / FloatNode::STEP,
            Self::Compact => at.node / compact::NODE_LEN as u32,
        };
        (node as usize).wrapping_mul(8) | at.slot()
    }

    /// All the slots of a tree with this many nodes.
    #[inline]
    pub(crate) fn slots(self, nodes: u32) -> impl Iterator<Item = ChildSlot> {
        (0..nodes).flat_map(move |node| ChildSlot::all(node.wrapping_mul(self.node_step())))
    }

    fn first_leaf(self, nodes: u32) -> u32 {
        match self {
            Self::Fast => fast::first_leaf(nodes),
            Self::Compact => nodes.saturating_mul(self.node_step()),
        }
    }

    /// How many bytes from the start of the tree an address is.
    fn offset(self, address: u32) -> usize {
        match self {
            Self::Fast => (address as usize).saturating_mul(FloatTree::UNIT),
            Self::Compact => address as usize,
        }
    }
}

/// Its boxes and vertices are in the mesh's space.
#[derive(Clone, Copy)]
pub(crate) enum StoredTree<'a> {
    Fast(fast::Tree<'a>),
    Compact(compact::Tree<'a>),
}

#[derive(Clone, Copy)]
pub(super) enum StoredNode<'a> {
    Fast(FloatNode<'a>, fast::Enabled),
    Compact(compact::Node<'a>, &'a compact::Tree<'a>, compact::Enabled),
}

impl StoredTree<'_> {
    #[inline]
    pub(crate) fn layout(&self) -> Layout {
        match self {
            Self::Fast(_) => Layout::Fast,
            Self::Compact(_) => Layout::Compact,
        }
    }

    #[inline(always)]
    #[allow(clippy::unit_arg, reason = "without its feature, `Enabled` is not the unit")]
    pub(super) fn stored_node(&self, link: Link) -> Option<StoredNode<'_>> {
        Some(match self {
            Self::Fast(tree) => StoredNode::Fast(tree.nodes.float_node(link)?, tree.enabled),
            Self::Compact(tree) => {
                StoredNode::Compact(tree.compact_node(link.address())?, tree, tree.enabled)
            }
        })
    }

    #[inline]
    pub(super) fn cluster(&self, address: u32) -> Cluster {
        match self {
            Self::Fast(tree) => tree.cluster(address),
            Self::Compact(tree) => tree.cluster(address),
        }
    }

    /// Whether it is sound, fits in `len` bytes, and has only indices below `triangles`.
    pub(super) fn is_valid(self, len: usize, nodes: u32, triangles: u32) -> bool {
        let layout = self.layout();
        let mut check = Check { tree: self, triangles, next_leaf: layout.first_leaf(nodes) };
        is_tree(&mut check, nodes, layout.node_step()) && layout.offset(check.next_leaf) <= len
    }
}

impl Tree for StoredTree<'_> {
    #[inline(always)]
    fn node(&self, link: Link) -> Option<impl Node> {
        self.stored_node(link)
    }
}

impl Node for StoredNode<'_> {
    #[inline(always)]
    fn link(self, slot: usize) -> Link {
        match self {
            Self::Fast(node, _) => node.link(slot),
            Self::Compact(node, ..) => node.link(slot),
        }
    }

    #[inline(always)]
    fn bounds(self, slot: usize) -> Aabb {
        match self {
            Self::Fast(node, _) => node.bounds(slot),
            Self::Compact(node, tree, _) => {
                let (Aabb { min, max }, grid) = (node.bounds(slot), tree.grid());
                Aabb { min: grid.position(min), max: grid.position(max) }
            }
        }
    }

    #[inline(always)]
    fn boxes<L: Lanes>(self, lanes: L) -> Boxes<L> {
        match self {
            Self::Fast(node, _) => node.boxes(lanes),
            Self::Compact(node, tree, _) => {
                node.boxes(lanes).scaled(tree.grid().step, tree.grid().origin)
            }
        }
    }
}

struct Check<'a> {
    tree: StoredTree<'a>,
    triangles: u32,
    next_leaf: u32,
}

impl Contents for Check<'_> {
    fn link(&self, at: ChildSlot) -> Link {
        self.tree.link(at)
    }

    fn node_is_valid(&self, address: u32) -> bool {
        match &self.tree {
            StoredTree::Fast(tree) => tree.nodes.node_is_valid(address),
            StoredTree::Compact(tree) => {
                tree.compact_node(address).is_some_and(compact::Node::is_valid)
            }
        }
    }

    fn leaf_is_valid(&mut self, _: ChildSlot, address: u32) -> bool {
        let len = match &self.tree {
            StoredTree::Fast(tree) => tree.check_leaf(address, self.triangles),
            StoredTree::Compact(tree) => tree.check_leaf(address, self.triangles),
        };
        let in_turn = address == self.next_leaf;
        self.next_leaf = address.saturating_add(len.unwrap_or(0));
        in_turn && len.is_some()
    }
}

/// Writes a tree's nodes and leaves, each in depth-first order. Given no bytes, it measures.
pub(crate) struct TreeWriter<'a> {
    layout: Layout,
    tree: &'a mut [u8],
    high_bits: &'a mut [u8],
    next_node: u32,
    next_leaf: u32,
}

impl<'a> TreeWriter<'a> {
    pub(crate) fn new(
        layout: Layout,
        nodes: u32,
        tree: &'a mut [u8],
        high_bits: &'a mut [u8],
    ) -> Self {
        Self { layout, tree, high_bits, next_node: 0, next_leaf: layout.first_leaf(nodes) }
    }

    /// The address of the next node.
    pub(crate) fn reserve(&mut self) -> u32 {
        let address = self.next_node;
        self.next_node += self.layout.node_step();
        address
    }

    pub(crate) fn node(&mut self, address: u32, children: &[Child]) {
        match self.layout {
            Layout::Fast => FloatTreeMut(self.tree).set_node(address, children),
            Layout::Compact => compact::write_node(self.tree, address, children),
        }
    }

    /// The low corner and the shift of a compact node that has been written.
    pub(crate) fn cube(&self, address: u32) -> ([u16; 3], u8) {
        let node = self.tree.get(address as usize..).unwrap_or_default();
        (Encoded::read(node, 0), u8::read(node, <[u16; 3]>::LEN))
    }

    /// In the compact layout, the vertices are in grid coordinates.
    pub(crate) fn leaf(&mut self, cluster: &Cluster) -> Child {
        let address = self.next_leaf;
        self.next_leaf = address.saturating_add(match self.layout {
            Layout::Fast => fast::write_leaf(self.tree, self.high_bits, address, cluster),
            Layout::Compact => compact::write_leaf(self.tree, address, cluster),
        });
        let bounds = match self.layout {
            Layout::Fast => fast::with_margin(&cluster.bounds()),
            Layout::Compact => cluster.bounds(),
        };
        Child { link: Link::leaf(address), bounds }
    }

    /// A leaf of the fast layout, whose positions [`MeshRecord::fill`](super::MeshRecord::fill)
    /// will look up.
    #[inline]
    pub(crate) fn indexed_leaf(
        &mut self,
        vertices: &[u32; 8],
        triangles: &[Corners; 8],
        high_bits: [u8; 8],
    ) -> Link {
        let address = self.next_leaf;
        self.next_leaf = address.saturating_add(fast::write_indexed_leaf(
            self.tree,
            self.high_bits,
            address,
            (vertices, triangles, high_bits),
        ));
        Link::leaf(address)
    }

    /// In bytes.
    pub(crate) fn len(&self) -> usize {
        self.layout.offset(self.next_leaf)
    }
}
