//! Moving instances. Within an edit, what follows from a move is put off until there are eight.

use super::batch::{Batch, LANES};
use super::instance::Occupant;
use super::location::{Location, has_jumped};
use super::storage::{Slot, Storage};
use super::{Edit, InstanceId, Scene};
use crate::error::Result;
use crate::geometry::{Matrix, Transform};
use crate::simd::{Baseline, Lanes, bits};

/// The indices of the instances whose inverses and boxes are out of date.
pub(super) type Moved = heapless::Vec<u32, { if cfg!(simd) { LANES } else { 0 } }>;

impl<S: Storage> Scene<S> {
    /// Moves an instance.
    ///
    /// # Errors
    /// If the id is stale, or the transform is not finite and affine.
    pub fn set_transform(&mut self, id: InstanceId, transform: impl Matrix) -> Result<()> {
        self.edit(|edit| edit.set_transform(id, transform))
    }
}

impl<S: Storage> Edit<'_, S> {
    pub(super) const BATCHES: bool = Self::DEEP && cfg!(simd);

    /// As [`Scene::set_transform`].
    ///
    /// # Errors
    /// If the id is stale, or the transform is not finite and affine.
    #[inline(always)]
    pub fn set_transform(&mut self, id: InstanceId, transform: impl Matrix) -> Result<()> {
        let slots = self.scene.storage.contents_mut().0;
        if Self::BATCHES {
            // A program that moves many instances usually takes them in order.
            let ahead = slots.as_ptr().wrapping_add(id.index()).wrapping_add(2 * LANES);
            (0..4).for_each(|line| Baseline.prefetch(ahead.cast::<u8>().wrapping_add(64 * line)));
        }
        let occupant = Slot::occupant_mut(slots, id)?;
        Transform::write_forward(&mut occupant.location.to_world, &Transform::check(transform)?);
        if !Self::BATCHES {
            self.follow(id.index);
        } else if self.moved.push(id.index).is_ok() && self.moved.is_full() {
            self.follow_batch();
        }
        Ok(())
    }

    /// Works out an instance's inverse and box afresh, and tells the tree. An instance that has
    /// been removed since it moved is passed over.
    pub(super) fn follow(&mut self, index: u32) {
        let Scene { storage, tree, .. } = &mut *self.scene;
        let deep = storage.deep_tree();
        let (slots, nodes) = storage.contents_mut();
        let Some(occupant) = occupant_at(slots, index) else { return };
        let new = occupant.place(&occupant.posed().to_world.forward(), &mut tree.overhang);
        let member = &mut occupant.location.member;
        if let Some(deep) = deep {
            let has_jumped = has_jumped(&member.bounds, &new);
            member.follow(nodes, new, tree.count_moves(1));
            if has_jumped {
                (deep.relocate)(tree, nodes, slots, index);
            }
        } else {
            member.bounds = new;
        }
    }

    /// The same for a full batch.
    #[inline(never)]
    fn follow_batch(&mut self) {
        let Some(moved) = self.moved.first_chunk::<LANES>() else { return };
        let Scene { storage, tree, .. } = &mut *self.scene;
        let deep = storage.deep_tree();
        let (slots, nodes) = storage.contents_mut();
        let mut moves = [&Location::NEW; LANES];
        for (lane, &index) in moves.iter_mut().zip(moved) {
            if let Some(Slot { occupant: Some(occupant), .. }) = slots.get(index as usize) {
                *lane = &occupant.location;
            }
        }
        if !tree.is_likely_cached() {
            moves.iter().for_each(|location| location.member.prefetch(nodes));
        }
        let placed = Batch { moves, overhang: tree.overhang }.place();

        let upkeep = tree.count_moves(LANES as u32);
        for (lane, &index) in moved.iter().enumerate() {
            if placed.ordinary >> lane & 1 == 1
                && let Some(Occupant { location, .. }) = occupant_at(slots, index)
            {
                let bounds = placed.apply(lane, &mut location.to_world);
                location.member.follow(nodes, bounds, upkeep);
            }
        }
        if let Some(deep) = deep {
            for lane in bits(placed.ordinary & placed.jumped) {
                (deep.relocate)(tree, nodes, slots, moved[lane % LANES]);
            }
        }
        for lane in bits(!placed.ordinary & 0xff) {
            self.moved.get(lane).copied().into_iter().for_each(|index| self.follow(index));
        }
        self.moved.clear();
    }
}

#[inline(always)]
fn occupant_at<B, P>(slots: &mut [Slot<B, P>], index: u32) -> Option<&mut Occupant<B, P>> {
    slots.get_mut(index as usize)?.occupant.as_mut()
}
