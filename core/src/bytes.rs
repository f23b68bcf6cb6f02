//! Little-endian values in unaligned bytes.
//!
//! Nothing here can fail: a read out of range gives zeros and a write out of range is dropped.
//! On a record of fixed length the range check is decided at compile time, leaving a plain load.

use core::marker::PhantomData;

use glam::{Affine3, Mat3, Vec2, Vec3, Vec4};

/// A value with a fixed little-endian encoding.
pub(crate) trait Encoded: Copy {
    const LEN: usize;

    fn read(bytes: &[u8], at: usize) -> Self;
    fn write(self, bytes: &mut [u8], at: usize);
}

/// The `N` bytes from `at` on.
#[inline(always)]
pub(crate) fn chunk<const N: usize>(bytes: &[u8], at: usize) -> Option<&[u8; N]> {
    bytes.get(at..at.checked_add(N)?)?.first_chunk()
}

#[inline(always)]
pub(crate) fn chunk_mut<const N: usize>(bytes: &mut [u8], at: usize) -> Option<&mut [u8; N]> {
    bytes.get_mut(at..at.checked_add(N)?)?.first_chunk_mut()
}

/// Entry `index` of a table of `N`-byte records.
#[inline(always)]
pub(crate) fn record<const N: usize>(table: &[u8], index: u32) -> Option<&[u8; N]> {
    chunk(table, (index as usize).checked_mul(N)?)
}

/// Whether every word is a finite float.
pub(crate) fn all_finite(floats: &[u8]) -> bool {
    const EXPONENT: u32 = 0x7f80_0000;
    // No early exit, so that the loop is vectorised.
    let words = floats.as_chunks().0.iter();
    words.fold(true, |all, word| all & (u32::from_le_bytes(*word) & EXPONENT != EXPONENT))
}

macro_rules! encode_numbers {
    ($($number:ty),*) => {$(
        impl Encoded for $number {
            const LEN: usize = size_of::<Self>();

            #[inline(always)]
            fn read(bytes: &[u8], at: usize) -> Self {
                chunk(bytes, at).map_or(0 as Self, |chunk| Self::from_le_bytes(*chunk))
            }

            #[inline(always)]
            fn write(self, bytes: &mut [u8], at: usize) {
                if let Some(chunk) = chunk_mut(bytes, at) {
                    *chunk = self.to_le_bytes();
                }
            }
        }
    )*};
}
encode_numbers!(u8, u16, u32, f32);

/// Encodes a struct as its fields in the order given.
macro_rules! encode_struct {
    ($name:ty { $($field:ident: $kind:ty),* }) => {
        impl $crate::bytes::Encoded for $name {
            const LEN: usize = 0 $(+ <$kind>::LEN)*;

            #[inline(always)]
            fn read(bytes: &[u8], at: usize) -> Self {
                let own = $crate::bytes::chunk::<{ Self::LEN }>(bytes, at);
                let mut reader = $crate::bytes::Reader::new(own.unwrap_or(&[0; Self::LEN]));
                Self { $($field: reader.take()),* }
            }

            #[inline(always)]
            fn write(self, bytes: &mut [u8], at: usize) {
                if let Some(own) = $crate::bytes::chunk_mut::<{ Self::LEN }>(bytes, at) {
                    let mut writer = $crate::bytes::Writer::new(own);
                    $(writer.put(self.$field);)*
                }
            }
        }
    };
}
pub(crate) use encode_struct;

encode_struct!(Vec2 { x: f32, y: f32 });
encode_struct!(Vec3 { x: f32, y: f32, z: f32 });
encode_struct!(Mat3 { x_axis: Vec3, y_axis: Vec3, z_axis: Vec3 });
encode_struct!(Affine3 { matrix3: Mat3, translation: Vec3 });

impl Encoded for Vec4 {
    const LEN: usize = 16;

    #[inline(always)]
    fn read(bytes: &[u8], at: usize) -> Self {
        let mut reader = Reader::new(chunk(bytes, at).unwrap_or(&[0; Self::LEN]));
        Self::new(reader.take(), reader.take(), reader.take(), reader.take())
    }

    #[inline(always)]
    fn write(self, bytes: &mut [u8], at: usize) {
        if let Some(own) = chunk_mut::<{ Self::LEN }>(bytes, at) {
            let mut writer = Writer::new(own);
            self.to_array().into_iter().for_each(|value| writer.put(value));
        }
    }
}

impl<T: Encoded> Encoded for [T; 3] {
    const LEN: usize = 3 * T::LEN;

    #[inline(always)]
    fn read(bytes: &[u8], at: usize) -> Self {
        let mut reader = Reader { bytes, at };
        [reader.take(), reader.take(), reader.take()]
    }

    #[inline(always)]
    fn write(self, bytes: &mut [u8], at: usize) {
        let mut writer = Writer { bytes, at };
        self.into_iter().for_each(|value| writer.put(value));
    }
}

/// A place in a record, and the type that is stored there.
#[derive(Clone, Copy)]
pub(crate) struct Field<T>(usize, PhantomData<T>);

impl<T: Encoded> Field<T> {
    pub(crate) const fn at(offset: usize) -> Self {
        Self(offset, PhantomData)
    }

    /// The field that follows this one.
    pub(crate) const fn next<U: Encoded>(self) -> Field<U> {
        Field::at(self.end())
    }

    pub(crate) const fn start(self) -> usize {
        self.0
    }

    pub(crate) const fn end(self) -> usize {
        self.0 + T::LEN
    }

    #[inline(always)]
    pub(crate) fn get(self, record: &[u8]) -> T {
        T::read(record, self.0)
    }

    #[inline(always)]
    pub(crate) fn set(self, record: &mut [u8], value: T) {
        value.write(record, self.0);
    }
}

/// Reads values one after another.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    #[inline(always)]
    pub(crate) fn take<T: Encoded>(&mut self) -> T {
        let value = T::read(self.bytes, self.at);
        self.at = self.at.wrapping_add(T::LEN);
        value
    }
}

/// Writes values one after another. It keeps counting past the end of its bytes, so a writer
/// over no bytes measures.
pub(crate) struct Writer<'a> {
    bytes: &'a mut [u8],
    at: usize,
}

impl<'a> Writer<'a> {
    #[inline(always)]
    pub(crate) fn new(bytes: &'a mut [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    #[inline(always)]
    pub(crate) fn put<T: Encoded>(&mut self, value: T) {
        value.write(self.bytes, self.at);
        self.at = self.at.saturating_add(T::LEN);
    }

    /// Leaves `len` bytes to be filled in later.
    pub(crate) fn skip(&mut self, len: usize) {
        self.at = self.at.saturating_add(len);
    }

    /// Writes out of turn, into bytes that were skipped.
    pub(crate) fn put_at<T: Encoded>(&mut self, at: usize, value: T) {
        value.write(self.bytes, at);
    }

    pub(crate) fn position(&self) -> usize {
        self.at
    }
}
