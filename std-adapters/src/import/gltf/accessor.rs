//! A typed array within bytes, checked once and then read anywhere.

use crate::error::{Result, refuse};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Component {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
}

impl Component {
    pub(super) fn from_code(code: u32) -> Result<Self> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5124 => Self::I32,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => refuse!(Malformed, "{code} is not a component type"),
        })
    }

    pub(super) fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
        }
    }

    /// The stored value that stands for 1 when normalised.
    fn unit(self) -> Option<f64> {
        match self {
            Self::I8 => Some(i8::MAX.into()),
            Self::U8 => Some(u8::MAX.into()),
            Self::I16 => Some(i16::MAX.into()),
            Self::U16 => Some(u16::MAX.into()),
            Self::I32 => Some(i32::MAX.into()),
            Self::U32 => Some(u32::MAX.into()),
            Self::F32 => None,
        }
    }

    #[inline]
    fn read(self, b: &[u8]) -> f64 {
        match self {
            Self::I8 => (b[0] as i8).into(),
            Self::U8 => b[0].into(),
            Self::I16 => i16::from_le_bytes([b[0], b[1]]).into(),
            Self::U16 => u16::from_le_bytes([b[0], b[1]]).into(),
            Self::I32 => i32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
            Self::U32 => u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
            Self::F32 => f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
        }
    }
}

/// The form of one element of `N` components, and how many there are.
#[derive(Clone, Copy)]
pub(super) struct Layout<const N: usize> {
    pub(super) component: Component,
    pub(super) normalized: bool,
    pub(super) count: usize,
}

impl<const N: usize> Layout<N> {
    pub(super) fn element_size(self) -> usize {
        N * self.component.size()
    }
}

/// Elements of `N` components. Methods that take an index need it to be less than `count`.
#[derive(Clone, Copy)]
pub(super) struct Accessor<'a, const N: usize> {
    bytes: &'a [u8],
    stride: usize,
    layout: Layout<N>,
}

impl<'a, const N: usize> Accessor<'a, N> {
    /// Checks that every element lies within `view`. A `stride` of zero means tightly packed.
    pub(super) fn new(
        view: &'a [u8],
        offset: usize,
        stride: usize,
        layout: Layout<N>,
    ) -> Result<Self> {
        let (size, count) = (layout.element_size(), layout.count);
        let stride = if stride == 0 { size } else { stride };
        if stride < size {
            refuse!(Malformed, "a stride of {stride} bytes is less than the {size} of an element");
        }
        let length =
            count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let Some(bytes) = view.get(offset..offset.saturating_add(length)) else {
            refuse!(
                Malformed,
                "{count} elements from byte {offset} run past the end of a buffer view of {} bytes",
                view.len()
            );
        };
        Ok(Self { bytes, stride, layout })
    }

    pub(super) fn count(&self) -> usize {
        self.layout.count
    }

    #[inline]
    pub(super) fn bytes(&self, index: usize) -> &'a [u8] {
        &self.bytes[index * self.stride..][..self.layout.element_size()]
    }

    /// An element as numbers, normalised if the accessor says so.
    #[inline]
    pub(super) fn numbers(&self, index: usize) -> [f64; N] {
        match self.layout.component.unit() {
            Some(unit) if self.layout.normalized => {
                self.stored(index).map(|v| (v / unit).max(-1.0))
            }
            _ => self.stored(index),
        }
    }

    /// The same, if they are finite.
    #[inline]
    pub(super) fn floats(&self, index: usize) -> Result<[f32; N]> {
        let values = self.numbers(index);
        if let Some(value) = values.iter().find(|value| !value.is_finite()) {
            refuse!(Malformed, "element {index} holds {value}, which is not a finite number");
        }
        Ok(values.map(|value| value as f32))
    }

    /// An element as indices.
    #[inline]
    pub(super) fn integers(&self, index: usize) -> Result<[u32; N]> {
        let values = self.stored(index);
        if let Some(value) = values.iter().find(|&&value| value != f64::from(value as u32)) {
            refuse!(Malformed, "element {index} holds {}, which is not an index", *value as f32);
        }
        Ok(values.map(|value| value as u32))
    }

    #[inline]
    fn stored(&self, index: usize) -> [f64; N] {
        let (bytes, component) = (self.bytes(index), self.layout.component);
        std::array::from_fn(|column| component.read(&bytes[column * component.size()..]))
    }
}
