//! How near the eight triangles of a leaf come to the origin of the picture.

use crate::camera::Projector;
use crate::geometry::float::ROUNDING;
use crate::geometry::{Axis, Real};
use crate::mesh::{Cluster, Leaf};
use crate::simd::{Backend, Edges, F32x8, Job, Lanes, bits};

/// The triangles of a leaf that are yet to be tried.
pub(super) struct Offsets {
    /// At most the square of the offset of each, if it has its bit in `known`.
    least: [f32; 8],
    known: u32,
    waiting: u32,
}

impl Offsets {
    /// For those whose squared offsets may be within a limit, if there are any.
    #[inline(always)]
    pub(super) fn new(projector: &Projector, cluster: &Cluster, limit: f32) -> Option<Self> {
        Backend::run_on_best(FindOffsets { projector, cluster, limit })
    }

    /// The lane of the nearest, if that is still within a limit. It usually rules the others out.
    #[inline(always)]
    pub(super) fn next(&mut self, limit: f32) -> Option<usize> {
        let least =
            |lane: usize| if self.known >> lane & 1 != 0 { self.least[lane & 7] } else { 0.0 };
        let lane = bits(self.waiting).min_by_key(|lane| least(*lane).to_bits())?;
        (least(lane) <= limit).then_some(())?;
        self.waiting &= !(1 << lane);
        Some(lane & 7)
    }
}

struct FindOffsets<'a> {
    projector: &'a Projector,
    cluster: &'a Cluster,
    limit: f32,
}

impl Job for FindOffsets<'_> {
    type Output = Option<Offsets>;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Option<Offsets> {
        let (w, (triangles, present)) = (self.project(lanes, 3), &self.cluster.triangles(lanes));
        let [ax, bx, cx] = (self.project(lanes, 0) / w).at_corners(triangles);
        let [ay, by, cy] = (self.project(lanes, 1) / w).at_corners(triangles);
        let (a, b, c, zero) = ([ax, ay], [bx, by], [cx, cy], w.like(0.0));

        // An offset errs by a share of the largest coordinate, which is no less than it. With this
        // factor, its square overflows before any other does.
        let reach =
            (ax.abs().max(bx.abs()).max(cx.abs()) + ay.abs().max(by.abs()).max(cy.abs())) * 4.0;
        let least =
            to_side(a, b).min(to_side(b, c)).min(to_side(c, a)) - reach * reach * (0.25 * ROUNDING);
        let is_outside = Edges::new([ax, bx, cx], [ay, by, cy]).disagree();
        let is_in_front = zero.le(self.project(lanes, 2)) & zero.lt(w) == 0xff;
        let known = if is_in_front { is_outside & zero.lt(least) } else { 0 };
        let waiting = present & !(known & w.like(self.limit).lt(least));
        (waiting != 0).then_some(Offsets { least: least.to_array(), known, waiting })
    }
}

impl FindOffsets<'_> {
    /// One of the four numbers of each vertex: to the bit, as [`Projector::project`] gives it.
    #[inline(always)]
    fn project<L: Lanes>(&self, lanes: L, index: usize) -> F32x8<L> {
        let (row, leaf) = (self.projector.row(index), self.cluster);
        let (x, y) = (leaf.coordinates(lanes, Axis::X), leaf.coordinates(lanes, Axis::Y));
        x * row.x + y * row.y + leaf.coordinates(lanes, Axis::Z) * row.z + row.w
    }
}

/// The square of the distance from the origin to a side.
#[inline(always)]
fn to_side<L: Lanes>([x, y]: [F32x8<L>; 2], to: [F32x8<L>; 2]) -> F32x8<L> {
    let (across, down) = (to[0] - x, to[1] - y);
    let share = (x * across + y * down) / (across * across + down * down + f32::MIN_POSITIVE);
    let share = share.max(x.like(-1.0)).min(x.like(0.0));
    let (x, y) = (x - across * share, y - down * share);
    x * x + y * y
}
