//! An instance's own copy of a model, in which its dynamic meshes take new vertices.
//!
//! The copy is a whole file, so queries read it as they read any other. It follows the pose in the
//! instance's pose buffer, and its own rest pose is out of date but for the nodes.
//!
//! ```text
//! | pose | up to a cache line | the file | its directory | the backlinks of each dynamic mesh |
//! ```

use glam::Vec3;

use super::baked::Model;
use super::directory::Directory;
use super::part::PartId;
use super::posed::Posed;
use super::records::PartRecord;
use crate::bytes::Encoded;
use crate::error::{Error, Result, ensure, require};
use crate::format::{self, File, Section};
use crate::geometry::float::MAX_COORDINATE;
use crate::mesh::{DynamicMesh, MapRecord, Mesh, MeshRecord};

const CACHE_LINE: usize = 64;

impl<B: AsRef<[u8]>> Model<B> {
    /// The length of the pose buffer that an instance needs before its
    /// [vertices can be set](crate::Scene::set_vertices): a little more than the model's own bytes,
    /// or just [`Model::pose_len`] if it has no [dynamic](crate::MeshData::dynamic) mesh.
    pub fn dynamic_len(&self) -> usize {
        OwnCopy::buffer_len(self.file())
    }
}

/// The record and the map of each mesh.
fn meshes(file: File<'_>) -> impl Iterator<Item = (Mesh<'_>, MapRecord)> {
    let maps = (0..u32::MAX).map(move |mesh| MapRecord::get(file, mesh));
    Mesh::all(file).zip(maps)
}

fn backlinks_lens(file: File<'_>) -> impl Iterator<Item = usize> {
    meshes(file).map(|(mesh, map)| DynamicMesh::backlinks_len(&mesh.record(), &map))
}

fn trimmed(file: File<'_>) -> &[u8] {
    format::trim(file.0).unwrap_or_default()
}

/// New positions for the vertices of one mesh, which have been checked.
pub(crate) struct Vertices<'a, P> {
    pub(crate) mesh: u32,
    /// `None` for all of them.
    indices: Option<&'a [u32]>,
    positions: &'a [P],
}

impl<'a, P: Copy + Into<Vec3>> Vertices<'a, P> {
    pub(crate) fn new(
        file: File<'_>,
        part: PartId,
        indices: Option<&'a [u32]>,
        positions: &'a [P],
    ) -> Result<Self> {
        let mesh = PartRecord::get(file, part.0).ok_or(Error::NoSuchPart(part.0))?.mesh;
        let map = MapRecord::get(file, mesh);
        require(map.is_dynamic(), "the mesh was not baked as dynamic")?;
        let count = map.vertices;

        let (needed, given) = (indices.map_or(count as usize, <[u32]>::len), positions.len());
        ensure(given == needed, Error::BufferSize { needed, given })?;
        let are_in_range = indices.into_iter().flatten().all(|vertex| *vertex < count);
        require(are_in_range, "a vertex index is out of range")?;
        if let Some(nth) = first_invalid(positions) {
            let vertex = indices.and_then(|it| it.get(nth)).map_or(nth as u32, |vertex| *vertex);
            return Err(Error::InvalidVertex { mesh, vertex });
        }
        Ok(Self { mesh, indices, positions })
    }
}

fn first_invalid(positions: &[impl Copy + Into<Vec3>]) -> Option<usize> {
    let in_range = |value: f32| value.abs() <= MAX_COORDINATE;
    let is_valid = |Vec3 { x, y, z }| in_range(x) & in_range(y) & in_range(z);
    let mut validity = positions.iter().map(|position| is_valid((*position).into()));
    // No early exit, so that the loop is vectorised.
    if validity.clone().fold(true, |all, it| all & it) { None } else { validity.position(|it| !it) }
}

/// One more than the bytes between the pose and the copy, or zero if there is no copy. A build that
/// cannot have one keeps nothing.
#[derive(Clone, Copy)]
pub(crate) struct OwnCopy([u8; cfg!(feature = "fast") as usize]);

impl OwnCopy {
    pub(crate) const NONE: Self = Self([0; _]);

    #[inline(always)]
    fn padding(self) -> Option<u8> {
        self.0.first()?.checked_sub(1)
    }

    /// Where it is in the pose buffer.
    #[inline(always)]
    fn start(self, original: File<'_>) -> Option<usize> {
        self.padding()
            .map(|padding| 4 * original.span(Section::Pose).len as usize + usize::from(padding))
    }

    pub(crate) fn exists(self) -> bool {
        self.padding().is_some()
    }

    fn buffer_len(file: File<'_>) -> usize {
        let pieces = [CACHE_LINE, trimmed(file).len(), Directory::len(file)];
        let copy = backlinks_lens(file).chain(pieces).fold(0, usize::saturating_add);
        let is_dynamic = meshes(file).any(|(_, map)| map.is_dynamic());
        file.section(Section::Pose).len().saturating_add(if is_dynamic { copy } else { 0 })
    }

    /// The length of buffer that a file needs, if it is safe to change. Opening it did not look
    /// at the vertex maps, so that a program which has no use for them need not know them.
    pub(crate) fn check(file: File<'_>) -> Result<usize> {
        let is_sound = |(mesh, map): (_, MapRecord)| !map.is_dynamic() || map.suits(mesh);
        let is_sound = file.is_in_order() && meshes(File(trimmed(file))).all(is_sound);
        ensure(is_sound, Error::Damaged("a vertex map is wrong"))?;
        let len = Self::buffer_len(file);
        let fits = len <= isize::MAX as usize && u32::try_from(len / 4).is_ok();
        ensure(fits, Error::TooLarge("a dynamic instance is at most 16 GiB")).map(|()| len)
    }

    /// Copies a file that has been checked, into a buffer that is long enough.
    pub(crate) fn new(file: File<'_>, buffer: &mut [u8]) -> Self {
        let pose_len = file.section(Section::Pose).len();
        let padding = buffer.as_ptr().addr().wrapping_add(pose_len).wrapping_neg() % CACHE_LINE;
        let (start, bytes) = (pose_len + padding, trimmed(file));
        let pieces = buffer.get_mut(start..).and_then(|it| it.split_at_mut_checked(bytes.len()));
        let Some((copy, mut rest)) = pieces else { return Self::NONE };
        copy.iter_mut().zip(bytes).for_each(|(copy, byte)| *copy = *byte);
        let directory = rest.split_off_mut(..Directory::len(file)).unwrap_or_default();
        Directory::write(file, backlinks_lens(file), directory);
        for (mesh, map) in meshes(file).filter(|(_, map)| map.is_dynamic()) {
            let record = mesh.record();
            let backlinks = rest.split_off_mut(..DynamicMesh::backlinks_len(&record, &map));
            DynamicMesh { file: copy, record, map, backlinks: backlinks.unwrap_or_default() }
                .link();
        }
        Self([padding as u8 + 1; _])
    }

    /// An instance of the original, as it is with the copy in its place.
    #[inline(always)]
    pub(crate) fn apply(self, model: Posed<'_>) -> Posed<'_> {
        let copy = self
            .start(model.file)
            .zip(model.buffer)
            .and_then(|(start, buffer)| buffer.get(start..));
        Posed { file: copy.map_or(model.file, File), ..model }
    }

    /// The file that a pose buffer is for, and the part of the buffer that holds the pose.
    #[inline(always)]
    pub(crate) fn split<'a>(
        self,
        original: File<'a>,
        buffer: &'a mut [u8],
    ) -> (File<'a>, &'a mut [u8]) {
        let Some(start) = self.start(original) else { return (original, buffer) };
        let (pose, copy) = buffer.split_at_mut_checked(start).unwrap_or_default();
        (File(copy), pose)
    }

    /// Changes the mesh. The pose has yet to follow.
    pub(crate) fn set_vertices(
        self,
        original: File<'_>,
        buffer: &mut [u8],
        Vertices { mesh, indices, positions }: Vertices<'_, impl Copy + Into<Vec3>>,
    ) -> Option<()> {
        let rest = buffer.get_mut(self.start(original)?..)?;
        let start = Directory::len(original) + Directory::after(File(rest))?.backlinks_start(mesh);
        let (file, rest) = rest.split_at_mut_checked(trimmed(original).len())?;
        let (record, map) = (Mesh::new(File(file), mesh)?.record(), MapRecord::get(original, mesh));
        let backlinks = rest.get_mut(start..)?;

        let mut dynamic = DynamicMesh { file, record, map, backlinks };
        match indices {
            Some(indices) => {
                dynamic
                    .set_some(indices.iter().copied().zip(positions.iter().map(|&it| it.into())));
            }
            None => dynamic.set_all(positions),
        }
        let DynamicMesh { file, record, .. } = dynamic;
        record.write(original.span(Section::Meshes).of_mut(file), mesh as usize * MeshRecord::LEN);
        Some(())
    }
}
