//! Where boxes are seen: one at a time, or eight.

use core::ops::Range;

use glam::Vec2;

use super::block::{Block, Interval};
use super::clipping::Clipping;
use crate::bvh::{Boxes, Node, Ranks};
use crate::camera::Projector;
use crate::geometry::Aabb;
use crate::geometry::float::max;
use crate::simd::{Backend, F32x8, Job, Lanes, bits};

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
    let seen = Backend::run_on_best(ProjectBoxes { projector, clipping, extent, node });
    let EightBounds { rows: [left, right, top, bottom, depth], between, cut, uncut } = seen;
    let mut wanted = 0;
    for slot in bits(between).map(|slot| slot & 7) {
        let (min, max) = (Vec2::new(left[slot], top[slot]), Vec2::new(right[slot], bottom[slot]));
        let whole = uncut >> slot & 1 != 0;
        let rank = rank(&ScreenBounds { min, max, depth: depth[slot], whole });
        ranks.0[slot] = rank.unwrap_or(0.0);
        wanted |= u32::from(rank.is_some()) << slot;
    }
    for slot in bits(cut) {
        wanted |= ranks.one_by_one(node, slot..slot + 1, rank_alone);
    }
    wanted
}

/// Where the children of a node are seen.
#[derive(Default)]
struct EightBounds {
    /// The left, right, top and bottom of each, and its least depth, if it is `between`.
    rows: [[f32; 8]; 5],
    /// A bit for each that is between the near and the far plane, and reaches into the extent.
    between: u32,
    /// For each that one of those planes cuts or removes.
    cut: u32,
    /// For each that no clip plane cuts.
    uncut: u32,
}

struct ProjectBoxes<'a, N> {
    projector: &'a Projector,
    clipping: Option<&'a Clipping<'a>>,
    extent: &'a Extent,
    node: N,
}

impl<N: Node> Job for ProjectBoxes<'_, N> {
    type Output = EightBounds;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> EightBounds {
        let Self { projector, clipping, extent: [first, last], node } = self;
        let Boxes { low, high, valid } = node.boxes(lanes);
        let (block, zero) = (Block::new(low, high), F32x8::splat(lanes, 0.0));
        let (mut present, mut uncut) = (valid & low[0].le(high[0]), u32::MAX);
        if let Some(clipping) = clipping {
            for (_, plane) in clipping.section.planes() {
                let height = clipping.height(plane, &block);
                present &= zero.le(height.high);
                uncut &= zero.le(height.low);
                if present == 0 {
                    return EightBounds::default();
                }
            }
        }
        let (depth, far) =
            (block.range(projector.row(2)).low, block.range(projector.far_row()).low);
        let w = block.range(projector.row(3)).low;
        let between = present & zero.lt(depth) & zero.le(far) & zero.lt(w);
        let (x, y) = (block.in_picture(projector, 0, w), block.in_picture(projector, 1, w));
        let outside = x.outside(first.x, last.x) | y.outside(first.y, last.y);
        let (left, right) = (x.low.to_array(), x.high.to_array());
        let rows = [left, right, y.low.to_array(), y.high.to_array(), depth.to_array()];
        EightBounds { rows, between: between & !outside, cut: present & !between, uncut }
    }
}
