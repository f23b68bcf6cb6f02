//! What a finger can snap to.

use glam::Vec3;

use super::centers;
use super::filtering::try_side;
use super::nearest::{Disc, Nearest, TryPolygon};
use super::occluded_edges::Sides;
use super::polygon::{Polygon, Segment, side_from};
use super::sighted::{Sighted, Wanted};
use super::triangles::PartView;
use crate::geometry::Circle;
use crate::mesh::details::{Mark, Side};
use crate::model::PartDetails;
use crate::query::hit::Hit;
use crate::simd::bits;

/// What a touch snaps to: always the nearest that is visible.
///
/// Vertices and edges are the mesh's own, so the diagonal of a flat quad is an edge. The last four
/// are what a person would call the shape's, and only a model with [details](crate::Baker::details)
/// has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Snap {
    /// A vertex.
    Vertex,
    /// A point of an edge.
    Edge,
    /// A vertex if one is within the radius, and otherwise an edge.
    VertexOrEdge,
    /// A point of an edge that has one triangle, more than two, or two that meet at more than the
    /// [crease angle](crate::Baker::crease_angle).
    Crease,
    /// Where creases meet, end, or turn by more than that angle.
    Corner,
    /// The middle of a chain of creases between corners.
    Midpoint,
    /// The centre of a chain that is a circle, or an arc of at least 60°, on a rigid part.
    Center,
}

/// What [`Scene::snap`](crate::Scene::snap) found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Snapped {
    /// Which kind it is. Never [`Snap::VertexOrEdge`].
    pub kind: Snap,
    /// The point. For a centre, the normal is the axis, and the triangle and the barycentric weights
    /// are those of a vertex of the circle.
    pub hit: Hit,
    /// The two corners of the hit's triangle, from 0 to 2, between which the edge runs. A vertex has
    /// the same one twice. They are indices into [`Details::vertices`](crate::Details::vertices) and
    /// [`Details::corners`](crate::Details::corners).
    pub edge: [usize; 2],
    /// For a centre, its circle in the world. For a crease or a midpoint, the circle that its chain
    /// lies on, if there is one.
    pub circle: Option<Circle>,
}

pub(super) type Find = fn(&Sighted<'_>) -> Option<Snapped>;

impl Snap {
    /// Being inlined, this leaves a program only the code for the kinds that it names.
    #[inline(always)]
    pub(super) fn search(self) -> Find {
        match self {
            Self::Vertex => vertex,
            Self::Edge => edge,
            Self::VertexOrEdge => |finger| vertex(finger).or_else(|| edge(finger)),
            Self::Crease => crease,
            Self::Corner => corner,
            Self::Midpoint => midpoint,
            Self::Center => center,
        }
    }
}

impl Snapped {
    fn at_vertex(kind: Snap, hit: Hit) -> Self {
        Self { kind, hit, edge: [hit.barycentric.max_position(); 2], circle: None }
    }

    fn on_side(kind: Snap, hit: Hit, nth: usize) -> Self {
        Self { kind, hit, edge: [nth, (nth + 1) % 3], circle: None }
    }
}

/// A bit for each side of its triangle that a hit is on.
fn sides_at(hit: &Hit) -> u32 {
    let Vec3 { x, y, z } = hit.barycentric;
    Vec3::new(z, x, y).cmpeq(Vec3::ZERO).bitmask()
}

fn vertex(finger: &Sighted<'_>) -> Option<Snapped> {
    finger.nearest(Wanted::VERTICES).map(|hit| Snapped::at_vertex(Snap::Vertex, hit))
}

fn edge(finger: &Sighted<'_>) -> Option<Snapped> {
    let hit = finger.nearest(Wanted::EDGES)?;
    Some(Snapped::on_side(Snap::Edge, hit, bits(sides_at(&hit)).next().unwrap_or(0)))
}

/// The corners that a triangle's sides with a mark run from.
fn marked(part: &PartView<'_, '_>, id: u32, mark: Mark) -> impl Iterator<Item = usize> + use<> {
    bits(PartDetails::new(part.part).map_or(0, |details| details.sides(id, mark)))
}

/// The nearest of the points that `try_polygon` tries, on the parts that have details.
fn nearest_marked(
    finger: &Sighted<'_>,
    try_polygon: TryPolygon,
    sides: Option<Sides>,
) -> Option<Hit> {
    let disc = &Disc { try_polygon: Some(try_polygon), ..finger.disc.clone() };
    let wanted = Wanted { parts: |part| PartDetails::new(part).is_some(), sides, ..Wanted::EDGES };
    Sighted { disc, ..*finger }.nearest(wanted)
}

/// For a hit on a side with a mark.
fn on_marked_side(finger: &Sighted<'_>, kind: Snap, hit: Hit, mark: Mark) -> Option<Snapped> {
    let (_, model) = finger.world.instances.get(hit.instance.index, u32::MAX)?;
    let (details, id) = (PartDetails::new(&model.part(hit.part.0)?)?, hit.triangle?);
    let nth = bits(details.sides(id, mark) & sides_at(&hit)).next()?;
    Some(Snapped {
        circle: details.circle_at(Side::new(id, nth)),
        ..Snapped::on_side(kind, hit, nth)
    })
}

fn crease(finger: &Sighted<'_>) -> Option<Snapped> {
    let try_creases: TryPolygon = |search, polygon| {
        for corner in marked(polygon.part, polygon.triangle.id, Mark::Crease) {
            try_side(search, polygon, side_from(corner));
        }
    };
    let is_crease: Sides = |part, triangle, nth| {
        marked(part, triangle.id, Mark::Crease).any(|corner| side_from(corner) == nth)
    };
    let hit = nearest_marked(finger, try_creases, Some(is_crease))?;
    on_marked_side(finger, Snap::Crease, hit, Mark::Crease)
}

fn corner(finger: &Sighted<'_>) -> Option<Snapped> {
    let try_corners: TryPolygon = |search, polygon| {
        search.try_corners(
            polygon,
            marked(polygon.part, polygon.triangle.id, Mark::Corner).map(side_from),
        );
    };
    nearest_marked(finger, try_corners, None).map(|hit| Snapped::at_vertex(Snap::Corner, hit))
}

fn midpoint(finger: &Sighted<'_>) -> Option<Snapped> {
    let try_midpoints: TryPolygon = |search, polygon| {
        for corner in marked(polygon.part, polygon.triangle.id, Mark::Midpoint) {
            try_midpoint(search, polygon, Side::new(polygon.triangle.id, corner));
        }
    };
    on_marked_side(
        finger,
        Snap::Midpoint,
        nearest_marked(finger, try_midpoints, None)?,
        Mark::Midpoint,
    )
}

fn try_midpoint(search: &mut Nearest<'_>, polygon: &Polygon<'_, '_>, side: Side) -> Option<bool> {
    let share = PartDetails::new(polygon.part.part)?.crease(side)?.midpoint;
    let [from, to] = side.ends(Vec3::AXES);
    let weights = from * (1.0 - share) + to * share;
    polygon.clip(Segment { from: weights, to: weights })?;
    Some(search.try_point(polygon, weights, polygon.triangle.at(weights).position()))
}

fn center(finger: &Sighted<'_>) -> Option<Snapped> {
    let (hit, circle) = centers::nearest(finger)?;
    Some(Snapped { circle: Some(circle), ..Snapped::at_vertex(Snap::Center, hit) })
}
