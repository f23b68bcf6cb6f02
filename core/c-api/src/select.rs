//! Selecting with a rectangle or a lasso.

use core::mem::MaybeUninit;

use raypick_core::Region;

use crate::camera::RaypickCamera;
use crate::memory::{array, room};
use crate::options::{RAYPICK_CROSSING, RaypickOptions, Rules};
use crate::scene::{RaypickInstance, RaypickScene};
use crate::status::*;

/// A part that was selected.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickSelected {
    /// The instance.
    pub instance: RaypickInstance,
    /// The part of its model.
    pub part: u32,
    /// The node that places that part.
    pub node: u32,
    /// Which of the node's meshes it is.
    pub primitive: u32,
    reserved: [u32; 3],
}

fn select(
    scene: Option<&RaypickScene>,
    region: Region<'_>,
    rules: Rules<'_>,
    parts: &mut [MaybeUninit<RaypickSelected>],
    count: Option<&mut MaybeUninit<usize>>,
) -> Result {
    let (scene, count) = (given(scene)?.get()?, given(count)?);
    let region = if rules.has(RAYPICK_CROSSING) { region.crossing() } else { region };
    rules.ask(region, |query| {
        let mut total = 0_usize;
        scene.select(query, |instance, part| {
            if let Some(place) = parts.get_mut(total) {
                place.write(RaypickSelected {
                    instance: instance.to_bits(),
                    part: part.id().0,
                    node: part.node().0,
                    primitive: part.primitive(),
                    reserved: [0; _],
                });
            }
            total = total.saturating_add(1);
        });
        listed(*count.write(total.min(parts.len())), total > parts.len())
    })
}

/// The parts that are wholly inside the rectangle between two cursor positions, hidden parts too,
/// in no particular order. `RAYPICK_NOTHING` if there are none, and `RAYPICK_MORE` if only
/// `capacity` of them fit. Unless there is an error, `count` is the number written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_select_rectangle(
    scene: Option<&RaypickScene>,
    camera: Option<&RaypickCamera>,
    from: Option<&[f32; 2]>,
    to: Option<&[f32; 2]>,
    options: Option<&RaypickOptions>,
    parts: *mut RaypickSelected,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RaypickStatus {
    run(|| {
        let camera = given(camera)?.get()?;
        // SAFETY: `capacity` is the length of `parts`.
        let parts = unsafe { room(parts, capacity) }?;
        let region = Region::rectangle(&camera, *given(from)?, *given(to)?)?;
        // SAFETY: C vouches for the pointers in its options.
        let rules = unsafe { Rules::new(options) }?;
        select(scene, region, rules, parts, count)
    })
}

/// The same for the polygon through three or more cursor positions, which may be concave. `points`
/// has an x and a y for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_select_lasso(
    scene: Option<&RaypickScene>,
    camera: Option<&RaypickCamera>,
    points: *const f32,
    point_count: usize,
    options: Option<&RaypickOptions>,
    parts: *mut RaypickSelected,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RaypickStatus {
    run(|| {
        let camera = given(camera)?.get()?;
        // SAFETY: each array comes with its length.
        let (points, parts) =
            unsafe { (array(points.cast(), point_count)?, room(parts, capacity)?) };
        // SAFETY: C vouches for the pointers in its options.
        let rules = unsafe { Rules::new(options) }?;
        select(scene, Region::lasso(&camera, points)?, rules, parts, count)
    })
}
