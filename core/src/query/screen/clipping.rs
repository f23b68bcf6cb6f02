//! Clip planes against a part's boxes.

use glam::Affine3;

use super::block::{Block, Interval};
use super::rounding::{rounding, rounding_within};
use super::section::Section;
use crate::geometry::float::{ROUNDING, magnitude};
use crate::geometry::{Plane, Real};
use crate::model::Part;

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
    pub(super) section: Section<'a>,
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
    pub(super) fn height<T: Real>(&self, plane: &Plane, block: &Block<T>) -> Interval<T> {
        let slope = self.to_world.matrix3.transpose() * plane.normal();
        let height = block.range(slope.extend(plane.distance_to(self.to_world.translation)));
        let noise = self.rounding + ROUNDING * magnitude(plane.point());
        Interval { low: height.low + -noise, high: height.high + noise }
    }

    /// Whether all of a box is kept, unless none of it is.
    #[inline(never)]
    pub(super) fn keeps_all(&self, block: Block<f32>) -> Option<bool> {
        let mut heights = self.section.planes().map(|(_, plane)| self.height(plane, &block));
        heights.try_fold(true, |all, it| (it.high >= 0.0).then_some(all && it.low >= 0.0))
    }
}
