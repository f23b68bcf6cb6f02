//! Eight lanes from two vectors of four.

use glam::Mat4;

use super::lanes::{Lanes, Row};

/// Four lanes. The operations are those of [`Lanes`].
pub(crate) trait Half: Copy {
    const NAME: &'static str;
    type Four: Copy;

    fn splat(value: f32) -> Self::Four;
    fn from_array(values: [f32; 4]) -> Self::Four;
    fn to_array(four: Self::Four) -> [f32; 4];
    fn add(a: Self::Four, b: Self::Four) -> Self::Four;
    fn sub(a: Self::Four, b: Self::Four) -> Self::Four;
    fn mul(a: Self::Four, b: Self::Four) -> Self::Four;
    fn div(a: Self::Four, b: Self::Four) -> Self::Four;
    fn abs(a: Self::Four) -> Self::Four;
    fn min(a: Self::Four, b: Self::Four) -> Self::Four;
    fn max(a: Self::Four, b: Self::Four) -> Self::Four;
    fn lt(a: Self::Four, b: Self::Four) -> u32;
    fn le(a: Self::Four, b: Self::Four) -> u32;
    fn select(sign: Self::Four, a: Self::Four, b: Self::Four) -> Self::Four;

    #[inline(always)]
    fn prefetch(_address: *const u8) {}

    #[inline(always)]
    fn transpose(rows: [Self::Four; 4]) -> [Self::Four; 4] {
        let matrix = Mat4::from_cols_array_2d(&rows.map(Self::to_array));
        matrix.transpose().to_cols_array_2d().map(Self::from_array)
    }

    /// Picks four of eight values, by indices from 0 to 7.
    #[inline(always)]
    fn gather([low, high]: [Self::Four; 2], [a, b, c, d]: [u32; 4]) -> Self::Four {
        let values = join(Self::to_array(low), Self::to_array(high));
        let pick = |index: u32| values[index as usize & 7];
        Self::from_array([pick(a), pick(b), pick(c), pick(d)])
    }
}

#[inline(always)]
fn join([a, b, c, d]: [f32; 4], [e, f, g, h]: [f32; 4]) -> [f32; 8] {
    [a, b, c, d, e, f, g, h]
}

/// The first or the second four words of a row, each changed by `change`.
#[inline(always)]
fn four_words<T>(row: &Row, half: usize, change: impl Fn(u32) -> T) -> [T; 4] {
    let word = |lane: usize| {
        let at = (16 * half + 4 * lane) & 28;
        change(u32::from_le_bytes([row[at], row[at | 1], row[at | 2], row[at | 3]]))
    };
    [word(0), word(1), word(2), word(3)]
}

/// Methods of [`Lanes`] that apply a method of [`Half`] to each half.
macro_rules! on_each_half {
    ($($method:ident = $half:ident($($vector:ident),*);)*) => {$(
        #[inline(always)]
        fn $method(self, $($vector: Self::Vector),*) -> Self::Vector {
            [<H as Half>::$half($($vector[0]),*), <H as Half>::$half($($vector[1]),*)]
        }
    )*};
}

impl<H: Half> Lanes for H {
    type Vector = [H::Four; 2];

    #[inline(always)]
    fn transpose_halves(self, [a, b, c, d]: [Self::Vector; 4]) -> [Self::Vector; 4] {
        let low = H::transpose([a[0], b[0], c[0], d[0]]);
        let high = H::transpose([a[1], b[1], c[1], d[1]]);
        [[low[0], high[0]], [low[1], high[1]], [low[2], high[2]], [low[3], high[3]]]
    }

    #[inline(always)]
    fn prefetch(self, address: *const u8) {
        <H as Half>::prefetch(address);
    }

    on_each_half! {
        add = add(a, b);
        sub = sub(a, b);
        mul = mul(a, b);
        div = div(a, b);
        abs = abs(a);
        min = min(a, b);
        max = max(a, b);
        min_distance = min(a, b);
        max_distance = max(a, b);
        select = select(sign, a, b);
    }

    operations! {
        fn splat(self, value: f32) -> Self::Vector = [<H as Half>::splat(value); 2];
        fn load(self, row: &Row) -> Self::Vector = {
            let half = |half| H::from_array(four_words(row, half, f32::from_bits));
            [half(0), half(1)]
        };
        fn pack(self, values: [f32; 8]) -> Self::Vector = {
            let [a, b, c, d, e, f, g, h] = values;
            [H::from_array([a, b, c, d]), H::from_array([e, f, g, h])]
        };
        fn unpack(self, vector: Self::Vector) -> [f32; 8] =
            join(H::to_array(vector[0]), H::to_array(vector[1]));
        fn mul_add(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector =
            self.add(self.mul(a, b), c);
        fn lt(self, a: Self::Vector, b: Self::Vector) -> u32 =
            <H as Half>::lt(a[0], b[0]) | <H as Half>::lt(a[1], b[1]) << 4;
        fn le(self, a: Self::Vector, b: Self::Vector) -> u32 =
            <H as Half>::le(a[0], b[0]) | <H as Half>::le(a[1], b[1]) << 4;
        fn at_corners(self, vertices: Self::Vector, triangles: &Row) -> [Self::Vector; 3] = {
            let half = |half, shift: u32| {
                H::gather(vertices, four_words(triangles, half, |word| word >> shift & 7))
            };
            [[half(0, 0), half(1, 0)], [half(0, 3), half(1, 3)], [half(0, 6), half(1, 6)]]
        };
        fn nonzero(self, words: &Row) -> u32 = {
            let words = words.as_chunks::<4>().0.iter().enumerate();
            words.fold(0, |mask, (lane, word)| mask | u32::from(*word != [0; 4]) << lane)
        };
    }
}
