//! Rays, planes and simple shapes.

use raypick_core::{Plane, Ray, Shape};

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

/// `size` is its radius.
pub const RAYPICK_SHAPE_SPHERE: u32 = 1;
/// A box along the axes. `size` is half of each side.
pub const RAYPICK_SHAPE_CUBOID: u32 = 2;
/// Along y. `size` is the distance from its middle to the centre of each end, and then its radius.
pub const RAYPICK_SHAPE_CAPSULE: u32 = 3;

/// A solid around the origin of its node, which is exact under any transform.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct RaypickShape {
    /// A `RAYPICK_SHAPE_` constant, or zero for none.
    pub kind: u32,
    /// As many numbers as its kind has.
    pub size: [f32; 3],
}

impl RaypickShape {
    pub(crate) fn new(shape: Option<Shape>) -> Self {
        let (kind, size) = match shape {
            Some(Shape::Sphere { radius }) => (RAYPICK_SHAPE_SPHERE, [radius, 0.0, 0.0]),
            Some(Shape::Cuboid { half_size }) => (RAYPICK_SHAPE_CUBOID, half_size.into()),
            Some(Shape::Capsule { half_height, radius }) => {
                (RAYPICK_SHAPE_CAPSULE, [half_height, radius, 0.0])
            }
            _ => return Self::default(),
        };
        Self { kind, size }
    }

    pub(crate) fn get(&self) -> Result<Option<Shape>> {
        let [first, second, _] = self.size;
        Ok(Some(match self.kind {
            0 => return Ok(None),
            RAYPICK_SHAPE_SPHERE => Shape::Sphere { radius: first },
            RAYPICK_SHAPE_CUBOID => Shape::Cuboid { half_size: self.size.into() },
            RAYPICK_SHAPE_CAPSULE => Shape::Capsule { half_height: first, radius: second },
            _ => return Err(Stop(RAYPICK_ERROR_ARGUMENT)),
        }))
    }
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

    /// Calls `then` with the core's form of these planes, whose normals have unit length.
    ///
    /// C's array cannot be changed and there is no heap, so the copies are on the stack, which
    /// gives at most four times the room that they need.
    pub(crate) fn with_normalized(planes: &[Self], then: WithPlanes<'_>) -> Result {
        match planes.len() {
            0 => then(&[]),
            1..=4 => on_stack::<4>(planes, then),
            5..=16 => on_stack::<16>(planes, then),
            17..=64 => on_stack::<64>(planes, then),
            65..=256 => on_stack::<256>(planes, then),
            257..=1024 => on_stack::<1024>(planes, then),
            1025..=4096 => on_stack::<4096>(planes, then),
            _ => Err(Stop(RAYPICK_ERROR_SIZE)),
        }
    }
}

type WithPlanes<'a> = &'a mut dyn FnMut(&[Plane]) -> Result;

/// Inlined, the largest array would be part of every query's stack.
#[inline(never)]
fn on_stack<const N: usize>(planes: &[RaypickPlane], then: WithPlanes<'_>) -> Result {
    normalize_into(&mut heapless::Vec::<Plane, N>::new(), planes, then)
}

/// Inlined, this would be in flash once for each size.
#[inline(never)]
fn normalize_into(
    copies: &mut heapless::VecView<Plane>,
    planes: &[RaypickPlane],
    then: WithPlanes<'_>,
) -> Result {
    for plane in planes {
        copies.push(plane.get()?).map_err(|_| Stop(RAYPICK_ERROR_SIZE))?;
    }
    then(copies)
}
