//! What a query finds.

use core::mem::MaybeUninit;

use raypick_core::{Hit, Hits, InstanceId, Side};

use crate::memory::{fill, room};
use crate::model::RAYPICK_NONE;
use crate::scene::RaypickInstance;
use crate::status::*;

/// In a hit's `flags`: the surface is seen from the side that its normal points away from.
pub const RAYPICK_HIT_BACK: u32 = 1;

/// A point that was picked.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct RaypickHit {
    /// Zero for a model that is picked without a scene.
    pub instance: RaypickInstance,
    /// The part of its model.
    pub part: u32,
    /// The node that places that part.
    pub node: u32,
    /// Which of the node's meshes it is.
    pub primitive: u32,
    /// The index of the triangle in its source mesh, or that of the line or the point.
    /// `RAYPICK_NONE` for a sphere, a shape or a cap.
    pub triangle: u32,
    /// From the ray's origin. A camera's rays start on its near plane.
    pub distance: f32,
    /// In the world.
    pub point: [f32; 3],
    /// The unit normal of the triangle's front, or of the sphere's outside, in the world.
    pub normal: [f32; 3],
    /// The weights of the triangle's corners. On an edge one is zero, and on a vertex two are.
    pub barycentric: [f32; 3],
    /// From the cursor to the point, in screen pixels. Zero except for a touch.
    pub offset: f32,
    /// `RAYPICK_HIT_` bits. Later releases may set others.
    pub flags: u32,
    reserved: [u32; 6],
}

impl RaypickHit {
    /// Firmware needs it for the filter and for the result, and keeps one copy.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn new(hit: &Hit) -> Self {
        Self {
            instance: if hit.instance == InstanceId::NONE { 0 } else { hit.instance.to_bits() },
            part: hit.part.0,
            node: hit.node.0,
            primitive: hit.primitive,
            triangle: hit.triangle.unwrap_or(RAYPICK_NONE),
            distance: hit.distance,
            point: hit.point.into(),
            normal: hit.normal.into(),
            barycentric: hit.barycentric.into(),
            offset: hit.offset,
            flags: if hit.side == Side::Back { RAYPICK_HIT_BACK } else { 0 },
            reserved: [0; _],
        }
    }
}

/// Lends C's array to a query as an array of the core's hits, which are no larger, and then
/// converts those in place.
///
/// # Safety
/// `hits` has room for `capacity`.
pub(crate) unsafe fn list_hits(
    hits: *mut RaypickHit,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    query: impl FnOnce(&mut [Hit]) -> Hits<'_>,
) -> Result {
    const { assert!(size_of::<Hit>() <= size_of::<RaypickHit>()) };
    const { assert!(align_of::<Hit>() <= align_of::<RaypickHit>()) };
    let count = given(count)?;
    // SAFETY: the caller's promise.
    let hits = unsafe { room(hits, capacity) }?.as_mut_ptr().cast::<RaypickHit>();

    // SAFETY: as many of the core's hits fit in the same memory.
    let list = query(fill(unsafe { room(hits.cast(), capacity) }?, Hit::default));
    let (len, overflowed) = (list.len().min(capacity), list.overflowed());
    for index in (0..len).rev() {
        // SAFETY: both places are in the array. Going from the last, each write covers only hits
        // that have been read.
        unsafe { hits.add(index).write(RaypickHit::new(&hits.cast::<Hit>().add(index).read())) };
    }
    listed(*count.write(len), overflowed)
}
