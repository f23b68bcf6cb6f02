//! Where a scene keeps its instances. But for the name [`Storage`] and its two types, this serves
//! raypick's own crates, and is not a stable API.

pub use super::deep::DeepTree;
pub use super::slots::Slot;
use crate::bvh::build::Workspace;
pub use crate::mesh::{BoxCache, NodeBoxes, NodeKey};

/// With this many bytes for each slot, the tree always fits.
pub const NODE_BYTES: usize = super::tree::NODE_LEN;

/// Up to this many instances need no [`DeepTree`].
pub const SMALL_CAPACITY: usize = super::tree::ONE_NODE as usize;

/// Scratch words for each slot, while the tree is rebuilt.
pub const SCRATCH_WORDS: usize = Workspace::WORDS_PER_ITEM;

/// The slots of a storage.
pub type Slots<S> = [Slot<<S as Storage>::Bytes, <S as Storage>::PoseBuffer>];

/// Work on the slots, the bytes of the tree, and scratch words.
pub type Rebuild<'a, S> = &'a mut dyn FnMut(&mut Slots<S>, &mut [u8], &mut [u32]);

/// The memory behind a scene: [`Fixed`](crate::Fixed), or `raypick::Growable`. Name it to write code
/// for either kind of scene. It is not for other crates to implement: its hidden items may change.
///
/// ```
/// use raypick_core::{InstanceId, Model, Result, Scene, Storage, glam::Affine3};
///
/// fn add_posable<S: Storage>(
///     scene: &mut Scene<S>,
///     model: Model<S::Bytes>,
///     buffer: S::PoseBuffer,
/// ) -> Result<InstanceId> {
///     let id = scene.insert(model, Affine3::IDENTITY)?;
///     scene.set_pose_buffer(id, buffer).map(|()| id)
/// }
/// ```
pub trait Storage: Sized {
    /// The bytes of a model.
    type Bytes: AsRef<[u8]>;
    /// The bytes of a pose.
    type PoseBuffer: AsRef<[u8]> + AsMut<[u8]>;

    /// No slots.
    #[doc(hidden)]
    const EMPTY: Self;
    /// The most slots that there can be. Up to eight, the code for deep trees is left out.
    #[doc(hidden)]
    const CAPACITY: usize;

    /// The slots that have been added, and the tree's bytes. If the tree does not fit in those,
    /// queries go through the instances one by one.
    #[doc(hidden)]
    fn contents(&self) -> (&Slots<Self>, &[u8]);
    /// The same, to change.
    #[doc(hidden)]
    fn contents_mut(&mut self) -> (&mut Slots<Self>, &mut [u8]);
    /// Adds a new slot, if there is room, and keeps the tree's bytes.
    #[doc(hidden)]
    fn grow(&mut self) -> bool;
    /// Does some work with [`SCRATCH_WORDS`] for each slot.
    #[doc(hidden)]
    fn with_scratch(&mut self, work: Rebuild<'_, Self>);
    /// A storage that never has more than [`SMALL_CAPACITY`] slots may do without.
    #[doc(hidden)]
    #[inline(always)]
    fn deep_tree(&self) -> Option<DeepTree<Self>> {
        const { if Self::CAPACITY > SMALL_CAPACITY { Some(DeepTree::LINKED) } else { None } }
    }
    /// Where queries may keep the boxes of skins. [`Self::contents_mut`] must empty it.
    #[doc(hidden)]
    #[inline(always)]
    fn box_cache(&self) -> Option<&dyn BoxCache> {
        None
    }
    /// A pose buffer, if this storage can make one.
    #[doc(hidden)]
    fn new_pose_buffer(_len: usize) -> Option<Self::PoseBuffer> {
        None
    }
}
