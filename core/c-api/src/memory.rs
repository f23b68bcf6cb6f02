//! The caller's memory, as Rust values.

use core::mem::MaybeUninit;
use core::ptr::NonNull;

use crate::status::*;

/// # Safety
/// Unless it is null, `first` points to `len` values, which do not change during `'a`.
pub(crate) unsafe fn array<'a, T>(first: *const T, len: usize) -> Result<&'a [T]> {
    // SAFETY: the caller's promise, and `checked`.
    Ok(unsafe { checked(first.cast_mut(), len)?.as_ref() })
}

/// # Safety
/// Unless it is null, `first` points to room for `len` values, which nothing else uses during `'a`.
pub(crate) unsafe fn room<'a, T>(first: *mut T, len: usize) -> Result<&'a mut [MaybeUninit<T>]> {
    // SAFETY: the caller's promise, and `checked`.
    Ok(unsafe { checked(first.cast(), len)?.as_mut() })
}

fn checked<T>(first: *mut T, len: usize) -> Result<NonNull<[T]>> {
    let first = if len == 0 { NonNull::dangling() } else { given(NonNull::new(first))? };
    ensure(first.is_aligned(), RAYPICK_ERROR_ARGUMENT)?;
    ensure(len <= isize::MAX as usize / size_of::<T>(), RAYPICK_ERROR_SIZE)?;
    Ok(NonNull::slice_from_raw_parts(first, len))
}

pub(crate) fn fill<T>(room: &mut [MaybeUninit<T>], value: impl Fn() -> T) -> &mut [T] {
    room.fill_with(|| MaybeUninit::new(value()));
    // SAFETY: each has just been written.
    unsafe { &mut *(core::ptr::from_mut(room) as *mut [T]) }
}

/// Bytes of any alignment, handed out from the front.
pub(crate) struct Arena<'a>(pub(crate) &'a mut [MaybeUninit<u8>]);

impl<'a> Arena<'a> {
    /// Room for one value.
    pub(crate) fn one<T>(&mut self) -> Result<&'a mut MaybeUninit<T>> {
        self.take(1)?.first_mut().ok_or(Stop(RAYPICK_ERROR_SIZE))
    }

    /// An array of `len` values, each made by `value`.
    pub(crate) fn filled<T>(&mut self, len: usize, value: impl Fn() -> T) -> Result<&'a mut [T]> {
        self.take(len).map(|room| fill(room, value))
    }

    fn take<T>(&mut self, len: usize) -> Result<&'a mut [MaybeUninit<T>]> {
        let padding = self.0.as_ptr().addr().wrapping_neg() % align_of::<T>();
        let rest = core::mem::take(&mut self.0).get_mut(padding..);
        let halves = rest.and_then(|it| it.split_at_mut_checked(len.checked_mul(size_of::<T>())?));
        let taken;
        (taken, self.0) = halves.ok_or(Stop(RAYPICK_ERROR_SIZE))?;
        // SAFETY: these bytes are aligned, long enough, and handed out only once.
        Ok(unsafe { core::slice::from_raw_parts_mut(taken.as_mut_ptr().cast(), len) })
    }
}

/// A value that C keeps in an array of words, and may copy. A tag in the first word tells it from
/// one that is all zeros.
pub(crate) trait Opaque: Copy {
    /// Different for each type, and not zero.
    const TAG: u32;

    fn store<W: Copy, const N: usize>(self) -> [MaybeUninit<W>; N] {
        const { assert!(size_of::<u32>() + size_of::<Self>() <= N * size_of::<W>()) };
        let mut words = [MaybeUninit::zeroed(); N];
        let tag = words.as_mut_ptr().cast::<u32>();
        // SAFETY: the words have room for both.
        unsafe {
            tag.write_unaligned(Self::TAG);
            tag.add(1).cast::<Self>().write_unaligned(self);
        }
        words
    }

    /// # Safety
    /// The first four bytes are initialised. If they hold this type's tag, the words are a copy of
    /// what [`Opaque::store`] made of a value of this type, and whatever that borrows is still there.
    unsafe fn load<W, const N: usize>(words: &[MaybeUninit<W>; N]) -> Result<Self> {
        const { assert!(size_of::<u32>() + size_of::<Self>() <= N * size_of::<W>()) };
        let tag = words.as_ptr().cast::<u32>();
        // SAFETY: the words have room for both, and the caller promises the rest.
        unsafe {
            ensure(tag.read_unaligned() == Self::TAG, RAYPICK_ERROR_UNINITIALIZED)?;
            Ok(tag.add(1).cast::<Self>().read_unaligned())
        }
    }
}
