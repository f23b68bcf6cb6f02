//! A checked mesh as the builder sees it: rounded, and without degenerate triangles.

use glam::Vec3;
use heapless::Vec;

use super::MeshData;
use crate::geometry::{Aabb, Triangle};
use crate::mesh::Grid;
use crate::mesh::deform::Influence;

#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) data: &'a MeshData<'a>,
    /// In the compact layout, the grid that positions are rounded to.
    pub(super) rounding: Option<Grid>,
    /// How many joints each vertex has; zero without a skin.
    pub(super) joints_per_vertex: usize,
}

/// Joints in ascending order, with weights that add up to exactly [`Influence::WHOLE`].
pub(super) type Influences = Vec<(u16, u32), 8>;

impl Source<'_> {
    pub(super) fn deforms(&self) -> bool {
        self.joints_per_vertex != 0 || !self.data.morph_targets.is_empty()
    }

    /// Whether its vertices keep their places among each other.
    fn is_rigid(&self) -> bool {
        !self.deforms() && !self.data.is_dynamic()
    }

    /// A vertex as the tree stores it: in grid coordinates, if it is rounded.
    #[inline(always)]
    pub(super) fn point(&self, vertex: u32) -> Vec3 {
        let position = self.data.position(vertex);
        self.rounding.map_or(position, |grid| grid.round(position))
    }

    /// A vertex in the mesh's space, where queries will find it.
    #[inline(always)]
    pub(super) fn position(&self, vertex: u32) -> Vec3 {
        self.rounding.map_or(self.point(vertex), |grid| grid.position(self.point(vertex)))
    }

    pub(super) fn offset(&self, target: &[[f32; 3]], vertex: u32) -> Vec3 {
        target.get(vertex as usize).copied().unwrap_or_default().into()
    }

    /// The joints and weights of a vertex, as they were given.
    pub(super) fn skin(&self, vertex: u32) -> impl Iterator<Item = (u16, f32)> + Clone {
        let first = vertex as usize * self.joints_per_vertex;
        let range = first..first + self.joints_per_vertex;
        let joints = self.data.joints.get(range.clone()).unwrap_or_default();
        joints.iter().copied().zip(self.data.weights.get(range).unwrap_or_default().iter().copied())
    }

    /// In one form for equal skins, so that the copies of a vertex move as one, to the bit.
    pub(super) fn influences(&self, vertex: u32) -> Influences {
        let total: f32 = self.skin(vertex).map(|(_, weight)| weight).sum();
        let mut influences = Influences::new();
        for (joint, weight) in self.skin(vertex) {
            let mut next = (joint, (weight / total * Influence::WHOLE as f32 + 0.5) as u32);
            if let Some(same) = influences.iter_mut().find(|(other, _)| *other == joint) {
                same.1 += next.1;
            } else if next.1 != 0 {
                influences
                    .iter_mut()
                    .for_each(|other| (*other, next) = (next.min(*other), next.max(*other)));
                let _ = influences.push(next);
            }
        }
        let sum: u32 = influences.iter().map(|(_, weight)| weight).sum();
        if let Some((_, largest)) = influences.iter_mut().max_by_key(|(_, weight)| *weight) {
            *largest = *largest + Influence::WHOLE - sum;
        }
        influences
    }

    /// Whether two vertices that coincide at rest stay together in every pose.
    #[inline(always)]
    pub(super) fn move_alike(&self, a: u32, b: u32) -> bool {
        let same_offset = |target: &&[[f32; 3]]| self.offset(target, a) == self.offset(target, b);
        a == b
            || self.is_rigid()
            || (!self.data.is_dynamic()
                && self.data.morph_targets.iter().all(same_offset)
                && self.influences(a) == self.influences(b))
    }

    /// The box of a triangle in the tree, unless no pose can give it an area.
    #[inline]
    pub(super) fn bounds(&self, triangle: u32) -> Option<Aabb> {
        let [i, j, k] = self.data.corners(triangle);
        let given =
            Triangle::new(self.data.position(i), self.data.position(j), self.data.position(k));
        let [a, b, c] =
            self.rounding.map_or(given.corners, |grid| given.corners.map(|p| grid.round(p)));
        let collapsed = (a == b && self.move_alike(i, j))
            || (b == c && self.move_alike(j, k))
            || (c == a && self.move_alike(k, i));
        // A triangle that only rounding has flattened is kept: it seals the crack that it lies in.
        let dropped = !self.data.topology.is_thin()
            && (collapsed || (self.is_rigid() && given.is_degenerate()));
        (!dropped).then(|| Aabb { min: a.min(b).min(c), max: a.max(b).max(c) })
    }

    /// Whether a triangle has an area as it was given, and none once it is rounded.
    pub(super) fn is_lost(&self, triangle: u32) -> bool {
        let vertices = self.data.corners(triangle);
        Triangle { corners: vertices.map(|vertex| self.point(vertex)) }.is_degenerate()
            && !Triangle { corners: vertices.map(|vertex| self.data.position(vertex)) }
                .is_degenerate()
    }
}
