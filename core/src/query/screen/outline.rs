//! A rectangle or a lasso, and how other shapes lie towards it.

use core::hint::select_unpredictable;

use glam::Vec2;

use super::polygon::edges;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Overlap {
    Outside,
    Partly,
    Inside,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Outline<'a> {
    pub(super) min: Vec2,
    pub(super) max: Vec2,
    /// Empty for a rectangle.
    pub(super) lasso: &'a [[f32; 2]],
}

fn corners(min: Vec2, max: Vec2) -> [Vec2; 4] {
    [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
}

pub(super) fn extent(points: impl Iterator<Item = Vec2>) -> (Vec2, Vec2) {
    points.fold((Vec2::INFINITY, Vec2::NEG_INFINITY), |(min, max), point| {
        (min.min(point), max.max(point))
    })
}

impl Outline<'_> {
    /// May say `Partly` when in doubt.
    #[inline(always)]
    pub(super) fn overlap_rectangle(&self, min: Vec2, max: Vec2) -> Overlap {
        match self.overlap_extent(min, max) {
            overlap if self.lasso.is_empty() => overlap,
            Overlap::Outside => Overlap::Outside,
            _ if !(min + max).is_finite() => Overlap::Partly,
            _ => overlap(self.lasso, &corners(min, max)),
        }
    }

    /// For a convex polygon.
    #[inline]
    pub(super) fn overlap_polygon(&self, polygon: &[Vec2]) -> Overlap {
        let (min, max) = extent(polygon.iter().copied());
        match (self.overlap_extent(min, max), self.lasso) {
            (Overlap::Outside, _) => Overlap::Outside,
            (Overlap::Inside, []) => Overlap::Inside,
            (_, []) => overlap(&corners(self.min, self.max).map(Vec2::into), polygon),
            (_, lasso) => overlap(lasso, polygon),
        }
    }

    /// Compares a rectangle with the one around the outline.
    #[inline(always)]
    fn overlap_extent(&self, min: Vec2, max: Vec2) -> Overlap {
        let apart = (min.cmpgt(self.max) | max.cmplt(self.min)).bitmask() != 0;
        let within = (min.cmpge(self.min) & max.cmple(self.max)).bitmask() == 0b11;
        select_unpredictable(
            apart,
            Overlap::Outside,
            select_unpredictable(within, Overlap::Inside, Overlap::Partly),
        )
    }
}

/// If two closed lines do not meet, each is wholly inside or outside the other.
fn overlap(lasso: &[[f32; 2]], polygon: &[Vec2]) -> Overlap {
    let (min, max) = extent(polygon.iter().copied());
    let lasso_edges = edges(lasso).map(|(from, to)| (Vec2::from(from), Vec2::from(to)));
    let mut near =
        lasso_edges.clone().filter(|(p, q)| (p.min(*q).cmple(max) & p.max(*q).cmpge(min)).all());
    if near.any(|edge| edges(polygon).any(|side| meet(edge, side)))
        || lasso.first().is_some_and(|point| encloses(edges(polygon), (*point).into()))
    {
        Overlap::Partly
    } else if polygon.first().is_some_and(|point| encloses(lasso_edges, *point)) {
        Overlap::Inside
    } else {
        Overlap::Outside
    }
}

/// Whether two line segments cross or touch.
fn meet((p, q): (Vec2, Vec2), (r, s): (Vec2, Vec2)) -> bool {
    let same_side = |a: f32, b: f32| (a > 0.0 && b > 0.0) || (a < 0.0 && b < 0.0);
    (p.min(q).cmple(r.max(s)) & r.min(s).cmple(p.max(q))).all()
        && !same_side((q - p).perp_dot(r - p), (q - p).perp_dot(s - p))
        && !same_side((r - p).perp_dot(s - p), (r - q).perp_dot(s - q))
}

/// By the even-odd rule.
fn encloses(edges: impl Iterator<Item = (Vec2, Vec2)>, point: Vec2) -> bool {
    edges.fold(false, |inside, (from, to)| {
        let (from, to) = (from - point, to - point);
        inside != ((from.y > 0.0) != (to.y > 0.0) && (from.perp_dot(to) > 0.0) == (to.y > from.y))
    })
}
