//! What a model's source said that no query reads: where its origin is, which meshes have two
//! sides, and which nodes are invisible. The section is optional, and is looked up on demand.
//!
//! ```text
//! | origin: 3 × f64 | a bit for each mesh | a bit for each node |
//! ```

use glam::Vec3;

use super::{Model, Node, Part};
use crate::bytes::{Encoded, chunk};
use crate::format::{File, Section};
use crate::mesh::MeshRecord;

pub(crate) struct Notes<'a>(&'a [u8]);

impl<'a> Notes<'a> {
    pub(crate) const TAG: u32 = u32::from_le_bytes(*b"NOTE");
    const ORIGIN_LEN: usize = 3 * size_of::<f64>();

    /// The length of the section, which ends with the last bit that is set. Zero if it would say
    /// nothing.
    pub(crate) fn len(origin: [f64; 3], bits: impl Iterator<Item = bool>) -> usize {
        let count =
            bits.zip(1_usize..=usize::MAX).fold(0, |last, (bit, n)| if bit { n } else { last });
        if count == 0 && origin == [0.0; 3] { 0 } else { Self::ORIGIN_LEN + count.div_ceil(8) }
    }

    /// Into bytes that are zero.
    pub(crate) fn write(origin: [f64; 3], mut bits: impl Iterator<Item = bool>, out: &mut [u8]) {
        let (start, rest) = out.split_at_mut_checked(Self::ORIGIN_LEN).unwrap_or_default();
        start.as_chunks_mut().0.iter_mut().zip(origin).for_each(|(to, x)| *to = x.to_le_bytes());
        for byte in rest {
            (0..8).for_each(|nth| *byte |= u8::from(bits.next() == Some(true)) << nth);
        }
    }

    fn of(file: File<'a>) -> Self {
        Self(file.find(Self::TAG).unwrap_or_default().of(file.0))
    }

    fn origin(&self) -> [f64; 3] {
        let read = |at| chunk(self.0, at).copied().map(f64::from_le_bytes);
        [0, 8, 16].map(|at| read(at).filter(|x| x.is_finite()).unwrap_or(0.0))
    }

    fn bit(&self, index: usize) -> bool {
        self.0.get(Self::ORIGIN_LEN + index / 8).is_some_and(|byte| byte >> (index % 8) & 1 != 0)
    }
}

impl<B: AsRef<[u8]>> Model<B> {
    /// Where the origin of model space is in its source's coordinates. It is zero unless the model
    /// was [moved near the origin](crate::Baker::origin) to keep its precision.
    pub fn origin(&self) -> [f64; 3] {
        Notes::of(self.file()).origin()
    }

    /// A point of model space, in its source's coordinates.
    pub fn point_to_source(&self, point: impl Into<Vec3>) -> [f64; 3] {
        let ([x, y, z], point) = (self.origin(), point.into());
        [x + f64::from(point.x), y + f64::from(point.y), z + f64::from(point.z)]
    }

    /// A point in its source's coordinates, in model space.
    pub fn point_from_source(&self, point: [f64; 3]) -> Vec3 {
        let ([x, y, z], [from_x, from_y, from_z]) = (point, self.origin());
        Vec3::new((x - from_x) as f32, (y - from_y) as f32, (z - from_z) as f32)
    }
}

impl Part<'_> {
    /// Whether its mesh is [meant to be seen from both sides](crate::MeshData::double_sided).
    pub fn is_double_sided(&self) -> bool {
        Notes::of(self.model.file).bit(self.mesh_index() as usize)
    }
}

impl Node<'_> {
    /// False if its source [marks it as invisible](crate::NodeData::invisible_in_source). Queries
    /// find it all the same, until it is given to
    /// [`Scene::set_node_visible`](crate::Scene::set_node_visible).
    pub fn is_visible_in_source(&self) -> bool {
        let meshes = self.file.section(Section::Meshes).len() / MeshRecord::LEN;
        !Notes::of(self.file).bit(meshes.wrapping_add(self.id().0 as usize))
    }
}
