//! Eight boxes that together cover a shape: far tighter than one, once the shape is turned.

use glam::{Affine3, Vec3};

use super::Aabb;
use super::float::{TRANSFORM_ROUNDING, magnitude, max, min};
use crate::bytes::Encoded;

/// The boxes as rows of eight numbers, so that transforming them is vectorised.
#[derive(Clone, Copy)]
pub(crate) struct Cover {
    centers: [[f32; 8]; 3],
    halves: [[f32; 8]; 3],
}

impl Cover {
    /// The cover of the first eight boxes that are not empty, if there is one.
    pub(crate) fn new(boxes: impl Iterator<Item = Aabb>) -> Option<Self> {
        let mut boxes = boxes.filter(|bounds| !bounds.is_empty());
        let first = boxes.next()?;
        let mut cover = Self { centers: [[0.0; 8]; 3], halves: [[0.0; 8]; 3] };
        for lane in 0..8 {
            let bounds = if lane == 0 { first } else { boxes.next().unwrap_or(first) };
            let (center, half) = (bounds.center().to_array(), (bounds.size() * 0.5).to_array());
            for axis in 0..3 {
                cover.centers[axis][lane] = center[axis];
                cover.halves[axis][lane] = half[axis];
            }
        }
        Some(cover)
    }

    /// A box around the cover after a transform, before any margin.
    #[inline]
    pub(crate) fn bounds_after(&self, transform: &Affine3) -> Aabb {
        let rows = transform.matrix3.transpose();
        let (x, y, z) =
            (self.extent(rows.x_axis), self.extent(rows.y_axis), self.extent(rows.z_axis));
        Aabb {
            min: Vec3::new(x.0, y.0, z.0) + transform.translation,
            max: Vec3::new(x.1, y.1, z.1) + transform.translation,
        }
    }

    /// The margin that a shape within `local` needs after a transform, if rays will reach it
    /// through the inverse.
    #[inline]
    pub(crate) fn margin(local: &Aabb, transform: &Affine3) -> f32 {
        let (matrix, far) = (transform.matrix3, local.min.abs().max(local.max.abs()));
        let reach = matrix.x_axis.abs() * far.x + matrix.y_axis.abs() * far.y;
        TRANSFORM_ROUNDING * magnitude(reach + matrix.z_axis.abs() * far.z)
    }

    /// The least and the greatest value of `way · point` over the boxes.
    #[inline(always)]
    fn extent(&self, way: Vec3) -> (f32, f32) {
        // The remainders leave no bounds checks, even where a closure is not inlined.
        let along = |[x, y, z]: &[[f32; 8]; 3], way: Vec3| -> [f32; 8] {
            core::array::from_fn(|i| way.x * x[i % 8] + way.y * y[i % 8] + way.z * z[i % 8])
        };
        let (centers, halves) = (along(&self.centers, way), along(&self.halves, way.abs()));
        let lows: [f32; 8] = core::array::from_fn(|i| centers[i % 8] - halves[i % 8]);
        let highs: [f32; 8] = core::array::from_fn(|i| centers[i % 8] + halves[i % 8]);
        (Self::reduce(lows, min), Self::reduce(highs, max))
    }

    /// Folds a row in halves, which is how SIMD does it.
    #[inline(always)]
    pub(crate) fn reduce(row: [f32; 8], pick: impl Fn(f32, f32) -> f32) -> f32 {
        let [a, b, c, d] = core::array::from_fn(|i| pick(row[i % 4], row[i % 4 + 4]));
        pick(pick(a, c), pick(b, d))
    }
}

impl Encoded for Cover {
    const LEN: usize = 6 * 8 * f32::LEN;

    #[inline(always)]
    fn read(bytes: &[u8], at: usize) -> Self {
        let row = |row: usize| core::array::from_fn(|i| f32::read(bytes, at + 32 * row + 4 * i));
        Self { centers: [row(0), row(1), row(2)], halves: [row(3), row(4), row(5)] }
    }

    fn write(self, bytes: &mut [u8], at: usize) {
        let numbers = self.centers.as_flattened().iter().chain(self.halves.as_flattened());
        numbers.enumerate().for_each(|(i, number)| number.write(bytes, at + 4 * i));
    }
}
