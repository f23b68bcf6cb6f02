//! A finger with preferences, and snapping.

use core::mem::MaybeUninit;

use raypick_core::{Camera, Fingertip, Snap};

use crate::camera::RaypickCamera;
use crate::hit::RaypickHit;
use crate::memory::array;
use crate::options::{RAYPICK_SNAP_EDGE, RAYPICK_SNAP_VERTEX, RaypickOptions, Rules};
use crate::scene::RaypickScene;
use crate::status::*;

/// A kind for `raypick_snap`, beside `RAYPICK_SNAP_VERTEX` and `RAYPICK_SNAP_EDGE`: a point of a sharp
/// edge. This and the next three need a model that was baked with its details, and are no option's flags.
pub const RAYPICK_SNAP_CREASE: u32 = 32;
/// Where creases meet, end or turn sharply.
pub const RAYPICK_SNAP_CORNER: u32 = 64;
/// The middle of a chain of creases between corners.
pub const RAYPICK_SNAP_MIDPOINT: u32 = 128;
/// The centre of a chain that is a circle or an arc.
pub const RAYPICK_SNAP_CENTER: u32 = 256;

const KINDS: [(u32, Snap); 6] = [
    (RAYPICK_SNAP_VERTEX, Snap::Vertex),
    (RAYPICK_SNAP_EDGE, Snap::Edge),
    (RAYPICK_SNAP_CREASE, Snap::Crease),
    (RAYPICK_SNAP_CORNER, Snap::Corner),
    (RAYPICK_SNAP_MIDPOINT, Snap::Midpoint),
    (RAYPICK_SNAP_CENTER, Snap::Center),
];

/// A disc on the screen. Start from `{0}`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickFingertip {
    /// The cursor.
    pub center: [f32; 2],
    /// In screen pixels.
    pub radius: f32,
    /// Points are discs of so many pixels across. Of those that cover the centre, the front one wins.
    pub point_size: f32,
    /// What is on one of these, and has a visible edge within the radius, wins over anything else.
    pub preferred_layers: u32,
    /// Must be zero.
    pub reserved: [u32; 7],
}

impl RaypickFingertip {
    fn get<'a>(&self, camera: &'a Camera) -> Result<Fingertip<'a>> {
        ensure(self.reserved == [0; _], RAYPICK_ERROR_ARGUMENT)?;
        ensure(cfg!(feature = "lines") || self.point_size == 0.0, RAYPICK_ERROR_UNSUPPORTED)?;
        let finger =
            Fingertip::new(camera, self.center, self.radius)?.prefer_layers(self.preferred_layers);
        #[cfg(feature = "lines")]
        let finger = finger.point_size(self.point_size)?;
        Ok(finger)
    }
}

/// What a finger has snapped to.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickSnapped {
    /// The point. For a centre, the triangle is one at its circle.
    pub hit: RaypickHit,
    /// A `RAYPICK_SNAP_` constant.
    pub kind: u32,
    /// The corners of the triangle, from 0 to 2, between which the edge runs. A vertex has the same
    /// one twice.
    pub edge: [u32; 2],
    /// That of the circle of a centre, or of the circle that a crease or a midpoint is on. Zero if
    /// there is none.
    pub radius: f32,
    /// The circle's centre, in the world.
    pub center: [f32; 3],
    /// The unit normal of its plane.
    pub axis: [f32; 3],
    reserved: [u32; 6],
}

/// As `raypick_touch`, for a finger that has a size for points, or layers that it prefers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_touch_with(
    scene: Option<&RaypickScene>,
    camera: Option<&RaypickCamera>,
    finger: Option<&RaypickFingertip>,
    options: Option<&RaypickOptions>,
    hit: Option<&mut MaybeUninit<RaypickHit>>,
) -> RaypickStatus {
    answer(hit, || {
        let (scene, camera) = (given(scene)?.get()?, given(camera)?.get()?);
        // SAFETY: C vouches for the pointers in its options.
        let (finger, rules) = (given(finger)?.get(&camera)?, unsafe { Rules::new(options) }?);
        let finger = rules.snap().map_or(finger, |snap| finger.snap(snap));
        rules.ask(finger, |query| found(scene.touch(query).as_ref()).map(RaypickHit::new))
    })
}

/// Snaps a finger to the first of some `RAYPICK_SNAP_` kinds that it has a visible one of within its
/// radius, or gives `RAYPICK_NOTHING`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_snap(
    scene: Option<&RaypickScene>,
    camera: Option<&RaypickCamera>,
    finger: Option<&RaypickFingertip>,
    kinds: *const u32,
    kind_count: usize,
    options: Option<&RaypickOptions>,
    snapped: Option<&mut MaybeUninit<RaypickSnapped>>,
) -> RaypickStatus {
    answer(snapped, || {
        let (scene, camera) = (given(scene)?.get()?, given(camera)?.get()?);
        // SAFETY: the array comes with its length, and C vouches for the pointers in its options.
        let (numbers, rules) = unsafe { (array(kinds, kind_count)?, Rules::new(options)?) };
        let mut kinds = heapless::Vec::<Snap, { KINDS.len() }>::new();
        for number in numbers {
            let (_, kind) =
                KINDS.iter().find(|it| it.0 == *number).ok_or(Stop(RAYPICK_ERROR_ARGUMENT))?;
            if !kinds.contains(kind) {
                let _ = kinds.push(*kind);
            }
        }
        let snapped =
            rules.ask(given(finger)?.get(&camera)?, |query| found(scene.snap(query, &kinds)))?;
        let (radius, center, axis) = snapped
            .circle
            .map(|it| (it.radius, it.center.into(), it.axis.into()))
            .unwrap_or_default();
        Ok(RaypickSnapped {
            hit: RaypickHit::new(&snapped.hit),
            kind: found(KINDS.iter().find(|it| it.1 == snapped.kind))?.0,
            edge: snapped.edge.map(|corner| corner as u32),
            radius,
            center,
            axis,
            reserved: [0; _],
        })
    })
}
