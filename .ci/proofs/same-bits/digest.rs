//! FNV-1a over words, so that byte order does not matter.

use core::fmt;

use raypick_core::Hit;

pub struct Digest {
    answers: u32,
    hash: u64,
}

impl Digest {
    pub const NEW: Self = Self { answers: 0, hash: 0xcbf2_9ce4_8422_2325 };

    pub fn words(&mut self, words: impl IntoIterator<Item = u32>) {
        self.answers += 1;
        for word in words {
            self.hash = (self.hash ^ u64::from(word)).wrapping_mul(0x100_0000_01b3);
        }
    }

    pub fn floats(&mut self, floats: impl IntoIterator<Item = f32>) {
        self.words(floats.into_iter().map(f32::to_bits));
    }

    /// Every field of each.
    pub fn hits(&mut self, hits: impl IntoIterator<Item = Hit>) {
        for hit in hits {
            let (instance, triangle) = (hit.instance.index() as u32, hit.triangle.unwrap_or(!0));
            let ids = [instance, hit.part.0, hit.node.0, hit.primitive, triangle, hit.side as u32];
            let vectors = [hit.point, hit.normal, hit.barycentric].map(|vector| vector.to_array());
            let floats = vectors.into_iter().flatten().chain([hit.distance, hit.offset]);
            self.words(ids.into_iter().chain(floats.map(f32::to_bits)));
        }
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:016x}", self.answers, self.hash)
    }
}
