//! Queries that C writes.

use core::ffi::c_void;

use raypick_core::glam::Vec3;
use raypick_core::{Aabb, Flow, InstanceId, Part, Primitive, SceneVisitor, Shape, Sphere};

use crate::model::RAYPICK_NONE;
use crate::near::{RaypickFlow, flow};
use crate::options::{RaypickOptions, Rules};
use crate::scene::{RaypickInstance, RaypickScene};
use crate::shapes::RaypickShape;
use crate::status::*;

/// `points` has three corners.
pub const RAYPICK_PRIMITIVE_TRIANGLE: u32 = 0;
/// Of a part that was baked without its triangles. `points` has its centre.
pub const RAYPICK_PRIMITIVE_SPHERE: u32 = 1;
/// `points` has its two ends.
pub const RAYPICK_PRIMITIVE_LINE: u32 = 2;
/// `points` has the one.
pub const RAYPICK_PRIMITIVE_POINT: u32 = 3;
/// `points` has the columns of its transform: its x, y and z axes, and its middle.
pub const RAYPICK_PRIMITIVE_SHAPE: u32 = 4;

/// The least piece of a part, in the world.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickPrimitive {
    /// The instance.
    pub instance: RaypickInstance,
    /// The part of its model.
    pub part: u32,
    /// A `RAYPICK_PRIMITIVE_` constant. Later releases may add others.
    pub kind: u32,
    /// In its source mesh, or `RAYPICK_NONE`.
    pub index: u32,
    /// As many as its kind has.
    pub points: [[f32; 3]; 4],
    /// For a shape or a sphere.
    pub shape: RaypickShape,
    reserved: [u32; 3],
}

/// A query of your own. Its functions have the duties of a `RaypickFilter`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickVisitor {
    /// Says whether anything in a box of the world may be of interest, given its lowest and highest
    /// corners. Which boxes there are, and their order, may change in any release.
    pub enter: Option<
        unsafe extern "C" fn(low: *const f32, high: *const f32, context: *mut c_void) -> bool,
    >,
    /// Is shown each primitive that is only in boxes which were entered, once, and maybe others.
    pub visit: Option<
        unsafe extern "C" fn(
            primitive: *const RaypickPrimitive,
            context: *mut c_void,
        ) -> RaypickFlow,
    >,
    /// Passed to both.
    pub context: *mut c_void,
}

/// One whose functions have been vouched for.
#[derive(Clone, Copy)]
struct Vouched(RaypickVisitor);

impl SceneVisitor for Vouched {
    fn enter(&mut self, bounds: &Aabb) -> bool {
        let (low, high) = (bounds.min.to_array(), bounds.max.to_array());
        // SAFETY: the promise made to `raypick_visit`.
        self.0.enter.is_some_and(|it| unsafe { it(low.as_ptr(), high.as_ptr(), self.0.context) })
    }

    fn visit(&mut self, instance: InstanceId, part: &Part<'_>, primitive: &Primitive) -> Flow {
        let (kind, index, given, shape): (_, _, &[Vec3], _) = match primitive {
            Primitive::Triangle(index, it) => {
                (RAYPICK_PRIMITIVE_TRIANGLE, *index, &it.corners, None)
            }
            Primitive::Line(index, ends) => (RAYPICK_PRIMITIVE_LINE, *index, ends, None),
            Primitive::Point(index, point) => (RAYPICK_PRIMITIVE_POINT, *index, &[*point], None),
            &Primitive::Sphere(Sphere { center, radius }) => {
                (RAYPICK_PRIMITIVE_SPHERE, RAYPICK_NONE, &[center], Some(Shape::Sphere { radius }))
            }
            Primitive::Shape(shape, it) => (
                RAYPICK_PRIMITIVE_SHAPE,
                RAYPICK_NONE,
                &it.to_cols_array_2d().map(Vec3::from),
                Some(*shape),
            ),
            _ => return Flow::Continue,
        };
        let points = core::array::from_fn(|nth| given.get(nth).copied().unwrap_or_default().into());
        let (instance, part, shape) = (instance.to_bits(), part.id().0, RaypickShape::new(shape));
        let shown =
            RaypickPrimitive { instance, part, kind, index, points, shape, reserved: [0; _] };
        // SAFETY: the same.
        self.0.visit.map_or(Flow::Stop, |it| flow(unsafe { it(&shown, self.0.context) }))
    }
}

/// Runs a query of your own. Layers apply, what a clip plane wholly removes is left out, and a filter
/// is asked about the middle of each primitive. Nothing is culled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_visit(
    scene: Option<&RaypickScene>,
    visitor: Option<&RaypickVisitor>,
    options: Option<&RaypickOptions>,
) -> RaypickStatus {
    run(|| {
        let (scene, visitor) = (given(scene)?.get()?, *given(visitor)?);
        given(visitor.enter.and(visitor.visit))?;
        // SAFETY: C vouches for the pointers in its options, and in its visitor.
        let rules = unsafe { Rules::new(options) }?;
        rules.ask(Vouched(visitor), |query| {
            scene.visit(query);
            Ok(())
        })
    })
}
