//! Eight lanes from two vectors of four.

use super::{Lanes, Row};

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
    fn min(a: Self::Four, b: Self::Four) -> Self::Four;
    fn max(a: Self::Four, b: Self::Four) -> Self::Four;
    fn less(a: Self::Four, b: Self::Four) -> u32;
    fn at_most(a: Self::Four, b: Self::Four) -> u32;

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
    let words = row.as_chunks().0;
    core::array::from_fn(|lane| change(u32::from_le_bytes(words[4 * half + lane])))
}

/// Methods of [`Lanes`] that apply a method of [`Half`] to each half.
macro_rules! on_each_half {
    ($($method:ident = $half:ident),*) => {$(
        #[inline(always)]
        fn $method(self, a: Self::Floats, b: Self::Floats) -> Self::Floats {
            [<H as Half>::$half(a[0], b[0]), <H as Half>::$half(a[1], b[1])]
        }
    )*};
}

impl<H: Half> Lanes for H {
    type Floats = [H::Four; 2];

    on_each_half!(add = add, sub = sub, mul = mul, div = div);
    on_each_half!(min = min, max = max, sooner = min, later = max);

    #[inline(always)]
    fn splat(self, value: f32) -> Self::Floats {
        [<H as Half>::splat(value); 2]
    }

    #[inline(always)]
    fn load(self, row: &Row) -> Self::Floats {
        let half = |half| H::from_array(four_words(row, half, f32::from_bits));
        [half(0), half(1)]
    }

    #[inline(always)]
    fn store(self, [low, high]: Self::Floats) -> [f32; 8] {
        join(H::to_array(low), H::to_array(high))
    }

    #[inline(always)]
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats {
        self.add(self.mul(a, b), c)
    }

    #[inline(always)]
    fn less(self, a: Self::Floats, b: Self::Floats) -> u32 {
        <H as Half>::less(a[0], b[0]) | <H as Half>::less(a[1], b[1]) << 4
    }

    #[inline(always)]
    fn in_order(self, entry: Self::Floats, exit: Self::Floats) -> u32 {
        H::at_most(entry[0], exit[0]) | H::at_most(entry[1], exit[1]) << 4
    }

    #[inline(always)]
    fn corners(self, vertices: Self::Floats, triangles: &Row) -> [Self::Floats; 3] {
        let half = |half, shift: u32| {
            H::gather(vertices, four_words(triangles, half, |word| word >> shift & 7))
        };
        [[half(0, 0), half(1, 0)], [half(0, 3), half(1, 3)], [half(0, 6), half(1, 6)]]
    }

    #[inline(always)]
    fn nonzero(self, words: &Row) -> u32 {
        let words = words.as_chunks::<4>().0.iter().enumerate();
        words.fold(0, |mask, (lane, word)| mask | u32::from(*word != [0; 4]) << lane)
    }
}
