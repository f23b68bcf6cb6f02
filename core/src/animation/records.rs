//! How a clip is stored. It refers to nothing outside its own bytes, so it can be in a model's
//! section of clips or by itself.
//!
//! ```text
//! | header | motions | morphs | floats | name |
//! ```

use super::track::{Floats, Interpolation, Track};
use crate::bytes::{Encoded, Writer, encode_struct};

/// The optional section that holds a model's clips, one after another.
pub(crate) const TAG: u32 = u32::from_le_bytes(*b"CLIP");

#[derive(Clone, Copy)]
struct Header {
    duration: f32,
    motions: u32,
    morphs: u32,
    floats: u32,
    name_len: u32,
}
encode_struct!(Header { duration: f32, motions: u32, morphs: u32, floats: u32, name_len: u32 });

/// Where one property's keyframes are among its clip's floats.
#[derive(Clone, Copy, Debug)]
pub struct TrackRecord {
    /// An [`Interpolation`].
    pub interpolation: u32,
    /// Zero for a property that is not animated, and has one value.
    pub keys: u32,
    /// The index of its first time.
    pub times: u32,
    /// The index of its first value.
    pub values: u32,
}
encode_struct!(TrackRecord { interpolation: u32, keys: u32, times: u32, values: u32 });

/// The tracks that move one node.
#[derive(Clone, Copy, Debug)]
pub struct MotionRecord {
    /// The node.
    pub node: u32,
    /// Its translation, rotation and scale.
    pub tracks: [TrackRecord; 3],
}
encode_struct!(MotionRecord { node: u32, tracks: [TrackRecord; 3] });

/// The morph weights of one node, or of all its GPU instances.
#[derive(Clone, Copy, Debug)]
pub struct MorphRecord {
    /// The first node, which comes after those of the record before.
    pub start: u32,
    /// One past the last node.
    pub end: u32,
    /// How many weights each has.
    pub weights: u32,
    /// Their keyframes.
    pub track: TrackRecord,
}
encode_struct!(MorphRecord { start: u32, end: u32, weights: u32, track: TrackRecord });

/// A clip to write.
#[derive(Clone, Copy, Debug)]
pub struct ClipData<'a> {
    /// Its name.
    pub name: &'a str,
    /// The time of its last keyframe.
    pub duration: f32,
    /// The nodes that it moves.
    pub motions: &'a [MotionRecord],
    /// The nodes that it morphs.
    pub morphs: &'a [MorphRecord],
    /// The times and values of all its tracks.
    pub floats: &'a [f32],
}

impl ClipData<'_> {
    /// Writes as much as fits into bytes that are zero, and returns the length of the whole.
    pub fn write(&self, out: &mut [u8]) -> usize {
        let Self { name, duration, motions, morphs, floats } = *self;
        let mut out = Writer::new(out);
        out.put(Header {
            duration,
            motions: motions.len() as u32,
            morphs: morphs.len() as u32,
            floats: floats.len() as u32,
            name_len: name.len() as u32,
        });
        motions.iter().for_each(|motion| out.put(*motion));
        morphs.iter().for_each(|morph| out.put(*morph));
        floats.iter().for_each(|float| out.put(*float));
        name.bytes().for_each(|byte| out.put(byte));
        out.skip(padding(name.len()));
        out.position()
    }
}

fn padding(name_len: usize) -> usize {
    name_len.wrapping_neg() % 4
}

/// A clip's bytes, cut up.
#[derive(Clone, Copy)]
pub(super) struct Tables<'a> {
    pub(super) duration: f32,
    pub(super) name: &'a [u8],
    motions: &'a [[u8; MotionRecord::LEN]],
    morphs: &'a [[u8; MorphRecord::LEN]],
    floats: Floats<'a>,
}

impl<'a> Tables<'a> {
    /// Takes a clip off the front of some bytes, if it is all there.
    pub(super) fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        let header = Header::read(take::<{ Header::LEN }>(bytes, 1)?.first()?, 0);
        let (motions, morphs) = (take(bytes, header.motions)?, take(bytes, header.morphs)?);
        let floats = take(bytes, header.floats)?;
        let name = take::<1>(bytes, header.name_len)?.as_flattened();
        *bytes = bytes.get(padding(name.len())..)?;
        let duration = Some(header.duration).filter(|it| (0.0..=f32::MAX).contains(it))?;
        Some(Self { duration, name, motions, morphs, floats })
    }

    pub(super) fn motions(&self) -> impl Iterator<Item = MotionRecord> {
        self.motions.iter().map(|it| MotionRecord::read(it, 0))
    }

    pub(super) fn morphs(&self) -> impl Iterator<Item = MorphRecord> {
        self.morphs.iter().map(|it| MorphRecord::read(it, 0))
    }

    /// A track of `width` numbers a key, if it has keys and they are in range.
    pub(super) fn track(&self, record: TrackRecord, width: usize) -> Option<Track<'a>> {
        let interpolation = Interpolation::from_code(record.interpolation)?;
        let keys = record.keys as usize;
        let values = self.run(record.values, interpolation.value_count(keys, width)?)?;
        Track::new(interpolation, self.run(record.times, keys)?, values, width)
    }

    /// The one value of a track with no keys.
    pub(super) fn fixed<const N: usize>(&self, record: TrackRecord) -> Option<[f32; N]> {
        Some(self.run(record.values, N)?.first_chunk()?.map(f32::from_le_bytes))
    }

    fn run(&self, start: u32, len: usize) -> Option<Floats<'a>> {
        self.floats.get(start as usize..)?.get(..len)
    }
}

fn take<'a, const N: usize>(bytes: &mut &'a [u8], count: u32) -> Option<&'a [[u8; N]]> {
    let table;
    (table, *bytes) = bytes.split_at_checked((count as usize).checked_mul(N)?)?;
    Some(table.as_chunks().0)
}
