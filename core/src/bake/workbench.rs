//! One mesh's share of the scratch memory.

use super::quick::QuickMesh;
use super::{Baker, MeshData, Source};
use crate::bvh::build::{LinearWorkspace, Workspace};
use crate::bytes::Encoded;
use crate::error::Result;
use crate::geometry::Sphere;
use crate::mesh::{Layout, MeshRecord};
use crate::simd::bits;

/// Words that a joint or a morph target needs while a region is summed up.
pub(super) const TALLY_WORDS: usize = 7;

pub(super) struct Workbench<'a> {
    pub(super) index: u32,
    pub(super) data: &'a MeshData<'a>,
    /// The mesh's record as it takes shape.
    record: &'a mut [u32],
    /// How many triangles are in the tree; or after a quick build, how many groups of them.
    pub(super) kept: &'a mut u32,
    /// A bit for each vertex that a triangle uses.
    pub(super) used: &'a mut [u32],
    pub(super) tree: &'a mut [u32],
    pub(super) spheres: &'a mut [[u32; 4]],
    /// For each triangle in the tree's order, the sphere that holds it. Empty with one sphere.
    pub(super) owners: &'a mut [u32],
    pub(super) tallies: &'a mut [u32],
}

/// Cuts `len` words off the front.
pub(super) fn take<'a>(words: &mut &'a mut [u32], len: usize) -> &'a mut [u32] {
    let (front, rest) = core::mem::take(words).split_at_mut_checked(len).unwrap_or_default();
    *words = rest;
    front
}

impl<'a> Workbench<'a> {
    fn lens(baker: &Baker<'_>, data: &MeshData<'_>) -> [usize; 7] {
        let triangles = data.triangle_count();
        let joints = if data.joints.is_empty() { 0 } else { baker.longest_skin };
        let per_triangle = if baker.quick_steps(data).is_some() {
            LinearWorkspace::WORDS_PER_ITEM
        } else {
            Workspace::WORDS_PER_ITEM
        };
        [
            MeshRecord::LEN / 4,
            1,
            data.vertex_count().div_ceil(32),
            triangles.saturating_mul(per_triangle),
            4 * baker.spheres.min(triangles.max(data.shape.is_some().into())),
            if baker.spheres > 1 { triangles } else { 0 },
            (joints + data.morph_targets.len()).saturating_mul(TALLY_WORDS),
        ]
    }

    /// The words that some meshes need.
    pub(super) fn len(baker: &Baker<'_>, meshes: &[MeshData<'_>]) -> usize {
        meshes.iter().flat_map(|data| Self::lens(baker, data)).fold(0, usize::saturating_add)
    }

    /// The workbench of each mesh in turn.
    pub(super) fn all(baker: &'a Baker<'a>, words: &'a mut [u32]) -> impl Iterator<Item = Self> {
        Self::of(baker, 0, baker.meshes, words)
    }

    pub(super) fn of(
        baker: &'a Baker<'a>,
        first: u32,
        meshes: &'a [MeshData<'a>],
        mut words: &'a mut [u32],
    ) -> impl Iterator<Item = Self> {
        meshes.iter().zip(first..u32::MAX).filter_map(move |(data, index)| {
            let [record, kept, used, tree, spheres, owners, tallies] =
                Self::lens(baker, data).map(|len| take(&mut words, len));
            let (kept, spheres) = (kept.first_mut()?, spheres.as_chunks_mut().0);
            Some(Self { index, data, record, kept, used, tree, spheres, owners, tallies })
        })
    }

    /// Does a job for each mesh, on several threads if the baker has them. The error is that of
    /// the first mesh that fails.
    pub(super) fn for_each(
        baker: &Baker<'_>,
        words: &mut [u32],
        job: &(dyn Fn(Workbench<'_>) -> Result<()> + Sync),
    ) -> Result<()> {
        fn share(
            baker: &Baker<'_>,
            (first, meshes): (u32, &[MeshData<'_>]),
            mut words: &mut [u32],
            job: &(dyn Fn(Workbench<'_>) -> Result<()> + Sync),
        ) -> Result<()> {
            const WORTH_SHARING: usize = 1 << 15;
            let (left, right) = meshes.split_at_checked(meshes.len() / 2).unwrap_or_default();
            if left.is_empty() || words.len() < WORTH_SHARING {
                return Workbench::of(baker, first, meshes, words).try_for_each(job);
            }
            let left_words = take(&mut words, Workbench::len(baker, left));
            let (mut left_result, mut right_result) = (Ok(()), Ok(()));
            (baker.join)(
                &mut || left_result = share(baker, (first, left), left_words, job),
                &mut || {
                    right_result = share(baker, (first + left.len() as u32, right), words, job);
                },
            );
            left_result.and(right_result)
        }
        share(baker, (0, baker.meshes), words, job)
    }

    pub(super) fn record(&self) -> MeshRecord {
        let mut bytes = [0; MeshRecord::LEN];
        self.record.iter().enumerate().for_each(|(nth, word)| word.write(&mut bytes, 4 * nth));
        MeshRecord::read(&bytes, 0)
    }

    pub(super) fn update(&mut self, change: impl FnOnce(&mut MeshRecord)) {
        let (mut record, mut bytes) = (self.record(), [0; MeshRecord::LEN]);
        change(&mut record);
        record.write(&mut bytes, 0);
        self.record
            .iter_mut()
            .enumerate()
            .for_each(|(nth, word)| *word = u32::read(&bytes, 4 * nth));
    }

    pub(super) fn quickly(&mut self, step: impl FnOnce(&mut QuickMesh<'_>)) {
        let (data, record) = (self.data, self.record());
        let mut mesh = QuickMesh { data, record, scratch: self.tree, groups: self.kept };
        step(&mut mesh);
        let changed = mesh.record;
        self.update(|record| *record = changed);
    }

    pub(super) fn clear(&mut self) {
        self.record.fill(0);
        self.used.fill(0);
    }

    /// The mesh, rounded if its record says so.
    pub(super) fn source(&self, baker: &Baker<'_>) -> Source<'a> {
        let joints = if baker.skins.is_empty() { 0 } else { self.data.joints.len() };
        Source {
            data: self.data,
            rounding: (self.record().layout() == Some(Layout::Compact)).then(|| self.record().grid),
            joints_per_vertex: joints.checked_div(self.data.vertex_count()).unwrap_or(0),
        }
    }

    /// The spheres that have been fitted.
    pub(super) fn spheres(&self) -> impl ExactSizeIterator<Item = Sphere> + Clone {
        let count = self.record().spheres.len as usize / 4;
        self.spheres.iter().take(count).map(|words| {
            let [x, y, z, radius] = words.map(f32::from_bits);
            Sphere::new([x, y, z], radius)
        })
    }
}

/// The indices of the set bits.
pub(super) fn set_bits(words: &[u32]) -> impl Iterator<Item = u32> + Clone {
    (0..u32::MAX)
        .zip(words)
        .flat_map(|(nth, word)| bits(*word).map(move |bit| 32 * nth + bit as u32))
}
