//! Laying out the file, and writing it.

use super::hierarchy::Totals;
use super::rest_pose::{self, PoseLayout};
use super::workbench::Workbench;
use super::{Baker, Scratch, store};
use crate::bytes::{Encoded, record_mut};
use crate::error::{Error, Result, ensure};
use crate::model::format::{self, File, Section, Span, entry, header, joint, mesh, node, part};

/// A model whose trees are built, ready to be written. It comes from [`Baker::plan`].
#[derive(Debug)]
pub struct Plan<'a> {
    baker: Baker<'a>,
    scratch: Scratch<'a>,
    pose: PoseLayout,
    /// The start and the length of each section in bytes. The pose's is the most that it can be.
    sections: [(usize, usize); Section::ALL.len()],
}

/// Hands out the bytes of a file in order.
struct Cursor(usize);

impl Cursor {
    fn take(&mut self, len: usize, alignment: usize) -> (usize, usize) {
        let start = self.0.saturating_add(alignment - 1) & !(alignment - 1);
        self.0 = start.saturating_add(len);
        (start, len)
    }
}

impl<'a> Plan<'a> {
    pub(super) fn new(baker: Baker<'a>, scratch: Scratch<'a>, totals: &Totals) -> Result<Self> {
        let mut cursor = Cursor(header::LEN);
        let mut table = |count: usize, len: usize| cursor.take(count.saturating_mul(len), 4);
        let nodes = table(baker.node_count(), node::LEN);
        let parts = table(totals.parts, part::LEN);
        let meshes = table(baker.meshes.len(), mesh::LEN);
        let joints = table(totals.joints, joint::LEN);
        let names = table(totals.name_bytes, 1);

        // Nodes that SIMD reads start on a cache line.
        let line = if baker.layout == crate::Layout::Fast && !baker.spheres_only { 64 } else { 4 };
        let (data_start, _) = cursor.take(0, 4);
        let mut tables_fit = true;
        for mut bench in Workbench::all(&baker, scratch.benches) {
            tables_fit &= bench.get(mesh::DEFORMATION).len < 1 << 30;
            for (field, alignment) in mesh::SPANS.into_iter().zip([line, 4, 4, 4]) {
                let (start, len) =
                    cursor.take((bench.get(field).len as usize).saturating_mul(4), alignment);
                bench.set(field, Span::from_bytes(start, len));
            }
        }
        let data = (data_start, cursor.0 - data_start);
        let pose = PoseLayout::new(baker.node_count(), totals);
        let sections =
            [nodes, parts, meshes, joints, names, data, cursor.take(pose.max_len(), line)];

        tables_fit &= pose.fixed_len() < 0x7f00_0000 && u32::try_from(totals.name_bytes).is_ok();
        ensure(tables_fit, Error::TooLarge("a mesh's skin, the pose or the names take gigabytes"))?;
        let file_fits = cursor.0 < usize::MAX - 64 && u32::try_from(cursor.0 / 4).is_ok();
        ensure(file_fits, Error::TooLarge("a baked model is at most 16 GiB"))?;
        Ok(Self { baker, scratch, pose, sections })
    }

    /// The length of the buffer that [`Plan::write`] needs. The model may come out a little
    /// shorter, if it has several parts.
    pub fn max_len(&self) -> usize {
        let (start, len) = self.sections[Section::Pose as usize];
        start + len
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
        self.write_header(file);
        self.write_sections(file);
        let pose_len =
            rest_pose::write(&self.baker, File(file), &self.pose, pose, self.scratch.shared)?;

        let len = pose_start + pose_len;
        let out = out.get_mut(..len).unwrap_or_default();
        Span::from_bytes(pose_start, pose_len)
            .write(out, Section::Pose.entry() + entry::SPAN.start());
        header::LENGTH.set(out, (len / 4) as u32);
        let (sum, sum_of_sums) = format::checksum(out);
        header::SUM.set(out, sum);
        header::SUM_OF_SUMS.set(out, sum_of_sums);
        Ok(len)
    }

    fn write_header(&self, file: &mut [u8]) {
        u32::from_le_bytes(format::MAGIC).write(file, 0);
        header::VERSION.set(file, format::VERSION);
        header::SECTIONS.set(file, Section::ALL.len() as u32);
        for (section, (start, len)) in Section::ALL.into_iter().zip(self.sections) {
            let entry = file.get_mut(section.entry()..).unwrap_or_default();
            entry::TAG.set(entry, section.tag());
            entry::REQUIRED.set(entry, 1);
            entry::SPAN.set(entry, Span::from_bytes(start, len));
        }
    }

    fn write_sections(&mut self, file: &mut [u8]) {
        let Self { baker, scratch, .. } = self;
        let [nodes, parts, meshes, joints, names, ..] =
            Section::ALL.map(|section| File(file).span(section));
        baker.write_nodes(nodes.of_mut(file), scratch.ranks);
        baker.write_names(names.of_mut(file));
        baker.write_joints(joints.of_mut(file), scratch.shared);
        baker.write_parts(parts.of_mut(file), scratch.shared);
        for mut bench in Workbench::all(baker, scratch.benches) {
            if let Some(record) = record_mut(meshes.of_mut(file), bench.index) {
                *record = bench.record();
            }
            store::write(baker, &mut bench, file);
        }
    }
}
