//! A rectangle, a lasso or a circle, and how other shapes lie towards it.

use core::hint::select_unpredictable;

use glam::Vec2;

use super::brush::Brush;
use crate::geometry::float::clamp;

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
    pub(super) shape: Shape<'a>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Shape<'a> {
    Rectangle,
    Lasso(&'a [[f32; 2]]),
    Circle(Brush),
}

/// Each corner of a polygon, with the next.
#[inline]
fn edges<T: Copy>(polygon: &[T]) -> impl Iterator<Item = (T, T)> + Clone {
    let mut previous = polygon.last().copied();
    polygon.iter().filter_map(move |corner| Some((previous.replace(*corner)?, *corner)))
}

pub(super) fn corners(min: Vec2, max: Vec2) -> [Vec2; 4] {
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
        match (self.shape, self.overlap_extent(min, max)) {
            (Shape::Rectangle, overlap) | (_, overlap @ Overlap::Outside) => overlap,
            _ if !(min + max).is_finite() => Overlap::Partly,
            (Shape::Lasso(lasso), _) => overlap(lasso, &corners(min, max)),
            (Shape::Circle(brush), _) => match brush.holds_of_rectangle(min, max) {
                (_, true) => Overlap::Inside,
                (true, _) => Overlap::Partly,
                _ => Overlap::Outside,
            },
        }
    }

    /// A point on it.
    pub(super) fn start(&self) -> Vec2 {
        match self.shape {
            Shape::Lasso([first, ..]) => Vec2::from(*first),
            Shape::Circle(brush) => Vec2::new(self.min.x, brush.center.y),
            _ => self.min,
        }
    }

    #[inline]
    pub(super) fn holds(&self, point: Vec2) -> bool {
        self.overlap_extent(point, point) == Overlap::Inside
            && match self.shape {
                Shape::Rectangle => true,
                Shape::Lasso(lasso) => {
                    encloses(edges(lasso).map(|(from, to)| (from.into(), to.into())), point)
                }
                Shape::Circle(brush) => brush.holds(point),
            }
    }

    /// How far along a line segment the outline meets it, as a share, if it does.
    pub(super) fn crossing(&self, [p, q]: [Vec2; 2]) -> Option<f32> {
        let rectangle = corners(self.min, self.max).map(Vec2::into);
        let points = match self.shape {
            Shape::Rectangle => &rectangle,
            Shape::Lasso(lasso) => lasso,
            Shape::Circle(brush) => return brush.crossing([p, q]),
        };
        let mut sides = edges(points).map(|(from, to)| (Vec2::from(from), Vec2::from(to)));
        let (r, s) = sides.find(|side| meet(*side, (p, q)))?;
        let (across, step) = ((q - p).perp_dot(s - r), q - p);
        let along_it = || (r - p).dot(step) / step.length_squared();
        let share = if across == 0.0 { along_it() } else { (r - p).perp_dot(s - r) / across };
        Some(clamp(share, 0.0, 1.0))
    }

    /// For a convex polygon, or a line segment.
    #[inline]
    pub(super) fn overlap_polygon(&self, polygon: &[Vec2]) -> Overlap {
        let (min, max) = extent(polygon.iter().copied());
        match (self.overlap_extent(min, max), self.shape) {
            (Overlap::Outside, _) => Overlap::Outside,
            (Overlap::Inside, Shape::Rectangle) => Overlap::Inside,
            (_, Shape::Rectangle) => overlap(&corners(self.min, self.max).map(Vec2::into), polygon),
            (_, Shape::Lasso(lasso)) => overlap(lasso, polygon),
            (_, Shape::Circle(brush)) => overlap_circle(&brush, polygon),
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

fn overlap_circle(brush: &Brush, polygon: &[Vec2]) -> Overlap {
    if polygon.iter().all(|corner| brush.holds(*corner)) {
        Overlap::Inside
    } else if edges(polygon).any(|side| brush.touches(side))
        || encloses(edges(polygon), brush.center)
    {
        Overlap::Partly
    } else {
        Overlap::Outside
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
