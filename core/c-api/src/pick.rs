//! Picking with a ray or a finger.

use core::mem::MaybeUninit;

use raypick_core::Fingertip;

use crate::camera::RaypickCamera;
use crate::hit::{RaypickHit, list_hits};
use crate::model::RaypickModel;
use crate::options::{RaypickOptions, Rules};
use crate::scene::RaypickScene;
use crate::shapes::RaypickRay;
use crate::status::*;

/// The closest hit along a ray, or `RAYPICK_NOTHING`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_pick(
    scene: Option<&RaypickScene>,
    ray: Option<&RaypickRay>,
    options: Option<&RaypickOptions>,
    hit: Option<&mut MaybeUninit<RaypickHit>>,
) -> RaypickStatus {
    answer(hit, || {
        let (scene, ray) = (given(scene)?.get()?, given(ray)?.get()?);
        // SAFETY: C vouches for the pointers in its options.
        let rules = unsafe { Rules::new(options) }?;
        rules.cast(ray, |query| found(scene.pick(query).as_ref()).map(RaypickHit::new))
    })
}

/// `RAYPICK_OK` if a ray hits anything, or `RAYPICK_NOTHING`. It stops at the first hit it finds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_pick_any(
    scene: Option<&RaypickScene>,
    ray: Option<&RaypickRay>,
    options: Option<&RaypickOptions>,
) -> RaypickStatus {
    run(|| {
        let (scene, ray) = (given(scene)?.get()?, given(ray)?.get()?);
        // SAFETY: C vouches for the pointers in its options.
        let rules = unsafe { Rules::new(options) }?;
        rules.cast(ray, |query| ensure(scene.pick_any(query), RAYPICK_NOTHING))
    })
}

/// Every hit along a ray, nearest first. `RAYPICK_MORE` if only the nearest `capacity` fit. Unless
/// there is an error, `count` is the number written, and the rest of the array holds no meaning.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_pick_all(
    scene: Option<&RaypickScene>,
    ray: Option<&RaypickRay>,
    options: Option<&RaypickOptions>,
    hits: *mut RaypickHit,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RaypickStatus {
    run(|| {
        let (scene, ray) = (given(scene)?.get()?, given(ray)?.get()?);
        // SAFETY: C vouches for the pointers in its options.
        let rules = unsafe { Rules::new(options) }?;
        rules.cast(ray, |query| {
            // SAFETY: `capacity` is the length of `hits`.
            unsafe { list_hits(hits, capacity, count, |buffer| scene.pick_all(query, buffer)) }
        })
    })
}

/// For a section view: the hit on the cap of a closed part, if the ray comes through a clip plane
/// where that cuts the part, or `RAYPICK_NOTHING`. Nothing is nearer, so try this before
/// `raypick_pick`. The hit has no triangle, and its normal points out of the cut.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_pick_cap(
    scene: Option<&RaypickScene>,
    ray: Option<&RaypickRay>,
    options: Option<&RaypickOptions>,
    hit: Option<&mut MaybeUninit<RaypickHit>>,
) -> RaypickStatus {
    answer(hit, || {
        let (scene, ray) = (given(scene)?.get()?, given(ray)?.get()?);
        // SAFETY: C vouches for the pointers in its options.
        let rules = unsafe { Rules::new(options) }?;
        rules.ask(ray, |query| found(scene.pick_cap(query).as_ref()).map(RaypickHit::new))
    })
}

/// As `raypick_pick`, for one model at rest, with no scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_pick_model(
    model: Option<&RaypickModel>,
    transform: Option<&[f32; 16]>,
    ray: Option<&RaypickRay>,
    options: Option<&RaypickOptions>,
    hit: Option<&mut MaybeUninit<RaypickHit>>,
) -> RaypickStatus {
    answer(hit, || {
        let (model, transform) = (given(model)?.get()?, given(transform)?);
        // SAFETY: C vouches for the pointers in its options.
        let rules = unsafe { Rules::new(options) }?;
        rules.cast(given(ray)?.get()?, |query| {
            found(model.pick_at(*transform, query)?.as_ref()).map(RaypickHit::new)
        })
    })
}

/// What a finger of `radius` screen pixels touches: the hit under its centre, or else the visible
/// point that is nearest to that on the screen, or `RAYPICK_NOTHING`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_touch(
    scene: Option<&RaypickScene>,
    camera: Option<&RaypickCamera>,
    x: f32,
    y: f32,
    radius: f32,
    options: Option<&RaypickOptions>,
    hit: Option<&mut MaybeUninit<RaypickHit>>,
) -> RaypickStatus {
    answer(hit, || {
        let (scene, camera) = (given(scene)?.get()?, given(camera)?.get()?);
        let finger = Fingertip::new(&camera, [x, y], radius)?;
        // SAFETY: C vouches for the pointers in its options.
        let rules = unsafe { Rules::new(options) }?;
        let finger = rules.snap().map_or(finger, |snap| finger.snap(snap));
        rules.ask(finger, |query| found(scene.touch(query).as_ref()).map(RaypickHit::new))
    })
}

/// The nearest point of every part under a finger, occluded parts too: by offset, and then by
/// distance. The array is filled as by `raypick_pick_all`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_touch_all(
    scene: Option<&RaypickScene>,
    camera: Option<&RaypickCamera>,
    x: f32,
    y: f32,
    radius: f32,
    options: Option<&RaypickOptions>,
    hits: *mut RaypickHit,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RaypickStatus {
    run(|| {
        let (scene, camera) = (given(scene)?.get()?, given(camera)?.get()?);
        // SAFETY: C vouches for the pointers in its options.
        let rules = unsafe { Rules::new(options) }?;
        rules.ask(Fingertip::new(&camera, [x, y], radius)?, |query| {
            // SAFETY: `capacity` is the length of `hits`.
            unsafe { list_hits(hits, capacity, count, |buffer| scene.touch_all(query, buffer)) }
        })
    })
}
