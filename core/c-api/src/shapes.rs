//! Rays and planes.

use raypick_core::{Plane, Ray};

use crate::status::*;

/// A ray, and the range of distances along it that count.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickRay {
    /// Where distances are measured from.
    pub origin: [f32; 3],
    /// Of any length but zero. Distances are in world units, whatever that is.
    pub direction: [f32; 3],
    /// The least distance.
    pub start: f32,
    /// The greatest distance, which must be above `start`. `FLT_MAX` or infinity for no limit.
    pub end: f32,
}

/// A plane. Used for clipping, it keeps the side that its normal points to.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickPlane {
    /// Of any length but zero.
    pub normal: [f32; 3],
    /// Any point of the plane.
    pub point: [f32; 3],
}

impl RaypickRay {
    pub(crate) fn new(ray: &Ray) -> Self {
        let (origin, direction) = (ray.origin().into(), ray.direction().into());
        Self { origin, direction, start: ray.start(), end: ray.end() }
    }

    pub(crate) fn get(&self) -> Result<Ray> {
        // An initialiser that leaves out `end` would otherwise miss everything, in silence.
        ensure(self.start < self.end, RAYPICK_ERROR_ARGUMENT)?;
        Ok(Ray::new(self.origin, self.direction)?.within(self.start, self.end))
    }
}

impl RaypickPlane {
    pub(crate) fn get(&self) -> Result<Plane> {
        Ok(Plane::new(self.point, self.normal)?)
    }

    /// The planes, in place. Clipping does not need normals of unit length.
    pub(crate) fn for_clipping(planes: &[Self]) -> Result<&[Plane]> {
        const { assert!(size_of::<Self>() == size_of::<Plane>() && align_of::<Plane>() == 4) };
        planes.iter().try_for_each(|plane| plane.get().map(drop))?;
        // SAFETY: `Plane` is `repr(C)`, with the same six floats.
        Ok(unsafe { core::slice::from_raw_parts(planes.as_ptr().cast(), planes.len()) })
    }
}
