//! The checksum, which catches accidents.

/// Two running sums of the words, as in Fletcher's checksum.
pub(super) fn fletcher(bytes: &[u8]) -> [u32; 2] {
    bytes.as_chunks().0.iter().fold([0, 0], |[sum, sum_of_sums]: [u32; 2], word| {
        let sum = sum.wrapping_add(u32::from_le_bytes(*word));
        [sum, sum_of_sums.wrapping_add(sum)]
    })
}
