//! Animation clips.

use core::ffi::c_char;
use core::mem::MaybeUninit;

use raypick_core::{ClipId, InstanceId};

use crate::model::{RaypickModel, find};
use crate::scene::{RaypickInstance, RaypickScene};
use crate::status::*;

/// Facts about an animation clip.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickClipInfo {
    /// UTF-8 in the model's bytes, with no zero at its end: print it with `%.*s`.
    pub name: *const c_char,
    /// In bytes.
    pub name_length: usize,
    /// The time of its last keyframe, in seconds.
    pub duration: f32,
    reserved: [u32; 7],
}

/// How many animation clips a model has: none, unless it was baked with `--clips`. They are
/// numbered from zero.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_model_clip_count(
    model: Option<&RaypickModel>,
    count: Option<&mut MaybeUninit<u32>>,
) -> RaypickStatus {
    answer(count, || Ok(given(model)?.get()?.clips().count() as u32))
}

/// Describes a clip, or gives `RAYPICK_ERROR_NOT_FOUND`.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_model_clip(
    model: Option<&RaypickModel>,
    clip: u32,
    info: Option<&mut MaybeUninit<RaypickClipInfo>>,
) -> RaypickStatus {
    answer(info, || {
        let model = given(model)?.get()?;
        let clip = model.clip(ClipId(clip)).ok_or(Stop(RAYPICK_ERROR_NOT_FOUND))?;
        let name = clip.name();
        Ok(RaypickClipInfo {
            name: name.as_ptr().cast(),
            name_length: name.len(),
            duration: clip.duration(),
            reserved: [0; _],
        })
    })
}

/// Finds the first clip with a name, or gives `RAYPICK_ERROR_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_model_find_clip(
    model: Option<&RaypickModel>,
    name: *const c_char,
    clip: Option<&mut MaybeUninit<u32>>,
) -> RaypickStatus {
    answer(clip, || {
        let model = given(model)?.get()?;
        // SAFETY: `name` is a C string.
        unsafe { find(name, |name| Some(model.find_clip(name)?.id().0)) }
    })
}

/// Poses an instance as a clip of its model is at `time`, in seconds. It needs a pose buffer.
/// Before its start and after its end a clip holds still: to loop it, pass `fmodf(time, duration)`.
/// Nodes that it does not animate keep their values, so use `RAYPICK_POSE_RESET` between clips.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_scene_apply_clip(
    scene: Option<&mut RaypickScene>,
    instance: RaypickInstance,
    clip: u32,
    time: f32,
) -> RaypickStatus {
    run(|| {
        let (scene, id) = (given(scene)?.change()?, InstanceId::from_bits(instance));
        let model = *scene.instance(id)?.model();
        let clip = model.clip(ClipId(clip)).ok_or(Stop(RAYPICK_ERROR_NOT_FOUND))?;
        Ok(scene.pose(id, |pose| clip.apply(time, pose))?)
    })
}

#[cfg(test)]
mod tests {
    #![allow(clippy::undocumented_unsafe_blocks, reason = "each passes an array with its length")]

    use std::vec;

    use raypick_core::glam::Mat4;
    use raypick_testkit::sliding_cube;

    use super::*;
    use crate::{model::*, pose::*, scene::*};

    fn get<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> i32) -> T {
        let mut out = MaybeUninit::uninit();
        assert_eq!(call(Some(&mut out)), RAYPICK_OK);
        unsafe { out.assume_init() }
    }

    #[test]
    fn a_clip_is_found_described_and_played() {
        let bytes = sliding_cube().leak();
        let model =
            get(|out| unsafe { raypick_model_open(bytes.as_ptr().cast(), bytes.len(), out) });
        let model = Some(&model);
        assert_eq!(get(|out| raypick_model_clip_count(model, out)), 2);
        let clip = get(|out| unsafe { raypick_model_find_clip(model, c"slide".as_ptr(), out) });
        let info = get(|out| raypick_model_clip(model, clip, out));
        assert_eq!((clip, info.name_length, info.duration), (1, 5, 2.0));

        let memory = |len: usize| vec![0_u8; len].leak().as_mut_ptr().cast();
        let size = RAYPICK_SCENE_BASE_BYTES + RAYPICK_INSTANCE_BYTES;
        let scene = unsafe { &mut *get(|out| raypick_scene_init(memory(size), size, 1, out)) };
        let place = Mat4::IDENTITY.to_cols_array();
        let id = get(|out| raypick_scene_insert(Some(scene), model, Some(&place), out));
        assert_eq!(raypick_scene_apply_clip(Some(scene), id, 1, 0.5), RAYPICK_ERROR_NO_POSE_BUFFER);

        let len = get(|out| raypick_model_info(model, out)).pose_bytes;
        assert_eq!(unsafe { raypick_scene_set_pose_buffer(Some(scene), id, memory(len), len) }, 0);
        assert_eq!(raypick_scene_apply_clip(Some(scene), id, 1, 0.5), RAYPICK_OK);
        assert_eq!(get(|out| raypick_scene_node_transform(Some(scene), id, 0, out))[14], 1.0);
        assert_eq!(raypick_scene_apply_clip(Some(scene), id, 2, 0.5), RAYPICK_ERROR_NOT_FOUND);
        assert_eq!(raypick_scene_apply_clip(Some(scene), id, 1, f32::NAN), RAYPICK_ERROR_ARGUMENT);
    }
}
