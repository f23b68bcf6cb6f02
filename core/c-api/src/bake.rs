//! Baking a mesh that the program has made.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use raypick_core::{Baker, MeshData};

use crate::memory::{Arena, array, fill, room};
use crate::status::*;

/// Lets each instance set or move the mesh's vertices. None are welded, and triangles with no area
/// are kept for when they get one.
pub const RAYPICK_BAKE_DYNAMIC: u32 = 1;
/// Bakes several times as quickly, for triangles that change as the program runs. Queries take a
/// little longer.
pub const RAYPICK_BAKE_QUICK: u32 = 2;

const ALL_FLAGS: u32 = 2 * RAYPICK_BAKE_QUICK - 1;

/// One list of triangles to bake. Start from `{0}`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickMesh {
    /// Three floats for each vertex.
    pub positions: *const f32,
    /// How many vertices there are.
    pub vertex_count: usize,
    /// Three vertex indices for each triangle.
    pub indices: *const u32,
    /// How many triangles there are.
    pub triangle_count: usize,
    /// `RAYPICK_BAKE_` constants.
    pub flags: u32,
    /// Must be zero.
    pub reserved: [u32; 15],
}

impl RaypickMesh {
    /// # Safety
    /// It points to as many vertices and triangles as it says.
    unsafe fn with_baker<T>(&self, work: impl FnOnce(Baker<'_>) -> Result<T>) -> Result<T> {
        let is_known = self.flags <= ALL_FLAGS && self.reserved == [0; _];
        ensure(is_known, RAYPICK_ERROR_ARGUMENT)?;
        // SAFETY: the caller's promise.
        let (positions, indices) = unsafe {
            (
                array(self.positions.cast::<[f32; 3]>(), self.vertex_count)?,
                array(self.indices.cast::<[u32; 3]>(), self.triangle_count)?,
            )
        };
        let has = |flag: u32| self.flags & flag != 0;
        let data = MeshData::new(positions).indices(indices);
        let meshes = [if has(RAYPICK_BAKE_DYNAMIC) { data.dynamic() } else { data }];
        let baker = Baker::new(&meshes);
        work(if has(RAYPICK_BAKE_QUICK) { baker.quick() } else { baker })
    }
}

/// With room to align them.
fn bytes_for(words: usize) -> usize {
    words.saturating_add(1).saturating_mul(size_of::<u32>())
}

/// The scratch memory that `raypick_bake` needs for a mesh. It depends only on the counts and flags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_bake_scratch_bytes(
    mesh: Option<&RaypickMesh>,
    size: Option<&mut MaybeUninit<usize>>,
) -> RaypickStatus {
    // SAFETY: a mesh says how long its arrays are.
    answer(size, || unsafe { given(mesh)?.with_baker(|baker| Ok(bytes_for(baker.scratch_len()?))) })
}

/// Bakes a model of one part, in the fast layout, for `raypick_model_open`. Neither buffer needs
/// alignment. `size` is set to the model's length, or if `capacity` is too small, to one that is
/// enough: that gives `RAYPICK_ERROR_SIZE`, and `bytes` stay as they were.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_bake(
    mesh: Option<&RaypickMesh>,
    scratch: *mut c_void,
    scratch_size: usize,
    bytes: *mut c_void,
    capacity: usize,
    size: Option<&mut MaybeUninit<usize>>,
) -> RaypickStatus {
    run(|| {
        let size = given(size)?;
        // SAFETY: each buffer comes with its length.
        let (scratch, bytes) =
            unsafe { (room(scratch.cast(), scratch_size)?, room(bytes.cast(), capacity)?) };
        let bake = |baker: Baker<'_>| {
            let words = baker.scratch_len()?;
            ensure(scratch_size >= bytes_for(words), RAYPICK_ERROR_SIZE)?;
            let plan = baker.plan(Arena(scratch).filled(words, || 0)?)?;
            let bytes = bytes.get_mut(..*size.write(plan.max_len()));
            size.write(plan.write(fill(bytes.ok_or(Stop(RAYPICK_ERROR_SIZE))?, || 0))?);
            Ok(())
        };
        // SAFETY: a mesh says how long its arrays are.
        unsafe { given(mesh)?.with_baker(bake) }
    })
}
