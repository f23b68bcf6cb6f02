//! Models, and their nodes and parts.

use core::ffi::{CStr, c_char, c_void};
use core::mem::MaybeUninit;

use raypick_core::{Matrix, NodeId, PartId};

use crate::memory::{Opaque, array};
use crate::status::*;

/// No node, or no triangle.
pub const RAYPICK_NONE: u32 = 0xffff_ffff;

/// A baked model, read in place. It may be copied, and needs no closing.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickModel {
    opaque: [MaybeUninit<usize>; 8],
}

/// Facts about a model.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickModelInfo {
    /// Nodes are numbered from zero. In glTF, the numbers are the file's own.
    pub node_count: u32,
    /// A part is a mesh placed by a node. Parts are numbered from zero too.
    pub part_count: u32,
    /// The size of a pose buffer. For a given file it is the same on every target and release.
    pub pose_bytes: usize,
    /// The low corner of a box around the model at rest.
    pub bounds_min: [f32; 3],
    /// Its high corner.
    pub bounds_max: [f32; 3],
    reserved: [u32; 8],
}

/// Facts about a node.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickNodeInfo {
    /// UTF-8 in the model's bytes, with no zero at its end: print it with `%.*s`.
    pub name: *const c_char,
    /// In bytes.
    pub name_length: usize,
    /// The node that it moves with, or `RAYPICK_NONE`.
    pub parent: u32,
    /// How many morph weights it has.
    pub morph_weight_count: u32,
    /// Its transform relative to its parent, at rest.
    pub local_transform: [f32; 16],
    reserved: [u32; 8],
}

/// Facts about a part.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickPartInfo {
    /// The node that places it.
    pub node: u32,
    /// Which of that node's meshes it is.
    pub primitive: u32,
    /// The number of triangles in its source.
    pub triangle_count: u32,
    /// The number of its lines.
    pub line_count: u32,
    /// The number of its points.
    pub point_count: u32,
    /// The number of its faces, or `RAYPICK_NONE` unless it was baked with its details.
    pub face_count: u32,
    reserved: [u32; 10],
}

/// C keeps the bytes for as long as it uses the model, which is all that `'static` means here.
pub(crate) type Model = raypick_core::Model<&'static [u8]>;

impl Opaque for Model {
    const TAG: u32 = u32::from_le_bytes(*b"rpMo");
}

impl RaypickModel {
    pub(crate) fn get(&self) -> Result<Model> {
        // SAFETY: only `raypick_model_open` and C make these words, and C copies them or sets them
        // to zero. Whoever opened the model has promised to keep its bytes.
        unsafe { Model::load(&self.opaque) }
    }
}

/// Checks the bytes of an `.rpk` file, in time linear in their size. They need no alignment, and
/// must stay as they are while the model, or a scene that holds it, is in use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_model_open(
    bytes: *const c_void,
    size: usize,
    model: Option<&mut MaybeUninit<RaypickModel>>,
) -> RaypickStatus {
    answer(model, || {
        // SAFETY: the promise above.
        let bytes = unsafe { array(bytes.cast(), size) }?;
        Ok(RaypickModel { opaque: Model::from_bytes(bytes)?.store() })
    })
}

/// Describes a model.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_model_info(
    model: Option<&RaypickModel>,
    info: Option<&mut MaybeUninit<RaypickModelInfo>>,
) -> RaypickStatus {
    answer(info, || {
        let model = given(model)?.get()?;
        let bounds = model.bounds();
        Ok(RaypickModelInfo {
            node_count: model.nodes().len() as u32,
            part_count: model.parts().count() as u32,
            pose_bytes: model.pose_len(),
            bounds_min: bounds.min.into(),
            bounds_max: bounds.max.into(),
            reserved: [0; _],
        })
    })
}

/// Finds the first node with a name, or gives `RAYPICK_ERROR_NOT_FOUND`. A bone and a mesh often
/// share one, and this may be either: for what is picked, use `raypick_model_find_part`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_model_find_node(
    model: Option<&RaypickModel>,
    name: *const c_char,
    node: Option<&mut MaybeUninit<u32>>,
) -> RaypickStatus {
    answer(node, || {
        let model = given(model)?.get()?;
        // SAFETY: `name` is a C string.
        unsafe { find(name, |name| Some(model.find_node(name)?.id().0)) }
    })
}

/// Finds the first part whose node has a name, or gives `RAYPICK_ERROR_NOT_FOUND`. A node with
/// several primitives has a part for each, and their numbers follow this one's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_model_find_part(
    model: Option<&RaypickModel>,
    name: *const c_char,
    part: Option<&mut MaybeUninit<u32>>,
) -> RaypickStatus {
    answer(part, || {
        let model = given(model)?.get()?;
        // SAFETY: `name` is a C string.
        unsafe { find(name, |name| Some(model.find_part(name)?.id().0)) }
    })
}

/// The number that `search` gives for a name.
///
/// # Safety
/// Unless it is null, `name` points to bytes that end in a zero.
pub(crate) unsafe fn find(
    name: *const c_char,
    search: impl FnOnce(&str) -> Option<u32>,
) -> Result<u32> {
    ensure(!name.is_null(), RAYPICK_ERROR_NULL)?;
    // SAFETY: the caller's promise.
    let name = unsafe { CStr::from_ptr(name) }.to_str().ok();
    name.and_then(search).ok_or(Stop(RAYPICK_ERROR_NOT_FOUND))
}

/// Describes a node.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_model_node(
    model: Option<&RaypickModel>,
    node: u32,
    info: Option<&mut MaybeUninit<RaypickNodeInfo>>,
) -> RaypickStatus {
    answer(info, || {
        let model = given(model)?.get()?;
        let node = model.node(NodeId(node)).ok_or(Stop(RAYPICK_ERROR_NOT_FOUND))?;
        let name = node.name();
        Ok(RaypickNodeInfo {
            name: name.as_ptr().cast(),
            name_length: name.len(),
            parent: node.parent().map_or(RAYPICK_NONE, |parent| parent.0),
            morph_weight_count: node.morph_weight_count() as u32,
            local_transform: node.local_transform().into_mat4().to_cols_array(),
            reserved: [0; _],
        })
    })
}

/// Describes a part.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_model_part(
    model: Option<&RaypickModel>,
    part: u32,
    info: Option<&mut MaybeUninit<RaypickPartInfo>>,
) -> RaypickStatus {
    answer(info, || {
        let model = given(model)?.get()?;
        let part = model.part(PartId(part)).ok_or(Stop(RAYPICK_ERROR_NOT_FOUND))?;
        Ok(RaypickPartInfo {
            node: part.node().0,
            primitive: part.primitive(),
            triangle_count: part.triangle_count(),
            line_count: part.line_count(),
            point_count: part.point_count(),
            face_count: part.faces().map_or(RAYPICK_NONE, |faces| faces.len() as u32),
            reserved: [0; _],
        })
    })
}

#[cfg(test)]
mod tests {
    use raypick_core::{Baker, NodeData};
    use raypick_testkit::{Mesh, bake};

    use super::*;

    #[test]
    fn a_part_is_found_past_a_bone_of_the_same_name() {
        let cube = Mesh::cube();
        let nodes = [NodeData::new("bone"), NodeData::new("head"), NodeData::new("head").mesh(0)];
        let baked = bake(Baker::new(&[cube.data()]).nodes(&nodes)).unwrap();
        let model = Model::from_bytes(baked.as_bytes().to_vec().leak()).unwrap();
        let model = RaypickModel { opaque: model.store() };
        let find = |name: *const c_char| {
            let mut part = MaybeUninit::new(RAYPICK_NONE);
            // SAFETY: each name is null or a C string, and `part` has a value from the start.
            unsafe {
                (raypick_model_find_part(Some(&model), name, Some(&mut part)), part.assume_init())
            }
        };
        assert_eq!(find(c"head".as_ptr()), (RAYPICK_OK, 0));
        assert_eq!(find(c"bone".as_ptr()), (RAYPICK_ERROR_NOT_FOUND, RAYPICK_NONE));
        assert_eq!(find(core::ptr::null()), (RAYPICK_ERROR_NULL, RAYPICK_NONE));
    }
}
