//! A tree of instances or parts, with its boxes moved to the world and grown to hold their spheres.

use glam::{Affine3, Vec3};

use crate::bvh::{FloatTree, Link, Node, Tree};
use crate::geometry::float::magnitude;
use crate::geometry::{Aabb, Sphere, Transform};

pub(super) struct Enlarged<'a> {
    tree: FloatTree<'a>,
    transform: Option<Affine3>,
    /// In world units, for each unit of a box's longest side.
    overhang: f32,
}

impl<'a> Enlarged<'a> {
    /// No sphere reaches farther from its box than `overhang` times the longest side of that.
    pub(super) fn new(tree: FloatTree<'a>, to_world: Transform<'_>, overhang: f32) -> Self {
        let transform = (!to_world.is_identity()).then(|| to_world.forward());
        let stretched = |it: Affine3| {
            Sphere::new(Vec3::ZERO, overhang)
                .roughly_transformed(&Affine3::from_mat3(it.matrix3).into())
                .radius
        };
        Self { tree, transform, overhang: transform.map_or(overhang, stretched) }
    }

    #[inline(never)]
    fn enlarge(&self, bounds: &Aabb) -> Aabb {
        if bounds.is_empty() {
            return Aabb::EMPTY;
        }
        let moved = self.transform.map_or(*bounds, |transform| bounds.transformed(&transform));
        moved.grown(self.overhang * magnitude(bounds.size())).padded().padded()
    }
}

impl Tree for Enlarged<'_> {
    #[inline(always)]
    fn node(&self, link: Link) -> Option<impl Node> {
        self.tree.node(link).map(|node| EnlargedNode(self, node))
    }
}

#[derive(Clone, Copy)]
struct EnlargedNode<'a, N>(&'a Enlarged<'a>, N);

impl<N: Node> Node for EnlargedNode<'_, N> {
    #[inline(always)]
    fn link(self, slot: usize) -> Link {
        self.1.link(slot)
    }

    #[inline(always)]
    fn bounds(self, slot: usize) -> Aabb {
        self.0.enlarge(&self.1.bounds(slot))
    }
}
