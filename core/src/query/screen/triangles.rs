//! A part's triangles as a camera sees them.

use glam::{Vec2, Vec3, Vec4};

use super::polygon::{Polygon, cut};
use super::view::{Projected, ScreenTest, View};
use crate::bvh::traverse;
use crate::camera::{ClipPoint, Projector};
use crate::geometry::Triangle;
use crate::geometry::float::normalize;
use crate::mesh::{Cluster, Corners, Leaf, Surface};
use crate::model::Part;
use crate::query::hit::Hit;
use crate::query::scope::Space;
use crate::scene::InstanceId;
use crate::simd::bits;

/// A part in view.
pub(super) struct PartView<'a, 'w> {
    pub(super) view: &'a View<'a>,
    pub(super) instance: InstanceId,
    pub(super) part: &'a Part<'w>,
    /// For the space of its surface.
    pub(super) projector: &'a Projector,
    surface: &'a Surface<'a>,
    /// Whether nothing can have made its triangles degenerate since they were baked.
    pub(super) is_solid: bool,
}

/// A triangle in view.
pub(super) struct ProjectedTriangle {
    pub(super) id: u32,
    /// The address of its leaf.
    pub(super) leaf: u32,
    /// In the space of its surface.
    pub(super) local: Triangle,
    pub(super) corners: [ClipPoint; 3],
    /// By a skin.
    is_mirrored: bool,
}

impl ProjectedTriangle {
    /// The point with these weights for the corners.
    #[inline]
    pub(super) fn at(&self, weights: Vec3) -> ClipPoint {
        let [a, b, c] = self.corners;
        ClipPoint(a.0 * weights.x + b.0 * weights.y + c.0 * weights.z)
    }

    #[inline]
    pub(super) fn depths(&self) -> Vec3 {
        self.corners.map(ClipPoint::depth).into()
    }
}

impl<'a, 'w> PartView<'a, 'w> {
    #[inline]
    pub(super) fn new(
        view: &'a View<'a>,
        projector: &'a Projector,
        (instance, part): (InstanceId, &'a Part<'w>),
        surface: &'a Surface<'a>,
    ) -> Self {
        let is_solid = !(part.deforms()
            || part.transform_in_model().is_singular()
            || part.model.to_world.is_singular());
        Self { view, instance, part, projector, surface, is_solid }
    }

    /// Visits the triangles that a test wants. `visit` returns the limit from then on.
    #[inline(always)]
    pub(super) fn for_each_triangle(
        &self,
        test: impl ScreenTest,
        mut limit: f32,
        mut visit: impl FnMut(&ProjectedTriangle) -> f32,
    ) {
        traverse(self.surface, &Projected { projector: self.projector, test }, limit, |address| {
            if test.is_settled() {
                return limit;
            }
            let leaf = self.leaf(address);
            for lane in bits(leaf.wanted_by(&test, limit)) {
                limit = visit(&leaf.triangle(lane));
                if limit.is_sign_negative() {
                    break;
                }
            }
            limit
        });
    }

    /// The triangle of a leaf that has this index in the source.
    pub(super) fn find(&self, address: u32, id: u32) -> Option<ProjectedTriangle> {
        let leaf = self.leaf(address);
        let (lane, _) = leaf.cluster.lanes().find(|(lane, _)| leaf.cluster.id(*lane) == id)?;
        Some(leaf.triangle(lane))
    }

    #[inline(always)]
    fn leaf(&self, address: u32) -> ProjectedLeaf {
        let cluster = self.surface.cluster(address);
        let vertices = core::array::from_fn(|index| self.projector.project(cluster.vertex(index)));
        ProjectedLeaf { address, cluster, vertices }
    }

    pub(super) fn is_degenerate(&self, triangle: &ProjectedTriangle) -> bool {
        !self.is_solid && self.in_world(triangle).is_degenerate()
    }

    pub(super) fn in_world(&self, triangle: &ProjectedTriangle) -> Triangle {
        triangle.local.transformed(&self.part.transform())
    }

    /// For each corner, a number that is positive before the far plane.
    #[inline]
    pub(super) fn before_far(&self, triangle: &ProjectedTriangle) -> Vec3 {
        triangle.local.corners.map(|corner| self.projector.before_far(corner)).into()
    }

    /// The part of a triangle that is between the near and far planes, in front of the query's own
    /// planes, and on the positive side of each of `borders`, which are linear in a [`ClipPoint`].
    #[inline]
    pub(super) fn clip(&self, triangle: &ProjectedTriangle, borders: &[Vec4]) -> Polygon {
        let mut polygon = Polygon::from_array([Vec3::X, Vec3::Y, Vec3::Z]);
        cut(&mut polygon, triangle.depths());
        cut(&mut polygon, self.before_far(triangle));
        for border in borders {
            cut(
                &mut polygon,
                triangle
                    .corners
                    .map(|corner| (corner.0 * *border).to_array().into_iter().sum())
                    .into(),
            );
        }
        for plane in self.view.rules.planes {
            cut(
                &mut polygon,
                self.in_world(triangle).corners.map(|corner| plane.distance_to(corner)).into(),
            );
        }
        if self.is_degenerate(triangle) {
            polygon.clear();
        }
        polygon
    }

    /// The hit at a point of a triangle, which is seen at `screen`.
    pub(super) fn hit(
        &self,
        triangle: &ProjectedTriangle,
        weights: Vec3,
        screen: Vec2,
    ) -> Option<Hit> {
        let (ray, in_world) = (self.view.camera.ray_on_screen(screen)?, self.in_world(triangle));
        let Self { instance, part, .. } = self;
        let normal = normalize(if self.is_solid {
            Space::Mesh.normal_in_world(&part.model, part.id().0, triangle.local.perpendicular())
        } else {
            let is_mirrored = Space::World.mirrors(part) != triangle.is_mirrored;
            in_world.perpendicular() * if is_mirrored { -1.0 } else { 1.0 }
        });
        Some(Hit::on_triangle(*instance, part, &ray, (triangle.id, &in_world), weights, normal))
    }
}

/// A leaf in view.
struct ProjectedLeaf {
    address: u32,
    cluster: Cluster,
    vertices: [ClipPoint; 8],
}

impl ProjectedLeaf {
    #[inline(always)]
    fn triangle(&self, lane: usize) -> ProjectedTriangle {
        let Self { address, cluster, vertices } = self;
        let [a, b, c] = cluster.corners(lane).vertices();
        let (id, local) = (cluster.id(lane), cluster.triangle(lane));
        ProjectedTriangle {
            id,
            leaf: *address,
            local,
            corners: [vertices[a], vertices[b], vertices[c]],
            is_mirrored: cluster.is_mirrored(lane),
        }
    }

    /// A bit for each triangle. There is no branch for each, since none could be predicted.
    #[inline(always)]
    fn wanted_by(&self, test: &impl ScreenTest, limit: f32) -> u32 {
        let positions: [Vec2; 8] =
            core::array::from_fn(|index| self.vertices[index % 8].position());
        let is_in_front = self.vertices.iter().fold(true, |all, it| all & (it.depth() >= 0.0));
        self.cluster.triangles.iter().rev().fold(0, |wanted, corners| {
            let [a, b, c] = corners.vertices();
            let is_wanted =
                !is_in_front | test.wants([positions[a], positions[b], positions[c]], limit);
            wanted << 1 | u32::from(is_wanted & (*corners != Corners::NONE))
        })
    }
}
