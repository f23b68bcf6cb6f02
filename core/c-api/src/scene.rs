//! Scenes, and the instances in them.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use raypick_core::storage::{DeepTree, SMALL_CAPACITY};
use raypick_core::{InstanceId, Scene};

use crate::identity;
use crate::memory::{Arena, array, room};
use crate::model::RaypickModel;
use crate::status::*;
use crate::storage::Lent;

/// For `RAYPICK_SCENE_BYTES`.
pub const RAYPICK_SCENE_BASE_BYTES: usize = 512;
/// For `RAYPICK_SCENE_BYTES`.
pub const RAYPICK_INSTANCE_BYTES: usize = 384;
/// The most instances that `raypick_scene_init_small` takes.
pub const RAYPICK_SMALL_SCENE_CAPACITY: u32 = 8;

const _: () = assert!(RAYPICK_SMALL_SCENE_CAPACITY as usize <= SMALL_CAPACITY);

// What C has set aside can never grow, so these must hold in every release.
const _: () = assert!(Lent::INSTANCE_BYTES <= RAYPICK_INSTANCE_BYTES);
const _: () = assert!(2 * size_of::<RaypickScene>() <= RAYPICK_SCENE_BASE_BYTES);

/// Names an instance of one scene, and goes stale when that is removed or the scene is initialised
/// again. Other scenes refuse it too, but for a chance of about one in 2^31. It is never zero.
/// Its low 32 bits are below the scene's capacity and unique in the scene, to index your own tables
/// with.
pub type RaypickInstance = u64;

/// Instances of models, to pick among. After any change, the next query is right.
pub struct RaypickScene {
    tag: u32,
    revision: Revision,
    scene: Scene<Lent>,
}

/// One state of one scene, so that an ID buffer can tell that it is stale.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Revision {
    /// New each time that a scene is initialised.
    identity: u32,
    changes: u64,
}

impl RaypickScene {
    const TAG: u32 = u32::from_le_bytes(*b"rpSc");

    pub(crate) fn get(&self) -> Result<&Scene<Lent>> {
        ensure(self.tag == Self::TAG, RAYPICK_ERROR_UNINITIALIZED).map(|()| &self.scene)
    }

    pub(crate) fn change(&mut self) -> Result<&mut Scene<Lent>> {
        self.get()?;
        self.revision.changes = self.revision.changes.wrapping_add(1);
        Ok(&mut self.scene)
    }

    pub(crate) fn revision(&self) -> Revision {
        self.revision
    }
}

/// Makes an empty scene in at least `RAYPICK_SCENE_BYTES(capacity)` bytes, of any alignment. They
/// must not be moved, copied or touched while it is in use. It needs no closing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_scene_init(
    memory: *mut c_void,
    size: usize,
    capacity: u32,
    scene: Option<&mut MaybeUninit<*mut RaypickScene>>,
) -> RaypickStatus {
    // SAFETY: the promise above.
    answer(scene, || unsafe { init(memory, size, capacity, Some(&DeepTree::LINKED)) })
}

/// The same for a `capacity` of at most `RAYPICK_SMALL_SCENE_CAPACITY`; more give
/// `RAYPICK_ERROR_ARGUMENT`. A program that makes only such scenes does not link the code that
/// builds a tree over instances.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_scene_init_small(
    memory: *mut c_void,
    size: usize,
    capacity: u32,
    scene: Option<&mut MaybeUninit<*mut RaypickScene>>,
) -> RaypickStatus {
    answer(scene, || {
        ensure(capacity <= RAYPICK_SMALL_SCENE_CAPACITY, RAYPICK_ERROR_ARGUMENT)?;
        // SAFETY: the promise above.
        unsafe { init(memory, size, capacity, None) }
    })
}

/// # Safety
/// `memory` points to `size` bytes, which are the scene's alone from now on.
#[inline(always)]
unsafe fn init(
    memory: *mut c_void,
    size: usize,
    capacity: u32,
    deep_tree: Option<&'static DeepTree<Lent>>,
) -> Result<*mut RaypickScene> {
    // SAFETY: the caller's promise.
    let memory = unsafe { room(memory.cast(), size) }?;
    let needed = (capacity as usize).saturating_mul(RAYPICK_INSTANCE_BYTES);
    let memory = memory.get_mut(..needed.saturating_add(RAYPICK_SCENE_BASE_BYTES));
    let mut arena = Arena(memory.ok_or(Stop(RAYPICK_ERROR_SIZE))?);
    let place = arena.one()?;
    let revision = Revision { identity: identity::next(), changes: 0 };
    let storage = Lent::new(arena, capacity as usize, revision.identity, deep_tree)?;
    let scene = Scene::with_storage(storage);
    Ok(place.write(RaypickScene { tag: RaypickScene::TAG, revision, scene }))
}

/// Adds an instance of a model: visible, at rest, and on layer 0 alone. The scene copies `model`,
/// but not its bytes.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_scene_insert(
    scene: Option<&mut RaypickScene>,
    model: Option<&RaypickModel>,
    transform: Option<&[f32; 16]>,
    instance: Option<&mut MaybeUninit<RaypickInstance>>,
) -> RaypickStatus {
    answer(instance, || {
        let (model, transform) = (given(model)?.get()?, *given(transform)?);
        Ok(given(scene)?.change()?.insert(model, transform)?.to_bits())
    })
}

/// Removes an instance. Its pose buffer is the caller's again.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_scene_remove(
    scene: Option<&mut RaypickScene>,
    instance: RaypickInstance,
) -> RaypickStatus {
    run(|| Ok(given(scene)?.change()?.remove(InstanceId::from_bits(instance)).map(drop)?))
}

/// Moves an instance.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_scene_set_transform(
    scene: Option<&mut RaypickScene>,
    instance: RaypickInstance,
    transform: Option<&[f32; 16]>,
) -> RaypickStatus {
    let id = InstanceId::from_bits(instance);
    run(|| Ok(given(scene)?.change()?.set_transform(id, *given(transform)?)?))
}

/// Moves `count` instances, for less than one at a time costs. `transforms` has 16 floats for each.
/// After an error, the moves before it stay made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_scene_set_transforms(
    scene: Option<&mut RaypickScene>,
    instances: *const RaypickInstance,
    transforms: *const f32,
    count: usize,
) -> RaypickStatus {
    run(|| {
        // SAFETY: the promise above.
        let (instances, transforms) =
            unsafe { (array(instances, count)?, array(transforms.cast::<[f32; 16]>(), count)?) };
        let mut moves = instances.iter().copied().map(InstanceId::from_bits).zip(transforms);
        let scene = given(scene)?.change()?;
        Ok(scene.edit(|edit| moves.try_for_each(|(id, to)| edit.set_transform(id, *to)))?)
    })
}

/// Gives an instance another model, which is at rest. It keeps its id, transform, layers and
/// visibility. Its pose buffer, if it has one, is the caller's again.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_scene_replace_model(
    scene: Option<&mut RaypickScene>,
    instance: RaypickInstance,
    model: Option<&RaypickModel>,
) -> RaypickStatus {
    run(|| {
        let (id, model) = (InstanceId::from_bits(instance), given(model)?.get()?);
        let scene = given(scene)?.change()?;
        scene.take_pose_buffer(id)?;
        Ok(scene.replace_model(id, model).map(drop)?)
    })
}
