//! Baking a mesh that the program has made.

use core::ffi::{CStr, c_char, c_void};
use core::mem::MaybeUninit;

use raypick_core::{Baker, MeshData, Topology};

use crate::memory::{Arena, array, fill, room};
use crate::shapes::RaypickShape;
use crate::status::*;

/// Lets each instance set or move the mesh's vertices. None are welded, and triangles with no area
/// are kept for when they get one.
pub const RAYPICK_BAKE_DYNAMIC: u32 = 1;
/// Bakes several times as quickly, for triangles that change as the program runs. Queries take a
/// little longer.
pub const RAYPICK_BAKE_QUICK: u32 = 2;

/// Keeps what `raypick_scene_details` gives, and finds the faces and the creases.
pub const RAYPICK_BAKE_DETAILS: u32 = 4;
/// The mesh is of lines: `triangle_count` counts those, and each has two indices.
pub const RAYPICK_BAKE_LINES: u32 = 8;
/// The same for points, with one index each. If `indices` is null, every vertex is one.
pub const RAYPICK_BAKE_POINTS: u32 = 16;

const ALL_FLAGS: u32 = 2 * RAYPICK_BAKE_POINTS - 1;

/// What `RAYPICK_BAKE_DETAILS` keeps of a mesh besides. Start from `{0}`: any pointer may be null.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickAttributes {
    /// Its name, in UTF-8.
    pub name: *const c_char,
    /// That of its material.
    pub material: *const c_char,
    /// Two floats for each vertex.
    pub uvs: *const f32,
    /// Three floats for each vertex.
    pub normals: *const f32,
    /// For each triangle, the index of the polygon that it was cut from.
    pub polygons: *const u32,
    /// For each vertex, its index in the source.
    pub source_vertices: *const u32,
    /// An edge is a crease if its triangles meet at more than this. Zero stands for 30 degrees.
    pub crease_angle: f32,
    /// Must be zero.
    pub reserved: [u32; 15],
}

impl RaypickAttributes {
    /// # Safety
    /// Each pointer is null, or points to what its field says for this mesh.
    unsafe fn add_to<'a>(&'a self, data: MeshData<'a>, mesh: &RaypickMesh) -> Result<MeshData<'a>> {
        ensure(self.reserved == [0; _], RAYPICK_ERROR_ARGUMENT)?;
        let text = |text: *const c_char| {
            // SAFETY: the caller's promise.
            let text = if text.is_null() { c"" } else { unsafe { CStr::from_ptr(text) } };
            text.to_str().or(Err(Stop(RAYPICK_ERROR_ARGUMENT)))
        };
        let data = data.name(text(self.name)?).material(text(self.material)?);
        // SAFETY: the same.
        Ok(unsafe {
            data.uvs(optional(self.uvs.cast(), mesh.vertex_count)?)
                .normals(optional(self.normals.cast(), mesh.vertex_count)?)
                .polygons(optional(self.polygons, mesh.triangle_count)?)
                .source_vertices(optional(self.source_vertices, mesh.vertex_count)?)
        })
    }
}

/// # Safety
/// As for [`array`].
unsafe fn optional<'a, T>(first: *const T, len: usize) -> Result<&'a [T]> {
    // SAFETY: the caller's promise.
    unsafe { array(first, if first.is_null() { 0 } else { len }) }
}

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
    /// A simple shape to bake in place of triangles, of which there must then be none.
    pub shape: RaypickShape,
    /// Must be zero.
    pub reserved: [u32; 11],
}

impl RaypickMesh {
    /// # Safety
    /// It and its attributes point to as many values as it says.
    unsafe fn with_baker<T>(
        &self,
        attributes: Option<&RaypickAttributes>,
        work: impl FnOnce(Baker<'_>) -> Result<T>,
    ) -> Result<T> {
        let has = |flag: u32| self.flags & flag != 0;
        let is_known = self.flags <= ALL_FLAGS && self.reserved == [0; _];
        ensure(
            is_known && (attributes.is_none() || has(RAYPICK_BAKE_DETAILS)),
            RAYPICK_ERROR_ARGUMENT,
        )?;
        let (topology, corners) = match (has(RAYPICK_BAKE_LINES), has(RAYPICK_BAKE_POINTS)) {
            (false, false) => (Topology::Triangles, 3),
            (true, false) => (Topology::Lines, 2),
            (false, true) => (Topology::Points, 1),
            (true, true) => return Err(Stop(RAYPICK_ERROR_ARGUMENT)),
        };
        ensure(
            cfg!(feature = "lines") || topology == Topology::Triangles,
            RAYPICK_ERROR_UNSUPPORTED,
        )?;
        // SAFETY: the caller's promise, here and below.
        let positions = unsafe { array(self.positions.cast::<[f32; 3]>(), self.vertex_count) }?;
        let mut data = self.shape.get()?.map_or(MeshData::new(positions), MeshData::shape);
        if !(topology == Topology::Points && self.indices.is_null()) {
            // SAFETY: as above.
            data = data.indices(unsafe {
                array(self.indices, self.triangle_count.saturating_mul(corners))
            }?);
        }
        if let Some(attributes) = attributes {
            // SAFETY: as above.
            data = unsafe { attributes.add_to(data, self) }?;
        }
        #[cfg(feature = "lines")]
        let data = data.topology(topology);
        let meshes = [if has(RAYPICK_BAKE_DYNAMIC) { data.dynamic() } else { data }];
        let baker = Baker::new(&meshes);
        let baker = if has(RAYPICK_BAKE_QUICK) { baker.quick() } else { baker };
        let baker = if has(RAYPICK_BAKE_DETAILS) { baker.details() } else { baker };
        let angle = attributes.map(|it| it.crease_angle).filter(|angle| *angle != 0.0);
        work(angle.map_or(baker, |angle| baker.crease_angle(angle)))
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
    answer(size, || unsafe {
        given(mesh)?.with_baker(None, |baker| Ok(bytes_for(baker.scratch_len()?)))
    })
}

/// Bakes a model of one part, in the fast layout, for `raypick_model_open`. Neither buffer needs
/// alignment. `size` is set to the model's length, or if `capacity` is too small, to one that is
/// enough: that gives `RAYPICK_ERROR_SIZE`, and `bytes` stay as they were. `attributes` are for a mesh
/// that has `RAYPICK_BAKE_DETAILS`, and may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_bake(
    mesh: Option<&RaypickMesh>,
    attributes: Option<&RaypickAttributes>,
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
        unsafe { given(mesh)?.with_baker(attributes, bake) }
    })
}
