//! The checksums, which catch accidents.

/// Two running sums of the words, as in Fletcher's checksum. They can miss two flipped bits.
pub(super) fn fletcher(bytes: &[u8]) -> [u32; 2] {
    let (mut words, mut sums) = (bytes.as_chunks().0, [0, 0]);
    if cfg!(simd) {
        let rows;
        (rows, words) = words.as_chunks();
        sums = fletcher_of_rows(rows);
    }
    words.iter().fold(sums, add_word)
}

#[inline(always)]
fn add_word([sum, sum_of_sums]: [u32; 2], word: &[u8; 4]) -> [u32; 2] {
    let sum = sum.wrapping_add(u32::from_le_bytes(*word));
    [sum, sum_of_sums.wrapping_add(sum)]
}

const COLUMNS: usize = 16;

/// Sums each column by itself, which is vectorised. Inlined, it would not be.
#[inline(never)]
fn sum_columns(rows: &[[[u8; 4]; COLUMNS]]) -> [[u32; COLUMNS]; 2] {
    let (mut sums, mut sums_of_sums) = ([0; COLUMNS], [0; COLUMNS]);
    for row in rows {
        sums = core::array::from_fn(|nth| u32::from_le_bytes(row[nth]).wrapping_add(sums[nth]));
        sums_of_sums = core::array::from_fn(|nth| sums[nth].wrapping_add(sums_of_sums[nth]));
    }
    [sums, sums_of_sums]
}

/// A word counts in the second sum once for each word from it to the end: [`COLUMNS`] times as often
/// as in its column's, less its place in the row.
fn fletcher_of_rows(rows: &[[[u8; 4]; COLUMNS]]) -> [u32; 2] {
    let [sums, sums_of_sums] = sum_columns(rows);
    (0..COLUMNS).fold([0, 0], |[sum, sum_of_sums]: [u32; 2], nth| {
        let all = sums_of_sums[nth].wrapping_mul(COLUMNS as u32);
        let own = all.wrapping_sub(sums[nth].wrapping_mul(nth as u32));
        [sum.wrapping_add(sums[nth]), sum_of_sums.wrapping_add(own)]
    })
}

/// The CRC-32 of any bytes that end with the CRC-32 of the others.
pub(super) const CRC_RESIDUE: u32 = 0x2144_df1c;

/// The CRC-32 of zlib and Ethernet, of a whole number of words.
pub(super) fn crc32(bytes: &[u8]) -> u32 {
    let words = bytes.as_chunks().0;
    !match words.split_last_chunk() {
        Some((head, tail)) if !cfg!(small_stack) => divide(0, shorten(head, tail)),
        _ => divide(!0, words.iter().map(|word| u32::from_le_bytes(*word))),
    }
}

/// Long division by the CRC's polynomial, two bits at a time, which keeps its table small.
#[inline(always)]
fn divide(remainder: u32, words: impl IntoIterator<Item = u32>) -> u32 {
    const POLYNOMIAL: u32 = 0xedb8_8320;
    const REMAINDERS: [u32; 4] = [0, POLYNOMIAL >> 1, POLYNOMIAL, POLYNOMIAL ^ POLYNOMIAL >> 1];
    let step = |rest: u32, _| (rest >> 2) ^ REMAINDERS[rest as usize & 3];
    words.into_iter().fold(remainder, |rest, word| (0..16).fold(rest ^ word, step))
}

/// x³⁰⁰ + x¹⁵⁵ + x¹¹⁷ + x⁸⁹ + 1 is a multiple of the CRC's polynomial. So is its 32nd power, which
/// has the same terms with words in place of bits.
const DEGREE: usize = 300;
const LOWER_TERMS: [usize; 4] = [0, 89, 117, 155];

/// A message as long as `tail` with the same remainder as the whole, its first word inverted. It
/// divides by that multiple, which takes four XORs a word and is vectorised.
fn shorten(head: &[[u8; 4]], tail: &[[u8; 4]; DEGREE]) -> [u32; DEGREE] {
    const BLOCK: usize = 1024;
    // The last words of the quotient, and room for the next.
    let mut quotient = [0; DEGREE + BLOCK];
    quotient[0] = !0;
    let next = |quotient: &[u32; DEGREE + BLOCK], at: usize, word: &[u8; 4]| {
        let earlier = |term: usize| quotient.get(at + term).copied().unwrap_or(0);
        LOWER_TERMS.into_iter().fold(u32::from_le_bytes(*word), |sum, term| sum ^ earlier(term))
    };
    let (blocks, rest) = head.as_chunks::<BLOCK>();
    for block in blocks.iter().map(|block| &block[..]).chain([rest]) {
        let len = block.len().min(BLOCK);
        for (at, word) in (0..len).zip(block) {
            quotient[DEGREE + at] = next(&quotient, at, word);
        }
        quotient.copy_within(len..len + DEGREE, 0);
    }
    quotient[DEGREE..].fill(0);
    core::array::from_fn(|at| tail.get(at).map_or(0, |word| next(&quotient, at, word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_by_rows_are_those_of_one_word_at_a_time() {
        let mut random = raypick_testkit::Random(1);
        let words: [_; 100] = core::array::from_fn(|_| (random.bits() as u32).to_le_bytes());
        for words in (0..words.len()).map(|len| &words[..len]) {
            assert_eq!(fletcher(words.as_flattened()), words.iter().fold([0, 0], add_word));
        }
    }

    #[test]
    fn the_crc_is_zlibs_at_every_length() {
        assert_eq!(crc32(b"12345678"), 0x9ae0_daaf);
        let mut random = raypick_testkit::Random(1);
        let words: [_; 2400] = core::array::from_fn(|_| (random.bits() as u32).to_le_bytes());
        let mut remainder = !0;
        for len in 1..words.len() {
            remainder = divide(remainder, [u32::from_le_bytes(words[len - 1])]);
            assert_eq!(crc32(words[..len].as_flattened()), !remainder, "{len}");
        }
    }
}
