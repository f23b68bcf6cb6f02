//! Laying out the file, and writing it.

use super::workbench::Workbench;
use super::{Baker, Source, store};
use crate::animation;
use crate::bytes::Encoded;
use crate::error::{Error, Result, ensure};
use crate::format::{self, File, Section, Span};
use crate::mesh::{Layout, LeafMap, MapRecord, MeshRecord, Topology, details};
use crate::model::pose::{Counts, PoseLayout, write_rest_pose};
use crate::model::{JointRecord, NodeRecord, Notes, PartRecord};

/// The scratch memory, cut up.
#[derive(Debug)]
pub(super) struct Scratch<'a> {
    pub(super) ranks: &'a mut [u32],
    /// For one step at a time.
    pub(super) shared: &'a mut [u32],
    pub(super) benches: &'a mut [u32],
}

/// A model whose trees are built, ready to be written. It comes from [`Baker::plan`].
#[derive(Debug)]
pub struct Plan<'a> {
    baker: Baker<'a>,
    scratch: Scratch<'a>,
    pose: PoseLayout,
    /// The start and the length of each section in bytes. The pose's is the most that it can be.
    sections: [(usize, usize); Section::STANDARD.len()],
    optional: OptionalSections,
}

/// The start and the length of each that the file has.
#[derive(Debug)]
struct OptionalSections {
    /// If any mesh is dynamic.
    maps: Option<(usize, usize)>,
    clips: Option<(usize, usize)>,
    notes: Option<(usize, usize)>,
    details: Option<(usize, usize)>,
    /// If any mesh is of lines or points.
    thin: Option<(usize, usize)>,
}

impl OptionalSections {
    fn entries(&self) -> impl Iterator<Item = (u32, Span)> {
        let all = [
            (MapRecord::TAG, self.maps),
            (animation::TAG, self.clips),
            (Notes::TAG, self.notes),
            (details::TAG, self.details),
            (Topology::TAG, self.thin),
        ];
        all.into_iter().filter_map(|(tag, place)| {
            place.map(|(start, len)| (tag, Span::from_bytes(start, len)))
        })
    }
}

/// Hands out the bytes of a file in order.
struct Cursor(usize);

impl Cursor {
    fn take(&mut self, len: usize, alignment: usize) -> (usize, usize) {
        let start = self.0.saturating_add(alignment - 1) & !(alignment - 1);
        self.0 = start.saturating_add(len);
        (start, len)
    }

    /// Room for the vertex map of a mesh that has been measured.
    fn take_map(&mut self, bench: &Workbench<'_>) -> MapRecord {
        if !bench.data.is_dynamic() {
            return MapRecord::default();
        }
        let leaves = bench.record().fast_leaves() as usize;
        let (start, len) = self.take(leaves.saturating_mul(LeafMap::LEN), LeafMap::LEN);
        MapRecord {
            leaves: Span::from_bytes(start, len),
            vertices: bench.data.vertex_count() as u32,
        }
    }
}

impl<'a> Plan<'a> {
    pub(super) fn new(baker: Baker<'a>, scratch: Scratch<'a>, counts: &Counts) -> Result<Self> {
        let has_maps = baker.meshes.iter().any(|mesh| mesh.is_dynamic());
        let has_clips = !baker.clips.is_empty();
        let origin_is_finite = baker.origin.iter().all(|x| x.is_finite());
        ensure(origin_is_finite, Error::InvalidArgument("the origin is not finite"))?;
        let notes_len = Notes::len(baker.origin, baker.marks());
        let has_thin = baker.meshes.iter().any(|mesh| mesh.topology.is_thin());
        let optional = [has_maps, has_clips, notes_len != 0, baker.details.is_some(), has_thin];
        let optional = optional.into_iter().map(usize::from).sum();
        let mut cursor = Cursor(File::written_header_len(optional));
        let mut table = |count: usize, len: usize| cursor.take(count.saturating_mul(len), 4);
        let nodes = table(baker.node_count(), NodeRecord::LEN);
        let parts = table(counts.parts, PartRecord::LEN);
        let meshes = table(baker.meshes.len(), MeshRecord::LEN);
        let joints = table(counts.joints, JointRecord::LEN);
        let names = table(baker.name_bytes(), 1);

        // Nodes that SIMD reads start on a cache line.
        let line = if baker.layout == Layout::Fast && !baker.spheres_only { 64 } else { 4 };
        let (data_start, _) = cursor.take(0, 4);
        let mut tables_fit = true;
        for mut bench in Workbench::all(&baker, scratch.benches) {
            tables_fit &= bench.record().deformation.len < 1 << 30;
            bench.update(|record| {
                for (span, alignment) in record.spans().into_iter().zip([line, 4, 4, 4]) {
                    let (start, len) =
                        cursor.take((span.len as usize).saturating_mul(4), alignment);
                    *span = Span::from_bytes(start, len);
                }
            });
        }
        let data = (data_start, cursor.0 - data_start);
        let maps = has_maps.then(|| {
            let (start, _) = cursor.take(baker.meshes.len().saturating_mul(MapRecord::LEN), 4);
            Workbench::all(&baker, scratch.benches).for_each(|bench| _ = cursor.take_map(&bench));
            (start, cursor.0 - start)
        });
        let clips = has_clips.then(|| cursor.take(baker.clips.len(), 4));
        let notes = (notes_len != 0).then(|| cursor.take(notes_len, 4));
        let details = baker
            .details
            .map(|steps| cursor.take((steps.write)(&baker, scratch.shared, &mut []), 4));
        let thin = has_thin.then(|| cursor.take(0, 4));
        let optional = OptionalSections { maps, clips, notes, details, thin };
        let pose = PoseLayout::new(counts);
        let sections =
            [nodes, parts, meshes, joints, names, data, cursor.take(pose.max_len(), line)];
        cursor.take(File::CRC_LEN, 4);

        tables_fit &= pose.fixed_len() < 0x7f00_0000 && u32::try_from(baker.name_bytes()).is_ok();
        ensure(tables_fit, Error::TooLarge("a mesh's skin, the pose or the names take gigabytes"))?;
        let file_fits = cursor.0 < usize::MAX - 64 && u32::try_from(cursor.0 / 4).is_ok();
        ensure(file_fits, Error::TooLarge("a baked model is at most 16 GiB"))?;
        Ok(Self { baker, scratch, pose, sections, optional })
    }

    /// The length of the buffer that [`Plan::write`] needs. The model may come out a little
    /// shorter, if it has several parts.
    pub fn max_len(&self) -> usize {
        let (start, len) = self.sections[Section::Pose as usize];
        start + len + File::CRC_LEN
    }

    /// The number of triangles that rounding to the compact layout's grids leaves with no area.
    /// This serves raypick's loaders, and is not a stable API.
    #[doc(hidden)]
    pub fn lost_triangles(&mut self) -> usize {
        let sources = Workbench::all(&self.baker, self.scratch.benches)
            .map(|bench| bench.source(&self.baker));
        let lost = |source: Source<'_>| {
            (0..source.data.triangle_count() as u32).filter(|id| source.is_lost(*id)).count()
        };
        sources.filter(|source| source.rounding.is_some()).map(lost).sum()
    }

    /// Writes the baked model at the start of `out`, and returns its length.
    ///
    /// # Errors
    /// If `out` is too short, or the nodes' transforms overflow when they are multiplied.
    pub fn write(mut self, out: &mut [u8]) -> Result<usize> {
        let (needed, given) = (self.max_len(), out.len());
        let out = out.get_mut(..needed).ok_or(Error::BufferSize { needed, given })?;
        let pose_start = self.sections[Section::Pose as usize].0;
        out.iter_mut().take(pose_start + self.pose.fixed_len()).for_each(|byte| *byte = 0);

        let (file, pose) = out.split_at_mut_checked(pose_start).unwrap_or_default();
        let mut spans = self.sections.map(|(start, len)| Span::from_bytes(start, len));
        format::write_table(file, &spans);
        self.write_sections(file);
        let nodes = (self.baker.all_nodes().map(|node| node.transform), self.baker.morph_weights());
        let pose_len = write_rest_pose(File(file), &self.pose, nodes, pose, self.scratch.shared)?;

        spans[Section::Pose as usize] = Span::from_bytes(pose_start, pose_len);
        let out = out.get_mut(..pose_start + pose_len + File::CRC_LEN).unwrap_or_default();
        format::write_table(out, &spans);
        format::seal(out, self.optional.entries());
        Ok(out.len())
    }

    fn write_sections(&mut self, file: &mut [u8]) {
        let Self { baker, scratch, optional, .. } = self;
        let OptionalSections { maps, clips, details, .. } = *optional;
        let details = baker.details.zip(details);
        if let Some((steps, (start, len))) = details {
            (steps.write)(baker, scratch.shared, Span::from_bytes(start, len).of_mut(file));
        }
        let [nodes, parts, meshes, joints, names, ..] =
            Section::STANDARD.map(|section| File(file).span(section));
        baker.write_nodes(nodes.of_mut(file), scratch.ranks);
        baker.write_names(names.of_mut(file));
        baker.write_joints(joints.of_mut(file), scratch.shared);
        baker.write_parts(parts.of_mut(file), scratch.shared);
        let (start, len) = clips.unwrap_or_default();
        let section = Span::from_bytes(start, len).of_mut(file);
        section.iter_mut().zip(baker.clips).for_each(|(byte, given)| *byte = *given);
        let (start, len) = self.optional.notes.unwrap_or_default();
        Notes::write(baker.origin, baker.marks(), Span::from_bytes(start, len).of_mut(file));
        let (first_map, _) = maps.unwrap_or_default();
        let mut cursor = Cursor(first_map + baker.meshes.len() * MapRecord::LEN);
        for mut bench in Workbench::all(baker, scratch.benches) {
            let (index, map) = (bench.index as usize, cursor.take_map(&bench));
            store::write(baker, &mut bench, map.leaves, file);
            bench.record().write(meshes.of_mut(file), index * MeshRecord::LEN);
            if map.is_dynamic() {
                map.write(file, first_map + index * MapRecord::LEN);
            }
            if let Some((steps, (start, _))) = details {
                (steps.write_slots)(file, start, bench.index, &map);
            }
        }
    }
}
