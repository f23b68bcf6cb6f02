//! Typed lists in the caller's scratch words.

use core::marker::PhantomData;

use glam::Vec3;

use crate::geometry::Sphere;

/// A value that is stored as `N` words.
pub(super) trait Row<const N: usize>: Copy {
    fn load(words: &[u32; N]) -> Self;
    fn store(self) -> [u32; N];
}

/// A list of fixed capacity. Writes beyond its end are ignored.
pub(super) struct Table<'a, T, const N: usize> {
    rows: &'a mut [[u32; N]],
    len: usize,
    row_type: PhantomData<T>,
}

impl<'a, T: Row<N>, const N: usize> Table<'a, T, N> {
    pub(super) const fn words(capacity: usize) -> usize {
        capacity.saturating_mul(N)
    }

    /// An empty table, in words taken from the front of the scratch.
    pub(super) fn carve(scratch: &mut &'a mut [u32], capacity: usize) -> Option<Self> {
        let (words, rest) = core::mem::take(scratch).split_at_mut_checked(Self::words(capacity))?;
        *scratch = rest;
        Some(Self { rows: words.as_chunks_mut().0, len: 0, row_type: PhantomData })
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn capacity(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn get(&self, index: usize) -> Option<T> {
        self.filled().get(index).map(T::load)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = T> {
        self.filled().iter().map(T::load)
    }

    /// Replaces a row, or appends one if `index` is the length.
    pub(super) fn set(&mut self, index: usize, value: T) {
        if index <= self.len
            && let Some(words) = self.rows.get_mut(index)
        {
            *words = value.store();
            self.len = self.len.max(index + 1);
        }
    }

    pub(super) fn update(&mut self, index: usize, change: impl FnOnce(&mut T)) {
        if let Some(mut value) = self.get(index) {
            change(&mut value);
            self.set(index, value);
        }
    }

    fn filled(&self) -> &[[u32; N]] {
        self.rows.get(..self.len).unwrap_or_default()
    }
}

pub(super) type Spheres<'a> = Table<'a, Sphere, 4>;

impl Row<4> for Sphere {
    fn load(&[x, y, z, radius]: &[u32; 4]) -> Self {
        Self { center: load_vector([x, y, z]), radius: f32::from_bits(radius) }
    }

    fn store(self) -> [u32; 4] {
        let [x, y, z] = store_vector(self.center);
        [x, y, z, self.radius.to_bits()]
    }
}

pub(super) fn load_vector([x, y, z]: [u32; 3]) -> Vec3 {
    Vec3::new(f32::from_bits(x), f32::from_bits(y), f32::from_bits(z))
}

pub(super) fn store_vector(vector: Vec3) -> [u32; 3] {
    [vector.x.to_bits(), vector.y.to_bits(), vector.z.to_bits()]
}
