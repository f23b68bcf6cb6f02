//! A part's triangles as a camera sees them.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::bounds::{EVERYWHERE, ScreenBounds, is_between_planes};
use super::clipping::{Clipping, section_of};
use super::rounding::rounding_within;
use super::section::Section;
use super::view::{Projected, ScreenTest, View};
use super::{solids, spheres};
use crate::bvh::{ChildSlot, Tree, traverse};
use crate::camera::{ClipPoint, Projector};
use crate::geometry::float::{ROUNDING, is_moderate, max, normalize, sqrt};
use crate::geometry::{Aabb, Triangle};
use crate::mesh::{Cluster, Corners, Leaf, Surface, compact};
use crate::model::Part;
use crate::query::hit::Hit;
use crate::query::scope::Space;
use crate::query::traverse::CAN_MOVE;
use crate::scene::InstanceId;
use crate::simd::bits;

/// A part in view.
pub(super) struct PartView<'a, 'w> {
    pub(super) view: &'a View<'a>,
    pub(super) instance: InstanceId,
    pub(super) part: &'a Part<'w>,
    /// For the space of its surface.
    pub(super) projector: &'a Projector,
    /// `None` if it has only spheres, or is a shape in one.
    surface: Option<&'a Surface<'a>>,
    /// Whether nothing can have made its triangles degenerate since they were baked. Lines and
    /// points have no area to lose.
    pub(super) has_area: bool,
    pub(super) section: Section<'a>,
}

/// A triangle in view.
pub(super) struct ProjectedTriangle {
    /// Its index in the source, or that of the sphere that it stands for.
    pub(super) id: u32,
    /// The address of its leaf.
    pub(super) leaf: u32,
    /// In the space of its surface.
    pub(super) local: Triangle,
    pub(super) corners: [ClipPoint; 3],
    /// By a skin.
    pub(super) is_mirrored: bool,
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

    /// Whether one of its edges shows that it is farther than `reach` from the origin of the
    /// picture. A box cannot show that of a long diagonal.
    #[inline(never)]
    pub(super) fn is_beyond(&self, reach: f32) -> bool {
        let [a, b, c] = self.corners;
        [(a, b), (b, c), (c, a)].into_iter().any(|(from, to)| {
            let across = (to.0.xy() * from.w() - from.0.xy() * to.w()).perp();
            let most = reach * sqrt(across.length_squared());
            let sides = self.corners.map(|corner| {
                let (aside, noise) =
                    (across.dot(corner.0.xy()), across.abs().dot(corner.0.xy().abs()));
                let room = most * corner.w() + ROUNDING * (noise + most * corner.w().abs());
                u8::from(aside > room) | u8::from(aside < -room) << 1
            });
            is_moderate(across.length_squared()) && sides[0] & sides[1] & sides[2] != 0
        })
    }

    /// The values at its corners of a linear function of a [`ClipPoint`].
    pub(super) fn heights(&self, row: Vec4) -> Vec3 {
        self.corners.map(|corner| (corner.0 * row).to_array().into_iter().sum()).into()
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
        let has_area = part.mesh().is_thin()
            || !(part.deforms()
                || part.transform_in_model().is_singular()
                || part.model.to_world.is_singular());
        let section = Section::new(view.rules.planes);
        Self { view, instance, part, projector, surface: Some(surface), has_area, section }
    }

    /// A part that has only spheres. The triangles that stand for them are in the world.
    #[inline]
    pub(super) fn of_spheres(
        view: &'a View<'a>,
        (instance, part): (InstanceId, &'a Part<'w>),
    ) -> Self {
        let (projector, section) = (&view.projector, Section::new(view.rules.planes));
        Self { view, instance, part, projector, surface: None, has_area: false, section }
    }

    #[inline(always)]
    pub(super) fn has_only_spheres(&self) -> bool {
        cfg!(feature = "spheres") && self.surface.is_none()
    }

    /// Whether it is of lines or points.
    #[inline(always)]
    pub(super) fn is_thin(&self) -> bool {
        self.part.mesh().is_thin()
    }

    /// Forgets the planes that keep all of it. Returns false if one removes all of it.
    #[inline(never)]
    pub(super) fn narrow_section(&mut self) -> bool {
        let narrow = if self.has_only_spheres() { spheres::section_of } else { section_of };
        narrow(self.view.rules.planes, self.part).map(|section| self.section = section).is_some()
    }

    #[inline(always)]
    pub(super) fn clipping(&self) -> Option<Clipping<'a>> {
        Clipping::new(self.section, self.part)
    }

    /// Visits the triangles that a test wants. `visit` returns the limit from then on.
    #[inline(always)]
    pub(super) fn for_each_triangle(
        &self,
        test: impl ScreenTest,
        mut limit: f32,
        mut visit: impl FnMut(&ProjectedTriangle) -> f32,
    ) {
        if self.has_only_spheres() {
            return self.for_each_of_spheres(test, limit, &mut visit);
        }
        self.for_each_leaf(test, limit, |leaf| {
            for lane in bits(leaf.within(test.reach(limit))) {
                if !is_wanted(&test, &leaf.corners(lane), limit) {
                    continue;
                }
                limit = visit(&leaf.triangle(lane));
                if limit.is_sign_negative() {
                    break;
                }
            }
            limit
        });
    }

    /// The same for the leaves that they are in.
    #[inline(always)]
    pub(super) fn for_each_leaf(
        &self,
        test: impl ScreenTest,
        limit: f32,
        mut visit: impl FnMut(&ProjectedLeaf<'_>) -> f32,
    ) {
        self.for_each_cluster(test, limit, |address, cluster| visit(&self.leaf(address, cluster)));
    }

    /// The same before they are projected, each with its address.
    #[inline(always)]
    pub(super) fn for_each_cluster(
        &self,
        test: impl ScreenTest,
        mut limit: f32,
        mut visit: impl FnMut(u32, &Cluster) -> f32,
    ) {
        let (Some(surface), clipping) = (self.surface, self.clipping()) else { return };
        let boxes = Projected { projector: self.projector, clipping: clipping.as_ref(), test };
        traverse(surface, &boxes, limit, |address| {
            if !test.is_settled() {
                limit = visit(address, &surface.cluster(address));
            }
            limit
        });
    }

    #[inline(never)]
    fn for_each_of_spheres(
        &self,
        test: impl ScreenTest,
        mut limit: f32,
        visit: &mut dyn FnMut(&ProjectedTriangle) -> f32,
    ) {
        for (id, sphere, bounds) in spheres::in_view(self.view, self.part) {
            if limit.is_sign_negative() || test.rank(&bounds, limit).is_none() {
                continue;
            }
            let on_screen = self.view.pixels_per_unit * (bounds.max - bounds.min);
            let size = max(on_screen.x, on_screen.y);
            let most = limit;
            let wants = |bounds: &ScreenBounds| test.rank(bounds, most).is_some();
            let each = &mut |local: Triangle| {
                let corners = local.corners.map(|corner| self.projector.project(corner));
                if is_wanted(&test, &corners, limit) {
                    limit = visit(&ProjectedTriangle {
                        id,
                        leaf: 0,
                        local,
                        corners,
                        is_mirrored: false,
                    });
                }
                !limit.is_sign_negative()
            };
            match &self.part.solid() {
                Some(solid) => solids::for_each_triangle(self.view, solid, (&sphere, size), each),
                None => spheres::for_each_triangle(self.view, (&sphere, size), &wants, each),
            };
        }
    }

    /// Its tree, if that is compact, rigid and of triangles.
    #[inline(always)]
    pub(super) fn grid(&self) -> Option<&'a compact::Tree<'a>> {
        self.surface?.on_grid().filter(|_| !self.is_thin())
    }

    /// Whether no plane cuts it, if it is rigid.
    #[inline(never)]
    pub(super) fn is_whole(&self) -> bool {
        self.section.is_empty()
            && is_between_planes(self.projector, &self.part.mesh().record().bounds)
    }

    /// Where a box of its surface is seen, unless a plane removes it.
    #[inline(never)]
    pub(super) fn bounds_of(&self, bounds: &Aabb) -> Option<ScreenBounds> {
        ScreenBounds::within(self.projector, self.clipping().as_ref(), &EVERYWHERE, bounds)
    }

    /// One triangle of a leaf of that tree, given the leaf's address.
    #[inline(never)]
    pub(super) fn on_grid(
        &self,
        tree: &compact::Tree<'_>,
        (address, leaf): (u32, compact::Leaf<'_>),
        lane: usize,
    ) -> ProjectedTriangle {
        let grid = tree.grid();
        let [a, b, c] = leaf.triangle(lane).corners;
        let [a, b, c] = [grid.position(a), grid.position(b), grid.position(c)];
        let project = |corner| self.projector.project(corner);
        ProjectedTriangle {
            id: leaf.id(lane),
            leaf: address,
            local: Triangle::new(a, b, c),
            corners: [project(a), project(b), project(c)],
            is_mirrored: false,
        }
    }

    /// The triangle of a leaf that has this index in the source.
    pub(super) fn find(&self, address: u32, id: u32) -> Option<ProjectedTriangle> {
        let cluster = &self.surface?.cluster(address);
        Some(self.leaf(address, cluster).triangle(cluster.lane_of(id)?))
    }

    /// The same, for the leaf in a slot of its tree.
    pub(super) fn find_in(&self, at: ChildSlot, id: u32) -> Option<ProjectedTriangle> {
        self.find(self.surface?.link(at).address(), id)
    }

    #[inline(always)]
    pub(super) fn leaf<'c>(&self, address: u32, cluster: &'c Cluster) -> ProjectedLeaf<'c> {
        let vertices = core::array::from_fn(|nth| self.projector.project(cluster.vertex(nth)));
        ProjectedLeaf { address, cluster, vertices }
    }

    pub(super) fn is_degenerate(&self, triangle: &ProjectedTriangle) -> bool {
        !self.has_area && (!CAN_MOVE || self.in_world(triangle).is_degenerate())
    }

    /// As [`Surface::seals`].
    pub(super) fn seals(&self, triangle: &ProjectedTriangle) -> bool {
        self.surface.is_some_and(|surface| surface.seals(triangle.leaf, triangle.id))
    }

    pub(super) fn in_world(&self, triangle: &ProjectedTriangle) -> Triangle {
        if self.has_only_spheres() {
            return triangle.local;
        }
        triangle.local.transformed(&self.part.transform())
    }

    /// How far rounding may move a point of a triangle in the world.
    #[inline(never)]
    pub(super) fn rounding(&self, triangle: &ProjectedTriangle) -> f32 {
        let [a, b, c] = self.in_world(triangle).corners;
        rounding_within(self.part, &Aabb { min: a.min(b).min(c), max: a.max(b).max(c) })
    }

    /// For each corner, a number that is positive before the far plane.
    #[inline]
    pub(super) fn before_far(&self, triangle: &ProjectedTriangle) -> Vec3 {
        triangle.local.corners.map(|corner| self.projector.before_far(corner)).into()
    }

    /// The hit at a point of a triangle, which is seen at `screen`.
    pub(super) fn hit(
        &self,
        triangle: &ProjectedTriangle,
        weights: Vec3,
        screen: Vec2,
    ) -> Option<Hit> {
        if self.has_only_spheres() && self.part.shape().is_some() {
            let (ray, point) = (&self.view.ray(screen).shape, triangle.local.at(weights));
            return solids::hit(self.instance, self.part, ray, point);
        } else if self.has_only_spheres() {
            return spheres::hit(
                self.instance,
                self.part,
                triangle.id,
                &self.view.ray(screen).shape,
            );
        }
        let (ray, in_world) = (self.view.camera.ray_on_screen(screen)?, self.in_world(triangle));
        let (Self { instance, part, .. }, normal) = (self, self.normal(triangle));
        let weights = part.topology().fold_weights(weights);
        Some(Hit::on_triangle(*instance, part, &ray, (triangle.id, &in_world), weights, normal))
    }

    /// Whether culling and the filter leave a point of a triangle, which is seen at a cursor position.
    #[inline]
    pub(super) fn admits(&self, triangle: &ProjectedTriangle, weights: Vec3, cursor: Vec2) -> bool {
        let (rules, screen) = (self.view.rules, self.view.camera.input().apply(cursor));
        rules.admit_all()
            || self.hit(triangle, weights, screen).is_some_and(|hit| rules.admit(&hit))
    }

    /// The unit normal of a triangle's front, in the world.
    #[cfg_attr(not(small_stack), inline)]
    #[cfg_attr(small_stack, inline(never))]
    pub(super) fn normal(&self, triangle: &ProjectedTriangle) -> Option<Vec3> {
        let part = Some(self.part).filter(|_| !self.is_thin())?;
        normalize(if self.has_area || !CAN_MOVE {
            Space::Mesh.normal_in_world(&part.model, part.id().0, triangle.local.perpendicular())
        } else {
            let is_mirrored = Space::World.mirrors(part) != triangle.is_mirrored;
            self.in_world(triangle).perpendicular() * if is_mirrored { -1.0 } else { 1.0 }
        })
    }
}

#[inline(always)]
fn is_wanted(test: &impl ScreenTest, [a, b, c]: &[ClipPoint; 3], limit: f32) -> bool {
    let is_in_front = (a.depth() >= 0.0) & (b.depth() >= 0.0) & (c.depth() >= 0.0);
    !is_in_front || test.wants([a.position(), b.position(), c.position()], limit)
}

/// A leaf in view.
pub(super) struct ProjectedLeaf<'a> {
    address: u32,
    pub(super) cluster: &'a Cluster,
    pub(super) vertices: [ClipPoint; 8],
}

impl ProjectedLeaf<'_> {
    #[inline(always)]
    pub(super) fn triangle(&self, lane: usize) -> ProjectedTriangle {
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

    #[inline(always)]
    fn corners(&self, lane: usize) -> [ClipPoint; 3] {
        let [a, b, c] = self.cluster.corners(lane).vertices();
        [self.vertices[a], self.vertices[b], self.vertices[c]]
    }

    /// A bit for each triangle that may come within `reach` of the origin of the picture, by Cohen
    /// and Sutherland's outcodes. There is no branch for each, since none could be predicted.
    #[inline(always)]
    fn within(&self, reach: f32) -> u32 {
        let mut outcodes = [0; 8];
        if reach < f32::INFINITY {
            for (outcode, vertex) in outcodes.iter_mut().zip(&self.vertices) {
                let (at, most) = (vertex.0.truncate().truncate(), Vec2::splat(reach * vertex.w()));
                *outcode = at.cmpgt(most).bitmask() | at.cmplt(-most).bitmask() << 2;
            }
        }
        self.cluster.triangles.iter().rev().fold(0, |wanted, corners| {
            let [a, b, c] = corners.vertices();
            let is_near = outcodes[a] & outcodes[b] & outcodes[c] == 0;
            wanted << 1 | u32::from(is_near & (*corners != Corners::NONE))
        })
    }
}
