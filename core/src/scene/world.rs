//! A scene as queries see it: with its storage forgotten, so that they are compiled only once.

use super::storage::Storage;
use super::{InstanceId, Scene};
use crate::bvh::FloatTree;
use crate::model::Posed;

pub(crate) trait Instances {
    /// The instance with this index, if there is one that is visible and on one of these layers.
    fn get(&self, index: u32, layers: u32) -> Option<(InstanceId, Posed<'_>)>;
}

#[derive(Clone, Copy)]
pub(crate) struct World<'a> {
    pub(crate) instances: &'a dyn Instances,
    /// Every index is below this.
    pub(crate) slots: u32,
    /// Its leaves are indices of instances.
    pub(crate) tree: Option<FloatTree<'a>>,
    /// The greatest overhang of an instance's spheres.
    pub(crate) overhang: f32,
}

impl<S: Storage> Instances for Scene<S> {
    #[inline]
    fn get(&self, index: u32, layers: u32) -> Option<(InstanceId, Posed<'_>)> {
        let slot = self.storage.contents().0.get(index as usize)?;
        let occupant = slot.occupant.as_ref().filter(|it| it.is_found_on(layers))?;
        let model = occupant.posed().with_cache(self.storage.box_cache());
        Some((InstanceId { index, generation: slot.generation }, model))
    }
}

impl<S: Storage> Scene<S> {
    /// Whether it has never held more than one instance.
    #[inline]
    pub(crate) fn has_one_slot(&self) -> bool {
        self.storage.contents().0.len() == 1
    }

    /// Whether any instance has lines or points.
    #[inline(always)]
    pub(crate) fn has_thin_parts(&self) -> bool {
        !self.thin.is_zero()
    }

    #[inline]
    pub(crate) fn world(&self) -> World<'_> {
        let (slots, nodes) = self.storage.contents();
        World {
            instances: self,
            slots: slots.len() as u32,
            tree: self.tree.exists().then_some(FloatTree(nodes)),
            overhang: self.tree.overhang,
        }
    }
}
