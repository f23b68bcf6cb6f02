//! The checksums, which catch accidents.

/// Two running sums of the words, as in Fletcher's checksum. They can miss two flipped bits.
pub(super) fn fletcher(bytes: &[u8]) -> [u32; 2] {
    bytes.as_chunks().0.iter().fold([0, 0], |[sum, sum_of_sums]: [u32; 2], word| {
        let sum = sum.wrapping_add(u32::from_le_bytes(*word));
        [sum, sum_of_sums.wrapping_add(sum)]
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
