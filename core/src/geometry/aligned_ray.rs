//! A ray in vector registers, so that what is worked out for each axis is worked out at once.

use glam::{Vec3A, Vec3Swizzles};

use super::ray::LocalRay;
use super::transform::Transform;

/// A [`LocalRay`]. `Vec3A` is used only lane by lane, which gives the same bits on every target.
#[derive(Clone, Copy)]
pub(crate) struct AlignedRay {
    pub(crate) origin: Vec3A,
    pub(crate) direction: Vec3A,
}

impl AlignedRay {
    #[inline(always)]
    pub(crate) fn new(ray: &LocalRay) -> Self {
        Self { origin: ray.origin.into(), direction: ray.direction.into() }
    }

    /// The same for a ray that the caller has just stored, in two halves. Loading the direction at
    /// once would straddle them, and so wait until all the work before it was done.
    #[allow(unsafe_code, reason = "nothing else keeps the compiler from joining loads")]
    #[inline(always)]
    pub(crate) fn load(LocalRay { origin, direction }: &LocalRay) -> Self {
        // SAFETY: it comes from a reference.
        let x = unsafe { core::ptr::read_volatile(&direction.x) };
        Self { origin: (*origin).into(), direction: Vec3A::new(x, direction.y, direction.z) }
    }

    #[inline(always)]
    pub(crate) fn packed(&self) -> LocalRay {
        LocalRay { origin: self.origin.into(), direction: self.direction.into() }
    }

    /// As [`Transform::localize`], for a transform that is not singular.
    #[inline(always)]
    pub(crate) fn localized(&self, transform: Transform<'_>) -> Self {
        if transform.is_identity() {
            return *self;
        }
        let (translation, [x, y, z]) = transform.aligned_inverse();
        let localize = |v: Vec3A| x * v.xxx() + y * v.yyy() + z * v.zzz();
        Self { origin: localize(self.origin - translation), direction: localize(self.direction) }
    }
}
