//! A line in vector registers, so that what is worked out for each axis is worked out once.

use glam::{Vec3A, Vec3Swizzles};

use crate::bvh::wide::ROW;
use crate::geometry::float::{ROUNDING, TRANSFORM_ROUNDING, largest};
use crate::geometry::{Aabb, LocalRay, Slabs, Transform};

/// `Vec3A` is used only lane by lane, which gives the same bits on every target.
#[derive(Clone, Copy)]
pub(crate) struct Beam {
    pub(super) origin: Vec3A,
    pub(super) direction: Vec3A,
}

/// An order of the three axes.
pub(super) struct Order {
    /// The last is given twice.
    pub(super) indices: [u32; 4],
    /// Where their rows are in a leaf.
    pub(super) rows: [usize; 3],
}

impl Order {
    const fn new([x, y, z]: [usize; 3]) -> Self {
        Self {
            indices: [x as u32, y as u32, z as u32, z as u32],
            rows: [x * ROW, y * ROW, z * ROW],
        }
    }
}

impl Beam {
    #[inline(always)]
    pub(crate) fn new(line: &LocalRay) -> Self {
        Self { origin: line.origin.into(), direction: line.direction.into() }
    }

    #[inline(always)]
    pub(crate) fn line(&self) -> LocalRay {
        LocalRay { origin: self.origin.into(), direction: self.direction.into() }
    }

    /// The beam in the space that is placed, unless that has been flattened.
    #[inline(always)]
    pub(crate) fn within(self, placement: Transform<'_>) -> Option<Self> {
        if placement.is_identity() {
            return Some(self);
        }
        let (translation, inverse) = (!placement.is_singular()).then(|| placement.way_back())?;
        let [x, y, z] = [inverse.x_axis, inverse.y_axis, inverse.z_axis].map(Vec3A::from);
        let localize = |v: Vec3A| x * v.xxx() + y * v.yyy() + z * v.zzz();
        let origin = localize(self.origin - Vec3A::from(translation));
        Some(Self { origin, direction: localize(self.direction) })
    }

    /// As in [`Slabs`]. A branch lets the division start at once, where a maximum would delay it.
    #[inline(always)]
    pub(super) fn reciprocal(&self) -> Vec3A {
        #[cold]
        #[inline(never)]
        fn kept_from_zero(direction: Vec3A, least: Vec3A) -> Vec3A {
            direction.abs().max(least).copysign(direction)
        }
        let Self { mut direction, .. } = *self;
        let least = Slabs::LEAST_COMPONENT * largest(direction.abs());
        if direction.abs().cmplt(least).any() {
            direction = kept_from_zero(direction, least);
        }
        direction.recip()
    }

    /// The axes in turned order, as [`Axis::order`](crate::geometry::Axis::order) gives them.
    #[inline(always)]
    pub(super) fn order(&self) -> &'static Order {
        const X: Order = Order::new([1, 2, 0]);
        const Y: Order = Order::new([2, 0, 1]);
        const Z: Order = Order::new([0, 1, 2]);
        // If it runs along several axes as much, the first counts.
        const BY_LONGEST: &[Order; 8] = &[X, X, Y, X, Z, X, Y, X];
        let speed = self.direction.abs();
        &BY_LONGEST[speed.cmpeq(largest(speed)).bitmask() as usize & 7]
    }

    /// What [`margin`](crate::kernel::margin) gives, in every lane.
    #[inline(always)]
    pub(super) fn margin(&self, size: Vec3A) -> Vec3A {
        ROUNDING * (largest(self.origin.abs()) + size)
    }

    /// The same for boxes whose contents are reached through inverse transforms.
    #[inline(always)]
    pub(super) fn margin_through_transforms(&self, bounds: &Aabb) -> Vec3A {
        let (min, max) = (Vec3A::from(bounds.min), Vec3A::from(bounds.max));
        let reach = largest((min - self.origin).abs().max((max - self.origin).abs()));
        self.margin(largest(min.abs().max(max.abs()))) + TRANSFORM_ROUNDING * reach
    }
}
