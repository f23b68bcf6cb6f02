//! Files from a later release, with sections that this one does not know.

use raypick_core::{Error, Model};
use raypick_testkit::{Random, query_every_way, reseal, specimens};

use crate::support::*;

// In words, from docs/file-format.md.
const SECTION_COUNT: usize = 5;
const TABLE: usize = 6;
const ENTRY_LEN: usize = 4;
const MESH_LEN: usize = 36;
const MAP_RECORD_LEN: usize = 3;
const MESH_SPAN_STARTS: [usize; 4] = [6, 8, 10, 12];

/// Room for new entries. What follows moves by a whole leaf of the fast layout, and stays aligned.
const GAP: usize = 32;

/// The file with more sections, each a tag and its `required` word, after all but the CRC.
fn with_sections(file: &[u8], sections: &[(&[u8; 4], u32)]) -> Vec<u8> {
    let mut words: Vec<_> = file.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let table_end = TABLE + ENTRY_LEN * words[SECTION_COUNT] as usize;
    for entry in (TABLE..table_end).step_by(ENTRY_LEN) {
        let (start, len) = (words[entry + 2] as usize, words[entry + 3] as usize);
        if words[entry].to_le_bytes() == *b"MESH" {
            for mesh in words[start..][..len].chunks_mut(MESH_LEN) {
                MESH_SPAN_STARTS.iter().for_each(|at| mesh[*at] += GAP as u32);
            }
        }
        if words[entry].to_le_bytes() == *b"VERT" {
            let meshes = words[TABLE + 2 * ENTRY_LEN + 3] as usize / MESH_LEN;
            let starts = words[start..].iter_mut().step_by(MAP_RECORD_LEN).take(meshes);
            starts.filter(|start| **start != 0).for_each(|start| *start += GAP as u32);
        }
        words[entry + 2] += GAP as u32;
    }
    words.splice(table_end..table_end, [0; GAP]);
    for (entry, &(tag, required)) in (table_end..).step_by(ENTRY_LEN).zip(sections) {
        let contents = [f32::NAN.to_bits(), u32::MAX, 7];
        let fields =
            [u32::from_le_bytes(*tag), required, words.len() as u32, contents.len() as u32];
        words[entry..][..ENTRY_LEN].copy_from_slice(&fields);
        words[SECTION_COUNT] += 1;
        words.extend(contents);
    }
    words[table_end - ENTRY_LEN + 2] = words.len() as u32;
    words.push(0);
    let mut file: Vec<_> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    reseal(&mut file);
    file
}

#[test]
fn an_unknown_optional_section_is_skipped() {
    let mut random = Random(1);
    for file in specimens() {
        let later = with_sections(&file, &[(b"Xtra", 0), (b"More", 0)]);
        let [plain, later] = [&file, &later].map(|bytes| Model::from_bytes(&bytes[..]).unwrap());
        assert_eq!(later.pose_len(), plain.pose_len());
        assert_eq!(query_every_way(later), query_every_way(plain));
        let mut hits = 0;
        for ray in (0..100).map(|_| random.ray_at(&plain.bounds())) {
            assert_eq!(later.pick(ray), plain.pick(ray));
            hits += usize::from(plain.pick(ray).is_some());
        }
        assert!(hits > 20, "{hits}");
    }
}

#[test]
fn an_unknown_required_section_is_refused() {
    let tables: [&[_]; 3] =
        [&[(b"Xtra", 1)], &[(b"Xtra", 0), (b"More", 1 << 31)], &[(b"Xtra", 2), (b"More", 0)]];
    for file in specimens() {
        for sections in tables {
            let result = Model::from_bytes(with_sections(&file, sections));
            assert!(matches!(result, Err(Error::Unsupported(_))), "{result:?}");
            assert_refused(result, "a later raypick");
        }
    }
}
