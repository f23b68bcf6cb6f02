//! Baked bytes that are cut short or changed are refused, or safe to query.

use raypick_core::{Error, Model};
use raypick_testkit::{Random, mend_sums, query_every_way, reseal, specimens};

use crate::support::effort;

/// The offset of the number of sections, where the checksum begins.
const CHECKED: usize = 20;

#[test]
fn sound_bytes_open_at_any_alignment_and_with_bytes_after_them() {
    for (file, offset) in specimens().into_iter().zip(1..) {
        let found = query_every_way(Model::from_bytes(&file[..]).unwrap());
        let padded = [&vec![0; offset][..], &file, b"more"].concat();
        let model = Model::from_bytes(&padded[offset..]).unwrap();
        assert!(found > 0 && model.as_bytes() == file);
        assert_eq!(query_every_way(model), found);

        let mut resealed = file.clone();
        reseal(&mut resealed);
        assert!(resealed == file);
    }
}

#[test]
fn every_truncation_is_refused() {
    for file in specimens() {
        for len in 0..file.len() {
            let expected =
                if len < 4 { Error::NotBaked } else { Error::Damaged("it is truncated") };
            assert_eq!(Model::from_bytes(&file[..len]).err(), Some(expected));
        }
        for mut start in (0..file.len()).step_by(52).map(|len| file[..len].to_vec()) {
            reseal(&mut start);
            assert!(Model::from_bytes(start).is_err());
        }
    }
}

#[test]
fn any_changed_bit_is_refused() {
    let mut random = Random(1);
    for mut file in specimens() {
        for at in (0..CHECKED)
            .chain((0..effort(400)).map(|_| random.below(file.len())))
            .collect::<Vec<_>>()
        {
            let bit = 1 << random.below(8);
            file[at] ^= bit;
            assert!(Model::from_bytes(&file[..]).is_err(), "byte {at}");
            file[at] ^= bit;
        }
    }
}

#[test]
fn two_flipped_bits_are_refused() {
    // The header's sums miss only pairs in one place of their words, and most of all the highest.
    for mut file in specimens().into_iter().take(4).step_by(3) {
        let words = file.len() / 4;
        for (first, second) in (0..words).flat_map(|a| (0..a.min(effort(48))).map(move |b| (a, b)))
        {
            let flip = |file: &mut [u8]| [first, second].map(|word| file[4 * word + 3] ^= 0x80);
            flip(&mut file);
            assert!(Model::from_bytes(&file[..]).is_err(), "words {first} and {second}");
            flip(&mut file);
        }
    }
}

#[test]
fn no_flipped_bit_turns_the_crc_off() {
    let original = specimens().remove(0);
    let table_end = CHECKED + 4 + 8 * 16;
    for bit in 8 * CHECKED..8 * table_end {
        let mut file = original.clone();
        file[bit / 8] ^= 1 << (bit % 8);
        mend_sums(&mut file);
        assert!(Model::from_bytes(file).is_err(), "bit {bit}");
    }
}

#[test]
fn a_later_version_is_refused_as_such() {
    let mut file = specimens().remove(0);
    file[4] = 2;
    assert_eq!(Model::from_bytes(file).err(), Some(Error::UnsupportedVersion(2)));
}

#[test]
fn changes_under_a_good_checksum_are_refused_or_safe() {
    let (mut random, mut opened, mut refused) = (Random(2), 0, 0);
    for original in specimens() {
        for _ in 0..effort(800) {
            let mut file = original.clone();
            let words = file[CHECKED..].as_chunks_mut().0;
            for _ in 0..=random.below(3) {
                let (at, other) = (random.below(words.len()), random.below(words.len()));
                let old = u32::from_le_bytes(words[at]);
                let floats = [f32::MAX, f32::MIN, f32::MIN_POSITIVE, 1e30, -1.0, f32::NAN];
                let changes = [
                    old ^ 1 << random.below(32),
                    old.wrapping_add(random.below(5) as u32).wrapping_sub(2),
                    u32::from_le_bytes(words[other]),
                    [0, 1, u32::MAX, u32::MAX >> 1, 1 << 31, 0xffff][random.below(6)],
                    floats[random.below(6)].to_bits(),
                    random.bits() as u32,
                ];
                words[at] = changes[random.below(6)].to_le_bytes();
            }
            reseal(&mut file);
            match Model::from_bytes(&file[..]).map(query_every_way) {
                Ok(_) => opened += 1,
                Err(_) => refused += 1,
            }
        }
    }
    assert!(opened.min(refused) > effort(800), "{opened} opened, {refused} refused");
}
