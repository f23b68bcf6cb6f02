//! A camera in the form that is cheapest for each pixel.

use std::ops::Range;

use raypick::glam::{Vec2, Vec3, Vec3A};
use raypick::{Aabb, Camera};

/// The line of sight through each pixel, scaled so that a step along it is a unit of depth.
/// Its start and its direction are then both linear in the pixel's position.
pub(super) struct Sight {
    pub(super) camera: Camera,
    pub(super) size: [usize; 2],
    origin: Linear,
    direction: Linear,
    forward: Vec3,
}

/// A value at the screen's origin, and its change for each pixel across and down.
struct Linear([Vec3A; 3]);

impl Linear {
    #[inline]
    fn at(&self, pixel: Vec2) -> Vec3A {
        self.0[0] + self.0[1] * pixel.x + self.0[2] * pixel.y
    }
}

/// The pixels that a box may cover, and the least depth that it has.
pub(super) struct Extent {
    pub(super) columns: Range<usize>,
    pub(super) rows: Range<usize>,
    pub(super) depth: f32,
}

impl Sight {
    pub(super) fn new(camera: Camera, size: [usize; 2]) -> Self {
        let (corner, span) = (camera.viewport().origin(), camera.viewport().size());
        let forward = camera.ray(corner + span / 2.0).direction();
        let rays = [Vec2::ZERO, span.with_y(0.0), span.with_x(0.0)].map(|at| camera.ray(at));
        let fit = |values: [Vec3; 3]| {
            let [first, right, below] = values.map(Vec3A::from);
            Linear([first, (right - first) / span.x, (below - first) / span.y])
        };
        let origin = fit(rays.map(|ray| ray.origin()));
        let direction = fit(rays.map(|ray| ray.direction() / ray.direction().dot(forward)));
        Self { camera, size, origin, direction, forward }
    }

    /// Where a pixel's line of sight starts, and its direction.
    #[inline]
    pub(super) fn through(&self, pixel: Vec2) -> (Vec3A, Vec3A) {
        (self.origin.at(pixel), self.direction.at(pixel))
    }

    /// From what one pixel sees at some depth to what the next in its row does.
    pub(super) fn step_across(&self, depth: f32) -> Vec3A {
        self.origin.0[1] + self.direction.0[1] * depth
    }

    pub(super) fn forward(&self) -> Vec3 {
        self.forward
    }

    pub(super) fn depth_of(&self, point: Vec3) -> f32 {
        (point - Vec3::from(self.origin.0[0])).dot(self.forward)
    }

    /// `None` if none of the box is on the screen.
    pub(super) fn extent(&self, bounds: &Aabb) -> Option<Extent> {
        let middle = self.depth_of(bounds.center());
        let reach = bounds.size().dot(self.forward.abs()) / 2.0;
        let (min, max) = bounds.corners().iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), at| {
            let seen = self.camera.project(*at);
            seen.map_or((Vec2::MIN, Vec2::MAX), |seen| (min.min(seen), max.max(seen)))
        });
        let [columns, rows] = [0, 1]
            .map(|axis| min[axis] as usize..((max[axis] + 1.0) as usize).min(self.size[axis]));
        let is_seen = middle + reach >= 0.0 && !columns.is_empty() && !rows.is_empty();
        is_seen.then_some(Extent { columns, rows, depth: middle - reach })
    }
}

impl Extent {
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let meet = |a: &Range<usize>, b: &Range<usize>| a.start < b.end && b.start < a.end;
        meet(&self.columns, &other.columns) && meet(&self.rows, &other.rows)
    }

    /// Those of its rows that are in a band.
    pub(super) fn rows_in(&self, band: &Range<usize>) -> Range<usize> {
        self.rows.start.max(band.start)..self.rows.end.min(band.end)
    }
}
