//! How a call went.

use core::ffi::c_char;
use core::mem::MaybeUninit;

use raypick_core::Error;

/// `RAYPICK_OK`, `RAYPICK_NOTHING`, `RAYPICK_MORE`, or a negative `RAYPICK_ERROR_`. Later releases
/// may add errors.
pub type RaypickStatus = i32;

/// Done, or found.
pub const RAYPICK_OK: RaypickStatus = 0;
/// The question was sound, and nothing answers it: a miss.
pub const RAYPICK_NOTHING: RaypickStatus = 1;
/// The array is full, and there were more results.
pub const RAYPICK_MORE: RaypickStatus = 2;
/// A pointer is null.
pub const RAYPICK_ERROR_NULL: RaypickStatus = -1;
/// A number is NaN, infinite or outside what it can mean, or a `reserved` field is not zero.
pub const RAYPICK_ERROR_ARGUMENT: RaypickStatus = -2;
/// Some memory is too short, or an array has the wrong length.
pub const RAYPICK_ERROR_SIZE: RaypickStatus = -3;
/// The model, camera, scene or ID buffer has not been set up.
pub const RAYPICK_ERROR_UNINITIALIZED: RaypickStatus = -4;
/// The bytes do not begin as a baked model does.
pub const RAYPICK_ERROR_NOT_BAKED: RaypickStatus = -5;
/// The baked model is cut short or changed.
pub const RAYPICK_ERROR_DAMAGED: RaypickStatus = -6;
/// The model or the query needs a later release, or a feature that this build leaves out.
pub const RAYPICK_ERROR_UNSUPPORTED: RaypickStatus = -7;
/// A camera's matrix has no inverse.
pub const RAYPICK_ERROR_SINGULAR: RaypickStatus = -8;
/// The model has no such node or part.
pub const RAYPICK_ERROR_NOT_FOUND: RaypickStatus = -9;
/// The scene has no room for another instance.
pub const RAYPICK_ERROR_FULL: RaypickStatus = -10;
/// The instance is not in the scene, or the scene has changed since the ID buffer was drawn.
pub const RAYPICK_ERROR_STALE: RaypickStatus = -11;
/// The instance cannot be posed, or its parts changed, until it has a pose buffer that holds them.
pub const RAYPICK_ERROR_NO_POSE_BUFFER: RaypickStatus = -12;

/// A few words of English for any status. The text lasts for ever.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_status_text(status: RaypickStatus) -> *const c_char {
    let text = match status {
        RAYPICK_OK => c"ok",
        RAYPICK_NOTHING => c"nothing was found",
        RAYPICK_MORE => c"there are more results than fit",
        RAYPICK_ERROR_NULL => c"a pointer is null",
        RAYPICK_ERROR_ARGUMENT => c"an argument is not finite, or is out of range",
        RAYPICK_ERROR_SIZE => c"a buffer has the wrong size",
        RAYPICK_ERROR_UNINITIALIZED => c"an object has not been set up",
        RAYPICK_ERROR_NOT_BAKED => c"not a baked raypick model",
        RAYPICK_ERROR_DAMAGED => c"the baked model is damaged or cut short",
        RAYPICK_ERROR_UNSUPPORTED => c"this build of raypick lacks something that is needed",
        RAYPICK_ERROR_SINGULAR => c"a camera matrix is singular",
        RAYPICK_ERROR_NOT_FOUND => c"the model has no such node or part",
        RAYPICK_ERROR_FULL => c"the scene is full",
        RAYPICK_ERROR_STALE => c"the instance or the ID buffer is stale",
        RAYPICK_ERROR_NO_POSE_BUFFER => c"the instance has no pose buffer",
        _ => c"unknown status",
    };
    text.as_ptr()
}

/// Any status but `RAYPICK_OK`, so that `?` can return it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stop(pub(crate) RaypickStatus);

pub(crate) type Result<T = ()> = core::result::Result<T, Stop>;

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self(match error {
            Error::BufferSize { .. } => RAYPICK_ERROR_SIZE,
            Error::NotBaked => RAYPICK_ERROR_NOT_BAKED,
            Error::Damaged(_) => RAYPICK_ERROR_DAMAGED,
            Error::UnsupportedVersion(_) | Error::Unsupported(_) => RAYPICK_ERROR_UNSUPPORTED,
            Error::SingularCamera(_) => RAYPICK_ERROR_SINGULAR,
            Error::NoSuchNode(_) | Error::NoSuchPart(_) => RAYPICK_ERROR_NOT_FOUND,
            Error::SceneFull => RAYPICK_ERROR_FULL,
            Error::StaleId => RAYPICK_ERROR_STALE,
            Error::NoPoseBuffer | Error::NotInPose(_) => RAYPICK_ERROR_NO_POSE_BUFFER,
            _ => RAYPICK_ERROR_ARGUMENT,
        })
    }
}

/// Runs the body of a function that has no result.
#[inline(always)]
pub(crate) fn run(body: impl FnOnce() -> Result) -> RaypickStatus {
    body().map_or_else(|stop| stop.0, |()| RAYPICK_OK)
}

/// Runs the body of a function that has one, if there is somewhere to put it.
#[inline(always)]
pub(crate) fn answer<T>(
    out: Option<&mut MaybeUninit<T>>,
    body: impl FnOnce() -> Result<T>,
) -> RaypickStatus {
    run(|| {
        given(out)?.write(body()?);
        Ok(())
    })
}

/// An argument that may not be null.
pub(crate) fn given<T>(pointer: Option<T>) -> Result<T> {
    pointer.ok_or(Stop(RAYPICK_ERROR_NULL))
}

/// A result that may be a miss.
pub(crate) fn found<T>(result: Option<T>) -> Result<T> {
    result.ok_or(Stop(RAYPICK_NOTHING))
}

pub(crate) fn ensure(condition: bool, otherwise: RaypickStatus) -> Result {
    if condition { Ok(()) } else { Err(Stop(otherwise)) }
}

/// The status of a query that has put `count` results in an array.
pub(crate) fn listed(count: usize, overflowed: bool) -> Result {
    ensure(!overflowed, RAYPICK_MORE)?;
    ensure(count > 0, RAYPICK_NOTHING)
}
