//! The hot path: a ray against eight boxes or eight triangles at once, written once over [`Lanes`].
//!
//! Everything here is inlined into a back end's entry point, which is what lets it use that back
//! end's instructions. That is also why it has small structs where closures would do.

mod beam;
mod leaf;
mod node;
mod stack;

use glam::Vec3A;

pub(crate) use self::beam::Beam;
use self::leaf::LeafTest;
use self::node::NodeTest;
use self::stack::{Room, Stack};
use super::{Leaves, Triangles};
use crate::bvh::wide::Tree;
use crate::bvh::{Link, ROOT, fast};
use crate::geometry::Aabb;
use crate::simd::{Job, Lanes};

/// A walk over instances or parts, which are all within `bounds`.
pub(crate) struct BoxWalk<'a, V> {
    pub(crate) tree: Tree<'a>,
    pub(crate) bounds: &'a Aabb,
    pub(crate) beam: Beam,
    pub(crate) leaves: &'a mut V,
}

impl<V: Leaves> Job for BoxWalk<'_, V> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Self { tree, bounds, beam, leaves } = self;
        let margin = beam.margin_through_transforms(bounds);
        walk(tree, &NodeTest::new(lanes, &beam, beam.reciprocal(), margin, leaves.start()), leaves);
    }
}

/// A walk over the triangles of a mesh, whose largest absolute coordinate is `size`.
pub(crate) struct MeshWalk<'a, T> {
    pub(crate) tree: fast::Tree<'a>,
    pub(crate) size: f32,
    pub(crate) beam: Beam,
    pub(crate) triangles: T,
}

impl<T: Triangles> Job for MeshWalk<'_, T> {
    type Output = T;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> T {
        let Self { tree, size, beam, triangles } = self;
        let reciprocal = beam.reciprocal();
        let test = NodeTest::new(
            lanes,
            &beam,
            reciprocal,
            beam.margin(Vec3A::splat(size)),
            triangles.start(),
        );
        let mut leaves = LeafTest::new(lanes, tree, beam, reciprocal, triangles);
        walk(tree.nodes, &test, &mut leaves);
        leaves.triangles
    }
}

/// Goes down to the nearest child while there is one, and otherwise back to the nearest that waits.
#[inline(always)]
fn walk<L: Lanes>(tree: Tree<'_>, test: &NodeTest<L>, leaves: &mut impl Leaves) {
    let mut room = Room::new();
    let mut stack = Stack::new(&mut room);
    // Apart from the loop, the root is tested while the ray is still in registers.
    let Some(mut link) = test.open(tree, Link::node(ROOT), leaves.end(), &mut stack) else {
        return;
    };
    loop {
        let end = leaves.end();
        while !link.is_leaf() {
            match test.open(tree, link, end, &mut stack).or_else(|| stack.pop_within(end)) {
                Some(next) => link = next,
                None => return,
            }
        }
        leaves.visit(link.address());
        match stack.pop_within(leaves.end()) {
            Some(next) => link = next,
            None => return,
        }
    }
}
