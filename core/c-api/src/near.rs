//! Nearest points, overlaps and thick rays.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use raypick_core::glam::Vec3;
use raypick_core::{Aabb, Flow, ThickRay, Volume};

use crate::hit::RaypickHit;
use crate::model::RaypickModel;
use crate::options::{RaypickOptions, Rules};
use crate::scene::RaypickScene;
use crate::shapes::RaypickRay;
use crate::status::*;

/// All of space, around a centre.
pub const RAYPICK_VOLUME_AROUND: u32 = 0;
/// All that is within a radius of the centre.
pub const RAYPICK_VOLUME_SPHERE: u32 = 1;
/// All that is in a box along the world's axes.
pub const RAYPICK_VOLUME_CUBOID: u32 = 2;

/// A piece of the world. A hit's distance is from its centre, and its side is the one that is on.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickVolume {
    /// A `RAYPICK_VOLUME_` constant.
    pub kind: u32,
    /// Its middle.
    pub center: [f32; 3],
    /// Of a sphere.
    pub radius: f32,
    /// Half of each side of a box.
    pub half_size: [f32; 3],
}

impl RaypickVolume {
    fn get(&self) -> Result<Volume> {
        let (center, half) = (Vec3::from(self.center), Vec3::from(self.half_size));
        Ok(match self.kind {
            RAYPICK_VOLUME_AROUND => Volume::around(center),
            RAYPICK_VOLUME_SPHERE => Volume::sphere(center, self.radius),
            RAYPICK_VOLUME_CUBOID if half.cmpge(Vec3::ZERO).all() => {
                Volume::cuboid(Aabb::new(center - half, center + half))
            }
            _ => return Err(Stop(RAYPICK_ERROR_ARGUMENT)),
        }?)
    }
}

/// What a query that reports many things does next. Any other value stops it too.
pub type RaypickFlow = u32;

/// It goes on.
pub const RAYPICK_FLOW_CONTINUE: RaypickFlow = 0;
/// It leaves out the rest of this part.
pub const RAYPICK_FLOW_SKIP_PART: RaypickFlow = 1;
/// It ends.
pub const RAYPICK_FLOW_STOP: RaypickFlow = 2;

pub(crate) fn flow(flow: RaypickFlow) -> Flow {
    match flow {
        RAYPICK_FLOW_CONTINUE => Flow::Continue,
        RAYPICK_FLOW_SKIP_PART => Flow::SkipPart,
        RAYPICK_FLOW_STOP.. => Flow::Stop,
    }
}

/// Is given a hit. It has the duties of a `RaypickFilter`.
pub type RaypickFound =
    Option<unsafe extern "C" fn(hit: *const RaypickHit, context: *mut c_void) -> RaypickFlow>;

/// Of all that is in a volume, the point that is nearest to its centre, or `RAYPICK_NOTHING`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_nearest(
    scene: Option<&RaypickScene>,
    volume: Option<&RaypickVolume>,
    options: Option<&RaypickOptions>,
    hit: Option<&mut MaybeUninit<RaypickHit>>,
) -> RaypickStatus {
    answer(hit, || {
        let (scene, volume) = (given(scene)?.get()?, given(volume)?.get()?);
        // SAFETY: C vouches for the pointers in its options.
        let rules = unsafe { Rules::new(options) }?;
        rules.ask(volume, |query| found(scene.nearest(query).as_ref()).map(RaypickHit::new))
    })
}

/// The same for one model at rest, in model space, with no scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_nearest_model(
    model: Option<&RaypickModel>,
    volume: Option<&RaypickVolume>,
    options: Option<&RaypickOptions>,
    hit: Option<&mut MaybeUninit<RaypickHit>>,
) -> RaypickStatus {
    answer(hit, || {
        let (model, volume) = (given(model)?.get()?, given(volume)?.get()?);
        // SAFETY: C vouches for the pointers in its options.
        let rules = unsafe { Rules::new(options) }?;
        rules.ask(volume, |query| found(model.nearest(query).as_ref()).map(RaypickHit::new))
    })
}

/// Calls `each` with the nearest point of every triangle that touches a volume, part by part, in no
/// particular order. To list parts, return `RAYPICK_FLOW_SKIP_PART`. `RAYPICK_NOTHING` if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_overlap(
    scene: Option<&RaypickScene>,
    volume: Option<&RaypickVolume>,
    options: Option<&RaypickOptions>,
    each: RaypickFound,
    context: *mut c_void,
) -> RaypickStatus {
    run(|| {
        let (scene, volume, each) = (given(scene)?.get()?, given(volume)?.get()?, given(each)?);
        // SAFETY: C vouches for the pointers in its options.
        let rules = unsafe { Rules::new(options) }?;
        rules.ask(volume, |query| {
            let mut touches = false;
            scene.overlap(query, |hit| {
                touches = true;
                // SAFETY: C vouches that it can be called with its context.
                flow(unsafe { each(&RaypickHit::new(hit), context) })
            });
            ensure(touches, RAYPICK_NOTHING)
        })
    })
}

/// Where a ball that moves along a ray first touches something, or `RAYPICK_NOTHING`. The distance
/// is that of its centre, and the point is the contact. If it starts in contact, it hits at `start`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_sweep(
    scene: Option<&RaypickScene>,
    ray: Option<&RaypickRay>,
    radius: f32,
    options: Option<&RaypickOptions>,
    hit: Option<&mut MaybeUninit<RaypickHit>>,
) -> RaypickStatus {
    answer(hit, || {
        let (scene, ball) = (given(scene)?.get()?, ThickRay::new(given(ray)?.get()?, radius)?);
        // SAFETY: C vouches for the pointers in its options.
        let rules = unsafe { Rules::new(options) }?;
        rules.ask(ball, |query| found(scene.sweep(query).as_ref()).map(RaypickHit::new))
    })
}

/// `RAYPICK_OK` if it touches anything, or `RAYPICK_NOTHING`. It stops at the first contact it finds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_sweep_any(
    scene: Option<&RaypickScene>,
    ray: Option<&RaypickRay>,
    radius: f32,
    options: Option<&RaypickOptions>,
) -> RaypickStatus {
    run(|| {
        let (scene, ball) = (given(scene)?.get()?, ThickRay::new(given(ray)?.get()?, radius)?);
        // SAFETY: C vouches for the pointers in its options.
        let rules = unsafe { Rules::new(options) }?;
        rules.ask(ball, |query| ensure(scene.sweep_any(query), RAYPICK_NOTHING))
    })
}
