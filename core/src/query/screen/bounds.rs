//! Where boxes are seen: one at a time, or eight.

use core::ops::Range;

use glam::{Affine3, Vec2, Vec3, Vec4};

use super::section::Section;
use crate::bvh::{Boxes, Node, Ranks};
use crate::camera::Projector;
use crate::geometry::float::{ROUNDING, magnitude, max};
use crate::geometry::{Aabb, Plane, Real};
use crate::model::Part;
use crate::simd::{Baseline, F32x8, bits};

/// The lowest and the highest corner of a rectangle of the picture.
pub(super) type Extent = [Vec2; 2];

pub(super) const EVERYWHERE: Extent = [Vec2::NEG_INFINITY, Vec2::INFINITY];

/// Bounds on where the points of a box are seen.
#[derive(Clone, Copy)]
pub(super) struct ScreenBounds {
    /// The corners of a rectangle around it in the picture. May be infinite.
    pub(super) min: Vec2,
    pub(super) max: Vec2,
    /// The least depth.
    pub(super) depth: f32,
    /// Whether all of the box lies between the near and far planes, and before any clip planes.
    pub(super) whole: bool,
}

impl ScreenBounds {
    /// `None` if the box is empty, or wholly before the near plane or beyond the far one.
    #[inline(always)]
    pub(super) fn new(projector: &Projector, bounds: &Aabb) -> Option<Self> {
        Self::within(projector, None, &EVERYWHERE, bounds)
    }

    /// The same, and `None` too if it is wholly behind a clip plane. It may also be if it is outside
    /// `extent`, which rules most boxes out early.
    #[cfg_attr(not(small_stack), inline(always))]
    #[cfg_attr(small_stack, inline(never))]
    pub(super) fn within(
        projector: &Projector,
        clipping: Option<&Clipping<'_>>,
        [first, last]: &Extent,
        bounds: &Aabb,
    ) -> Option<Self> {
        let block = Block::new(bounds.min.into(), bounds.max.into());
        let w = block.range(projector.row(3));
        let [x, y] = if w.low > 0.0 {
            let along = |axis: usize, min: f32, max: f32| {
                let seen = block.in_picture(projector, axis, w.low);
                let is_outside = seen.low > max || seen.high < min;
                (!is_outside).then_some(seen)
            };
            let y = along(1, first.y, last.y)?;
            [along(0, first.x, last.x)?, y]
        } else {
            // The box reaches behind the eye, so it is unbounded on each side that it touches.
            let along = |row| {
                let Interval { low, high } = block.range(row);
                Interval {
                    low: if low > 0.0 { low / w.high } else { f32::NEG_INFINITY },
                    high: if high < 0.0 { high / w.high } else { f32::INFINITY },
                }
            };
            [along(projector.row(0)), along(projector.row(1))]
        };
        let (depth, far) = (block.range(projector.row(2)), block.range(projector.far_row()));
        (depth.high >= 0.0 && far.high >= 0.0 && bounds.min.x <= bounds.max.x).then_some(())?;
        let is_kept = clipping.map_or(Some(true), |it| it.keeps_all(block))?;
        Some(Self {
            min: Vec2::new(x.low, y.low),
            max: Vec2::new(x.high, y.high),
            depth: max(depth.low, 0.0),
            whole: depth.low >= 0.0 && far.low >= 0.0 && is_kept,
        })
    }
}

/// Whether all of a box is between the near and far planes.
#[inline(always)]
pub(super) fn is_between_planes(projector: &Projector, bounds: &Aabb) -> bool {
    let block = Block::new(bounds.min.into(), bounds.max.into());
    block.range(projector.row(2)).low >= 0.0 && block.range(projector.far_row()).low >= 0.0
}

/// How far rounding may move any point of a part in the world, on its way through the transforms.
#[inline(never)]
pub(super) fn rounding(part: &Part<'_>) -> f32 {
    rounding_within(part, &part.bounds())
}

/// The same for those of its triangles that are in a box of the world.
#[inline(never)]
pub(super) fn rounding_within(part: &Part<'_>, bounds: &Aabb) -> f32 {
    let reach = |from: Vec3| max(magnitude(bounds.min - from), magnitude(bounds.max - from));
    let [own, instance] =
        [part.transform(), part.model.to_world.forward()].map(|it| it.translation);
    ROUNDING * (0.25 * reach(Vec3::ZERO) + max(reach(own), reach(instance)))
}

/// The planes that cut a part's triangles, unless one removes them all.
#[inline(never)]
pub(super) fn section_of<'a>(planes: &'a [Plane], part: &Part<'_>) -> Option<Section<'a>> {
    let (bounds, section) = (part.bounds(), Section::new(planes));
    let block = Block::new(bounds.min.into(), bounds.max.into());
    let in_world =
        Clipping { section, to_world: Affine3::IDENTITY, rounding: rounding_within(part, &bounds) };
    section.narrowed(|plane| {
        let Interval { low, high } = in_world.height(plane, &block);
        [low, high]
    })
}

/// Clip planes, for the boxes of a part's surface.
pub(super) struct Clipping<'a> {
    section: Section<'a>,
    to_world: Affine3,
    rounding: f32,
}

impl<'a> Clipping<'a> {
    #[inline]
    pub(super) fn new(section: Section<'a>, part: &Part<'_>) -> Option<Self> {
        (!section.is_empty()).then(|| Self {
            section,
            to_world: part.transform(),
            rounding: rounding(part),
        })
    }

    /// How far a box is in front of a plane.
    #[inline(always)]
    fn height<T: Real>(&self, plane: &Plane, block: &Block<T>) -> Interval<T> {
        let slope = self.to_world.matrix3.transpose() * plane.normal();
        let height = block.range(slope.extend(plane.distance_to(self.to_world.translation)));
        let noise = self.rounding + ROUNDING * magnitude(plane.point());
        Interval { low: height.low + -noise, high: height.high + noise }
    }

    #[inline(always)]
    fn heights<T: Real>(&self, block: &Block<T>) -> impl Iterator<Item = Interval<T>> {
        self.section.planes().map(|(_, plane)| self.height(plane, block))
    }

    /// Whether all of a box is kept, unless none of it is.
    #[inline(never)]
    fn keeps_all(&self, block: Block<f32>) -> Option<bool> {
        self.heights(&block)
            .try_fold(true, |all, it| (it.high >= 0.0).then_some(all && it.low >= 0.0))
    }
}

/// Ranks the children of a node by where they are seen, as [`BoxTest`](crate::bvh::BoxTest) does.
#[inline(always)]
pub(super) fn rank_boxes(
    projector: &Projector,
    clipping: Option<&Clipping<'_>>,
    extent: &Extent,
    node: impl Node,
    slots: Range<usize>,
    ranks: &mut Ranks,
    rank: impl Fn(&ScreenBounds) -> Option<f32>,
) -> u32 {
    let rank_alone =
        |bounds: &Aabb| rank(&ScreenBounds::within(projector, clipping, extent, bounds)?);
    if !cfg!(simd) {
        return ranks.one_by_one(node, slots, rank_alone);
    }
    let Boxes { low, high, valid } = node.boxes(Baseline);
    let (block, zero) = (Block::new(low, high), F32x8::splat(Baseline, 0.0));
    let (depth, far) = (block.range(projector.row(2)).low, block.range(projector.far_row()).low);
    let w = block.range(projector.row(3)).low;
    let (mut present, mut uncut) = (valid & low[0].le(high[0]), u32::MAX);
    if let Some(clipping) = clipping {
        for height in clipping.heights(&block) {
            present &= zero.le(height.high);
            uncut &= zero.le(height.low);
            if present == 0 {
                return 0;
            }
        }
    }
    let between = present & zero.lt(depth) & zero.le(far) & zero.lt(w);
    let (x, y) = (block.in_picture(projector, 0, w), block.in_picture(projector, 1, w));
    let [left, right, top, bottom, depth] =
        [x.low, x.high, y.low, y.high, depth].map(F32x8::to_array);

    let mut wanted = 0;
    for slot in bits(between).map(|slot| slot & 7) {
        let (min, max) = (Vec2::new(left[slot], top[slot]), Vec2::new(right[slot], bottom[slot]));
        let whole = uncut >> slot & 1 != 0;
        let rank = rank(&ScreenBounds { min, max, depth: depth[slot], whole });
        ranks.0[slot] = rank.unwrap_or(0.0);
        wanted |= u32::from(rank.is_some()) << slot;
    }
    // Those that the near or the far plane cuts.
    for slot in bits(present & !between) {
        wanted |= ranks.one_by_one(node, slot..slot + 1, rank_alone);
    }
    wanted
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

impl<T: Real> Block<T> {
    #[inline(always)]
    fn new(min: [T; 3], max: [T; 3]) -> Self {
        let axis = |axis: usize| {
            let (center, half) = ((min[axis] + max[axis]) * 0.5, (max[axis] - min[axis]) * 0.5);
            (center, half + (center.abs() + half) * ROUNDING)
        };
        let (x, y, z) = (axis(0), axis(1), axis(2));
        Self { center: [x.0, y.0, z.0], half: [x.1, y.1, z.1] }
    }

    #[inline(always)]
    fn middle(&self, row: Vec4) -> T {
        let [x, y, z] = self.center;
        x * row.x + y * row.y + z * row.z + row.w
    }

    #[inline(always)]
    fn range(&self, row: Vec4) -> Interval<T> {
        let ([x, y, z], size) = (self.half, row.abs());
        let (middle, reach) =
            (self.middle(row), x * size.x + y * size.y + z * size.z + size.w * ROUNDING);
        Interval { low: middle - reach, high: middle + reach }
    }

    /// Its x or its y, if it is all in front of the eye.
    #[inline(always)]
    fn in_picture(&self, projector: &Projector, axis: usize, least_w: T) -> Interval<T> {
        let (row, w, [x, y, z]) = (projector.row(axis), projector.row(3), self.half);
        // Measured from the centre's own line of sight, x·w and w no longer vary together.
        let at = self.middle(row) / self.middle(w);
        let slope = |own: f32, of_w: f32| (at * -of_w + own).abs();
        let reach = slope(row.x, w.x) * x + slope(row.y, w.y) * y + slope(row.z, w.z) * z;
        let noise = (at.abs() * w.w.abs() + row.w.abs()) * ROUNDING;
        let aside = (reach + noise) / least_w + at.abs() * ROUNDING;
        Interval { low: at - aside, high: at + aside }
    }
}
