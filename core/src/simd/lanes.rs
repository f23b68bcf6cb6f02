//! What a back end must provide.

use glam::Vec3A;

pub(crate) const ROW: usize = 32;

/// Eight little-endian words, as they are stored.
pub(crate) type Row = [u8; ROW];

/// Eight little-endian `u16`s, six bytes apart, and a few bytes more.
pub(crate) type Strided = [u8; 52];

/// A value of this type is proof that the processor has the instructions. [`F32x8`](super::F32x8)
/// says what the operations on vectors mean.
///
/// Code gets a back end's instructions only if it is inlined into [`Lanes::out_of_line`]. That is
/// why whatever is generic over this trait, closures included, is `#[inline(always)]`.
pub(crate) trait Lanes: Copy {
    type Vector: Copy;

    fn splat(self, value: f32) -> Self::Vector;
    fn load(self, row: &Row) -> Self::Vector;
    fn pack(self, values: [f32; 8]) -> Self::Vector;
    fn unpack(self, vector: Self::Vector) -> [f32; 8];

    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn mul(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn div(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn mul_add(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector;
    fn abs(self, a: Self::Vector) -> Self::Vector;
    fn min(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn max(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn min_distance(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn max_distance(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn lt(self, a: Self::Vector, b: Self::Vector) -> u32;
    fn le(self, a: Self::Vector, b: Self::Vector) -> u32;
    fn select(self, sign: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn at_corners(self, vertices: Self::Vector, triangles: &Row) -> [Self::Vector; 3];

    /// Transposes the 4×4 matrix in the first halves of four vectors, and that in the second.
    fn transpose_halves(self, rows: [Self::Vector; 4]) -> [Self::Vector; 4];

    /// A bit for each word that is not zero.
    fn nonzero(self, words: &Row) -> u32;

    #[inline(always)]
    fn widen(self, bytes: &[u8; 8]) -> Self::Vector {
        self.pack(bytes.map(f32::from))
    }

    #[inline(always)]
    fn widen_strided(self, bytes: &Strided) -> Self::Vector {
        let value = |lane: usize| u16::from_le_bytes([bytes[6 * lane], bytes[6 * lane + 1]]);
        self.pack(core::array::from_fn(|lane| value(lane % 8).into()))
    }

    /// The coordinates with these indices, which are below three.
    #[inline(always)]
    fn permute(self, vector: Vec3A, &[x, y, z, _]: &[u32; 4]) -> Vec3A {
        let coordinates = vector.extend(0.0).to_array();
        let pick = |index: u32| coordinates[index as usize & 3];
        Vec3A::new(pick(x), pick(y), pick(z))
    }

    /// Asks for the cache line at an address, which need not be valid.
    fn prefetch(self, address: *const u8);

    /// Does some work in a function of its own, which may use this back end's instructions, and
    /// keeps its registers and its stack out of the caller's frame.
    #[inline(never)]
    fn out_of_line<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}
