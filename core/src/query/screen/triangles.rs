//! Down a part's tree, to the triangles that a query on the picture wants.

use glam::Vec2;

use super::order::order_children;
use super::view::{PartView, ProjectedTriangle};
use crate::bvh::{ChildSlot, Cluster, Corners, Flow, Order, Probe, walk_boxes, wide};
use crate::camera::{ClipPoint, Projector, ScreenBounds};
use crate::geometry::Aabb;
use crate::kernel::bits;
use crate::model::Surface;

/// A query on the triangles of one part.
pub(super) trait Facets {
    /// As [`Probe::rank`].
    fn rank(&self, footprint: &ScreenBounds) -> Option<f32>;
    fn visit(&mut self, facet: &ProjectedTriangle) -> Flow;

    /// Whether a triangle with these corners in the picture may be worth a visit.
    #[inline(always)]
    fn wants(&self, _corners: [Vec2; 3]) -> bool {
        true
    }

    /// Whether the boxes so far have given the answer.
    #[inline(always)]
    fn is_settled(&self) -> bool {
        false
    }
}

impl PartView<'_, '_> {
    pub(super) fn walk(&self, facets: &mut impl Facets) -> Flow {
        let Some(surface) = &self.part.surface() else { return Flow::Continue };
        walk_boxes(surface, &mut Leaves { part: self, surface, facets })
    }
}

struct Leaves<'a, 'w, F> {
    part: &'a PartView<'a, 'w>,
    surface: &'a Surface<'w>,
    facets: &'a mut F,
}

impl<F: Facets> Probe for Leaves<'_, '_, F> {
    #[inline(always)]
    fn rank(&self, bounds: &Aabb) -> Option<f32> {
        self.facets.rank(&self.part.projector.footprint(bounds)?)
    }

    #[inline]
    fn order(&self, node: wide::Node<'_>) -> Option<Order> {
        if self.facets.is_settled() {
            return Some(Order::NONE);
        }
        let order =
            order_children(&self.part.projector, node, |footprint| self.facets.rank(footprint));
        if self.facets.is_settled() { Some(Order::NONE) } else { order }
    }

    #[inline]
    fn leaf(&mut self, at: ChildSlot, address: u32) -> Flow {
        let leaf = SeenLeaf::new(&self.part.projector, self.surface, at, address);
        let mut flow = Flow::Continue;
        for lane in bits(leaf.wanted_by(self.facets)) {
            flow = flow.max(self.facets.visit(&leaf.facet(lane)));
            if flow == Flow::Stop {
                break;
            }
        }
        flow
    }
}

/// A leaf in view.
pub(super) struct SeenLeaf {
    seat: ChildSlot,
    cluster: Cluster,
    seen: [ClipPoint; 8],
}

impl SeenLeaf {
    #[inline(always)]
    pub(super) fn new(
        projector: &Projector,
        surface: &Surface<'_>,
        seat: ChildSlot,
        address: u32,
    ) -> Self {
        let cluster = surface.cluster(seat, address);
        let seen = core::array::from_fn(|vertex| projector.see(cluster.vertices[vertex % 8]));
        Self { seat, cluster, seen }
    }

    /// The triangle with this index in the source.
    pub(super) fn find(&self, id: u32) -> Option<ProjectedTriangle> {
        let (lane, _) = self.cluster.lanes().find(|(lane, _)| self.cluster.id(*lane) == id)?;
        Some(self.facet(lane))
    }

    #[inline(always)]
    fn facet(&self, lane: usize) -> ProjectedTriangle {
        let Self { seat, cluster, seen } = self;
        let [a, b, c] = cluster.triangles[lane & 7].vertices();
        let (id, triangle) = (cluster.id(lane), cluster.triangle(lane));
        ProjectedTriangle { id, seat: *seat, triangle, seen: [seen[a], seen[b], seen[c]] }
    }

    /// A bit for each triangle. There is no branch for each, since none could be predicted.
    #[inline(always)]
    fn wanted_by(&self, facets: &impl Facets) -> u32 {
        let positions: [Vec2; 8] = core::array::from_fn(|vertex| self.seen[vertex % 8].position());
        let is_in_front = self.seen.iter().fold(true, |all, seen| all & (seen.depth() >= 0.0));
        self.cluster.triangles.iter().rev().fold(0, |wanted, corners| {
            let [a, b, c] = corners.vertices();
            let is_wanted = !is_in_front | facets.wants([positions[a], positions[b], positions[c]]);
            wanted << 1 | u32::from(is_wanted & (*corners != Corners::NONE))
        })
    }
}
