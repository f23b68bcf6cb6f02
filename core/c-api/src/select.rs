//! Selecting with a rectangle, a lasso or a circle.

use core::mem::MaybeUninit;

use raypick_core::glam::Vec3;
use raypick_core::{Element, InstanceId, Part, Region};

use crate::camera::RaypickCamera;
use crate::id_buffer::RaypickIdBuffer;
use crate::memory::{array, room};
use crate::options::{RAYPICK_CROSSING, RaypickOptions, Rules};
use crate::scene::{RaypickInstance, RaypickScene};
use crate::status::*;

/// What a region selects: whole parts.
pub const RAYPICK_ELEMENT_PART: u32 = 0;
/// Triangles, lines and points.
pub const RAYPICK_ELEMENT_TRIANGLE: u32 = 1;
/// Vertices. A part that was baked without its details gives `RAYPICK_ERROR_UNSUPPORTED`.
pub const RAYPICK_ELEMENT_VERTEX: u32 = 2;
/// Faces, likewise.
pub const RAYPICK_ELEMENT_FACE: u32 = 3;

/// A shape on the screen, and what it selects. Start from `{0}`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickRegion {
    /// An x and a y for each cursor position.
    pub points: *const f32,
    /// One for the centre of a circle, two for opposite corners of a rectangle, or more for a lasso.
    pub point_count: usize,
    /// Unless it is null, only what can be seen counts, even triangles that are smaller than a pixel.
    /// It must cover the region, and have been drawn from the same scene, camera and options.
    pub visible: *const RaypickIdBuffer,
    /// Unless it is null, it has room for three floats for each that is selected, and is given where
    /// each vertex is in the world.
    pub positions: *mut f32,
    /// That of a circle, in screen pixels.
    pub radius: f32,
    /// `RAYPICK_ELEMENT_PART` or one of the three after it.
    pub elements: u32,
    /// Must be zero.
    pub reserved: [u32; 8],
}

/// A part that was selected, or an element of one.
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
    /// The index of the triangle, the vertex or the face. Zero for a whole part.
    pub element: u32,
    reserved: [u32; 2],
}

/// Being inlined, this leaves a program that selects only parts no code for elements.
#[inline(always)]
fn select(
    scene: Option<&RaypickScene>,
    (region, element): (Region<'_>, Option<Element>),
    rules: Rules<'_>,
    (parts, positions): (&mut [MaybeUninit<RaypickSelected>], &mut [MaybeUninit<[f32; 3]>]),
    count: Option<&mut MaybeUninit<usize>>,
) -> Result {
    let (scene, count) = (given(scene)?.get()?, given(count)?);
    let region = if rules.has(RAYPICK_CROSSING) { region.crossing() } else { region };
    let mut total = 0_usize;
    let mut add = |instance: InstanceId, part: &Part<'_>, element, position: Option<Vec3>| {
        if let Some((place, position)) = positions.get_mut(total).zip(position) {
            place.write(position.into());
        }
        if let Some(place) = parts.get_mut(total) {
            place.write(RaypickSelected {
                instance: instance.to_bits(),
                part: part.id().0,
                node: part.node().0,
                primitive: part.primitive(),
                element,
                reserved: [0; _],
            });
        }
        total = total.saturating_add(1);
    };
    match element {
        Some(element) => rules.ask(region, |query| {
            Ok(scene.select_elements(query, element, |id, part, it| {
                add(id, part, it.index, it.position);
            })?)
        }),
        None => rules.ask(region, |query| {
            scene.select(query, |instance, part| add(instance, &part, 0, None));
            Ok(())
        }),
    }?;
    listed(*count.write(total.min(parts.len())), total > parts.len())
}

/// The parts that are wholly inside the rectangle between two cursor positions, occluded parts too,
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
        select(scene, (region, None), rules, (parts, &mut []), count)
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
        select(scene, (Region::lasso(&camera, points)?, None), rules, (parts, &mut []), count)
    })
}

/// The same for any region, which may be a circle, and may select elements or only what is visible.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_select(
    scene: Option<&RaypickScene>,
    camera: Option<&RaypickCamera>,
    region: Option<&RaypickRegion>,
    options: Option<&RaypickOptions>,
    selected: *mut RaypickSelected,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RaypickStatus {
    run(|| {
        let camera = &given(camera)?.get()?;
        let RaypickRegion { points, point_count, visible, positions, radius, elements, reserved } =
            *given(region)?;
        let element = match (elements, reserved == [0; _]) {
            (RAYPICK_ELEMENT_PART, true) => None,
            (RAYPICK_ELEMENT_TRIANGLE, true) => Some(Element::Triangle),
            (RAYPICK_ELEMENT_VERTEX, true) => Some(Element::Vertex),
            (RAYPICK_ELEMENT_FACE, true) => Some(Element::Face),
            _ => return Err(Stop(RAYPICK_ERROR_ARGUMENT)),
        };
        // SAFETY: each array comes with its length.
        let (points, selected) =
            unsafe { (array(points.cast(), point_count)?, room(selected, capacity)?) };
        let mut region = match *points {
            [center] => Region::circle(camera, center, radius),
            [from, to] => Region::rectangle(camera, from, to),
            _ => Region::lasso(camera, points),
        }?;
        // SAFETY: C vouches for the pointers in its region and its options.
        let (buffer, rules) = unsafe { (visible.as_ref(), Rules::new(options)?) };
        if let Some(buffer) = buffer {
            // SAFETY: the promise made to `raypick_draw_ids`.
            region = region.visible(&unsafe { buffer.get() }?)?;
        }
        // SAFETY: unless it is null, it is as long as `selected`.
        let positions =
            unsafe { room(positions.cast(), if positions.is_null() { 0 } else { capacity }) }?;
        select(scene, (region, element), rules, (selected, positions), count)
    })
}
