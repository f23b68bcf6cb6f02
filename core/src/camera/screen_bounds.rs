//! Where boxes are seen through a projector: one at a time, or four.

use core::ops::{Add, Div, Mul, Sub};

use glam::{Vec2, Vec4};

use super::Projector;
use crate::geometry::Aabb;
use crate::geometry::float::{ROUNDING, max};

/// Bounds on where the points of a box are seen.
#[derive(Clone, Copy)]
pub(crate) struct ScreenBounds {
    /// The corners of a rectangle around it in the picture. May be infinite.
    pub(crate) min: Vec2,
    pub(crate) max: Vec2,
    /// The least depth.
    pub(crate) depth: f32,
    /// Whether all of the box lies between the near and far planes.
    pub(crate) whole: bool,
}

/// The footprints of four boxes, a lane each.
pub(crate) struct Footprints {
    x: Interval<[f32; 4]>,
    y: Interval<[f32; 4]>,
    depth: [f32; 4],
    whole: u32,
}

impl Footprints {
    /// `None` unless the box is whole. [`Projector::footprint`] deals with the rest.
    #[inline(always)]
    pub(crate) fn get(&self, lane: usize) -> Option<ScreenBounds> {
        let (Self { x, y, depth, whole }, lane) = (self, lane & 3);
        let (min, max) =
            (Vec2::new(x.low[lane], y.low[lane]), Vec2::new(x.high[lane], y.high[lane]));
        (whole >> lane & 1 == 1).then_some(ScreenBounds {
            min,
            max,
            depth: depth[lane],
            whole: true,
        })
    }
}

impl Projector {
    /// `None` if the box is empty, or wholly before the near plane or beyond the far one.
    #[inline(always)]
    pub(crate) fn footprint(&self, bounds: &Aabb) -> Option<ScreenBounds> {
        let block = Block::new(bounds.min.into(), bounds.max.into());
        let (depth, far) = (block.range(self.matrix.row(2)), block.range(self.far_row()));
        (depth.high >= 0.0 && far.high >= 0.0).then_some(())?;

        let w = block.range(self.matrix.row(3));
        let [x, y] = if w.low > 0.0 {
            block.in_picture(self, w.low)
        } else {
            // The box reaches behind the eye, so it is unbounded on each side that it touches.
            let along = |row| {
                let Interval { low, high } = block.range(row);
                Interval {
                    low: if low > 0.0 { low / w.high } else { f32::NEG_INFINITY },
                    high: if high < 0.0 { high / w.high } else { f32::INFINITY },
                }
            };
            [along(self.matrix.row(0)), along(self.matrix.row(1))]
        };
        Some(ScreenBounds {
            min: Vec2::new(x.low, y.low),
            max: Vec2::new(x.high, y.high),
            depth: max(depth.low, 0.0),
            whole: depth.low >= 0.0 && far.low >= 0.0,
        })
    }

    /// For four boxes, given the x, y and z of their corners.
    #[inline(always)]
    pub(crate) fn footprints(&self, min: [Vec4; 3], max: [Vec4; 3]) -> Footprints {
        let block = Block::new(min, max);
        let (depth, far) = (block.range(self.matrix.row(2)).low, block.range(self.far_row()).low);
        let w = block.range(self.matrix.row(3)).low;
        let whole = depth.cmpgt(Vec4::ZERO) & far.cmpge(Vec4::ZERO) & w.cmpgt(Vec4::ZERO);
        let lanes =
            |Interval::<Vec4> { low, high }| Interval { low: low.into(), high: high.into() };
        let [x, y] = block.in_picture(self, w);
        Footprints { x: lanes(x), y: lanes(y), depth: depth.into(), whole: whole.bitmask() }
    }

    #[inline(always)]
    fn far_row(&self) -> Vec4 {
        self.far.slope.extend(self.far.offset)
    }
}

/// One number, or one for each of four boxes.
trait Number:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    fn all(value: f32) -> Self;
    fn abs(self) -> Self;
}

impl Number for f32 {
    #[inline(always)]
    fn all(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.abs()
    }
}

impl Number for Vec4 {
    #[inline(always)]
    fn all(value: f32) -> Self {
        Self::splat(value)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.abs()
    }
}

struct Interval<T> {
    low: T,
    high: T,
}

/// A box with room for rounding. A *row* is the four coefficients of a linear function on it.
struct Block<T> {
    center: [T; 3],
    half: [T; 3],
}

impl<T: Number> Block<T> {
    #[inline(always)]
    fn new(min: [T; 3], max: [T; 3]) -> Self {
        let axis = |axis: usize| {
            let (center, half) =
                ((min[axis] + max[axis]) * T::all(0.5), (max[axis] - min[axis]) * T::all(0.5));
            (center, half + (center.abs() + half) * T::all(ROUNDING))
        };
        let (x, y, z) = (axis(0), axis(1), axis(2));
        Self { center: [x.0, y.0, z.0], half: [x.1, y.1, z.1] }
    }

    #[inline(always)]
    fn middle(&self, row: Vec4) -> T {
        let [x, y, z] = self.center;
        T::all(row.x) * x + T::all(row.y) * y + T::all(row.z) * z + T::all(row.w)
    }

    /// How far a function with this slope strays from its value at the centre.
    #[inline(always)]
    fn reach(&self, [x, y, z]: [T; 3]) -> T {
        x.abs() * self.half[0] + y.abs() * self.half[1] + z.abs() * self.half[2]
    }

    #[inline(always)]
    fn range(&self, row: Vec4) -> Interval<T> {
        let slope = [T::all(row.x), T::all(row.y), T::all(row.z)];
        let (middle, reach) =
            (self.middle(row), self.reach(slope) + T::all(row.w.abs() * ROUNDING));
        Interval { low: middle - reach, high: middle + reach }
    }

    /// Its x and y, if it is all in front of the eye.
    #[inline(always)]
    fn in_picture(&self, projector: &Projector, least_w: T) -> [Interval<T>; 2] {
        let w = projector.matrix.row(3);
        let along = |row: Vec4| {
            // Measured from the centre's own line of sight, x·w and w no longer vary together.
            let at = self.middle(row) / self.middle(w);
            let slope = |own: f32, of_w: f32| T::all(own) - at * T::all(of_w);
            let reach = self.reach([slope(row.x, w.x), slope(row.y, w.y), slope(row.z, w.z)]);
            let noise = (T::all(row.w.abs()) + at.abs() * T::all(w.w.abs())) * T::all(ROUNDING);
            let aside = (reach + noise) / least_w + at.abs() * T::all(ROUNDING);
            Interval { low: at - aside, high: at + aside }
        };
        [along(projector.matrix.row(0)), along(projector.matrix.row(1))]
    }
}
