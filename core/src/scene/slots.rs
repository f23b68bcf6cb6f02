//! Finding a free slot for an instance, and listing the slots that are in use.
//!
//! The slots hold a list of their own indices, with those in use first. So the work of going
//! through the instances follows their number, and not how many there once were.

use super::instance::{InstanceId, Occupant};
use super::tree::{Member, Members};
use crate::error::{Error, Result};

/// Room for one instance.
#[derive(Clone)]
#[allow(missing_debug_implementations, reason = "opaque")]
pub struct Slot<B, P> {
    /// Changes with each instance that arrives, so that earlier ones' ids stay stale.
    pub(super) generation: u32,
    /// The entry of the list that is kept here.
    pub(super) listed: u32,
    /// Where this slot is in the list, while it is in use.
    pub(super) position: u32,
    pub(super) occupant: Option<Occupant<B, P>>,
}

impl<B, P> Slot<B, P> {
    /// A slot that has never been used.
    pub const NEW: Self = Self::seeded(0);

    /// The same, but its ids differ from those of a slot with another seed.
    pub const fn seeded(seed: u32) -> Self {
        Self { generation: seed, listed: 0, position: 0, occupant: None }
    }

    #[inline(always)]
    pub(super) fn occupant_mut(slots: &mut [Self], id: InstanceId) -> Result<&mut Occupant<B, P>> {
        let slot = slots.get_mut(id.index()).filter(|slot| slot.generation == id.generation);
        slot.and_then(|slot| slot.occupant.as_mut()).ok_or(Error::StaleId)
    }

    /// Empties a slot, and swaps it in the list with the last of the `in_use`.
    pub(super) fn vacate(
        slots: &mut [Self],
        id: InstanceId,
        in_use: u32,
    ) -> Option<Occupant<B, P>> {
        let slot = slots.get_mut(id.index()).filter(|slot| slot.generation == id.generation)?;
        let (occupant, position) = (slot.occupant.take()?, slot.position);
        let last = &mut slots.get_mut(in_use.checked_sub(1)? as usize)?.listed;
        let last = core::mem::replace(last, id.index);
        slots.get_mut(position as usize)?.listed = last;
        slots.get_mut(last as usize)?.position = position;
        Some(occupant)
    }
}

impl<B, P> Members for &mut [Slot<B, P>] {
    fn slots(&self) -> u32 {
        self.len() as u32
    }

    fn nth(&mut self, position: u32) -> Option<(u32, &mut Member)> {
        let index = self.get(position as usize)?.listed;
        Some((index, self.member(index)?))
    }

    fn member(&mut self, index: u32) -> Option<&mut Member> {
        self.get_mut(index as usize)?
            .occupant
            .as_mut()
            .map(|occupant| &mut occupant.location.member)
    }
}
