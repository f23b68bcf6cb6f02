//! Writing the table that says what moves each part of a deforming mesh.

use glam::Vec3;

use super::Source;
use super::source::Influences;
use super::weld::WeldedLeaf;
use super::workbench::TALLY_WORDS;
use crate::bytes::Writer;
use crate::geometry::Aabb;
use crate::mesh::deform::{Coding, Counts, Influence, PackedReach, Reach, offset_len};
use crate::mesh::{Grid, MeshRecord};

/// A joint's box so far, then one more than its place in the region's list, or zero.
type Tally = [u32; TALLY_WORDS];

pub(super) struct Regions<'a> {
    out: Writer<'a>,
    count: usize,
    offset_len: usize,
    pub(super) is_packed: bool,
    source: Source<'a>,
    grid: Grid,
    offset_grid: Grid,
    tallies: &'a mut [Tally],
}

impl<'a> Regions<'a> {
    /// Starts a table of `count` regions, in bytes that are zero.
    pub(super) fn new(
        table: &'a mut [u8],
        count: usize,
        source: Source<'a>,
        record: &MeshRecord,
        tallies: &'a mut [u32],
    ) -> Self {
        let (MeshRecord { grid, offset_grid, .. }, is_packed) = (*record, record.is_packed());
        let offset_len = offset_len(is_packed, table.len()).into();
        let mut out = Writer::new(table);
        out.skip(count.saturating_mul(offset_len));
        tallies.fill(0);
        let tallies = tallies.as_chunks_mut().0;
        Self { out, count, offset_len, is_packed, source, grid, offset_grid, tallies }
    }

    /// The table's length in bytes, with the shortest offsets that can span it.
    pub(super) fn len(&self) -> usize {
        let regions = self.out.position() - self.count.saturating_mul(self.offset_len);
        let with = |each: u8| regions.saturating_add(self.count.saturating_mul(each.into()));
        let fits = |each: &u8| offset_len(self.is_packed, with(*each)) <= *each;
        with((2..4).find(fits).unwrap_or(4))
    }

    fn set_offset(&mut self, number: usize, offset: usize) {
        let bytes = (offset as u32).to_le_bytes().into_iter().take(self.offset_len);
        for (nth, byte) in bytes.enumerate() {
            self.out.put_at(self.offset_len * number + nth, byte);
        }
    }

    /// Gives a region the bytes of the whole mesh's, which come first.
    pub(super) fn share_whole(&mut self, number: usize) {
        self.set_offset(number, self.count.saturating_mul(self.offset_len));
    }

    /// Writes the region of some triangles. A leaf's also holds what moves each of its vertices.
    /// It is packed if it is given the cube of its node.
    pub(super) fn write(
        &mut self,
        number: usize,
        triangles: impl Iterator<Item = u32> + Clone,
        leaf: Option<&WeldedLeaf>,
        cube: Option<Cube>,
    ) {
        let data = self.source.data;
        let vertices = triangles.flat_map(|triangle| data.corners(triangle));
        self.set_offset(number, self.out.position());

        let own = leaf.map_or(&[][..], |leaf| &leaf.vertices);
        let joints = self.tally_joints(vertices.clone(), cube.is_some());
        let counts = Counts { joints, targets: 0, vertices: own.len() as u16 };
        // The number of targets is filled in once they are listed.
        let (targets_at, has_targets) = (self.out.position() + 2, !data.morph_targets.is_empty());
        match cube {
            Some(_) => counts.put_packed(&mut self.out, has_targets),
            None => self.out.put(counts),
        }
        self.write_joints(vertices.clone(), joints, cube);
        if has_targets {
            let targets = self.write_targets(vertices.clone());
            self.out.put_at(targets_at, targets);
        }
        self.write_offsets(own);
        self.write_influences(own, Coding::new(cube.is_some(), joints.into()));

        for (joint, _) in vertices.flat_map(|vertex| self.source.skin(vertex)) {
            self.tallies
                .get_mut(usize::from(joint))
                .into_iter()
                .for_each(|tally| *tally = Tally::default());
        }
    }

    /// Finds each joint's box, on the grid or in the mesh's space, and returns how many there are.
    fn tally_joints(&mut self, vertices: impl Iterator<Item = u32>, on_grid: bool) -> u16 {
        let (source, mut count) = (self.source, 0_u32);
        for (joint, vertex) in pulls(source, vertices) {
            let Some(tally) = self.tallies.get_mut(usize::from(joint)) else { continue };
            count += u32::from(tally[6] == 0);
            let position = if on_grid { source.point(vertex) } else { source.position(vertex) };
            let Aabb { min, max } = tallied(tally).merge(&Aabb::new(position, position));
            let [a, b, c, d, e, f] = [min.x, min.y, min.z, max.x, max.y, max.z].map(f32::to_bits);
            *tally = [a, b, c, d, e, f, UNLISTED];
        }
        count as u16
    }

    /// Lists the `count` tallied joints: rising if they are packed, and otherwise as they are met.
    fn write_joints(
        &mut self,
        vertices: impl Iterator<Item = u32> + Clone,
        count: u16,
        cube: Option<Cube>,
    ) {
        let common = self.least_weights(vertices.clone());
        let rising = 0..if cube.is_some() { u8::MAX.into() } else { 0 };
        let mut listed = 0;
        for joint in rising.chain(pulls(self.source, vertices).map(|(joint, _)| joint)) {
            if listed == count {
                break;
            }
            if let Some(tally) =
                self.tallies.get_mut(usize::from(joint)).filter(|tally| tally[6] == UNLISTED)
            {
                let least = (weight_of(joint, &common) / (Influence::WHOLE / Reach::WHOLE)) as u16;
                match cube {
                    Some(_) if count == 1 => self.out.put(joint as u8),
                    Some(cube) => self.out.put(cube.reach(joint, &tallied(tally), least)),
                    None => {
                        self.out.put(Reach { least, ..reach(joint, &tallied(tally), &self.grid) });
                    }
                }
                listed += 1;
                tally[6] = listed.into();
            }
        }
    }

    /// The least weight that each joint has on any of the vertices. Only those of the first can
    /// have more than none.
    fn least_weights(&self, vertices: impl Iterator<Item = u32>) -> Influences {
        let lower = |mut least: Influences, next: Influences| {
            least
                .iter_mut()
                .for_each(|(joint, weight)| *weight = weight_of(*joint, &next).min(*weight));
            least
        };
        vertices.map(|vertex| self.source.influences(vertex)).reduce(lower).unwrap_or_default()
    }

    /// Lists the targets that move any of the vertices, and returns how many there are.
    fn write_targets(&mut self, vertices: impl Iterator<Item = u32> + Clone) -> u16 {
        let mut count = 0;
        for (target, index) in self.source.data.morph_targets.iter().zip(0..u16::MAX) {
            let offsets = Aabb::from_points(
                vertices.clone().map(|vertex| self.source.offset(target, vertex)),
            );
            if !offsets.is_empty() && offsets != Aabb::new(Vec3::ZERO, Vec3::ZERO) {
                self.out.put(reach(index, &offsets, &self.offset_grid));
                count += 1;
            }
        }
        count
    }

    fn write_offsets(&mut self, vertices: &[u32]) {
        for target in self.source.data.morph_targets {
            let offsets = vertices.iter().map(|vertex| self.source.offset(target, *vertex));
            if offsets.clone().any(|offset| offset != Vec3::ZERO) {
                offsets.for_each(|offset| self.out.put(offset));
            }
        }
    }

    fn write_influences(&mut self, vertices: &[u32], coding: Coding) {
        for influences in vertices.iter().map(|vertex| self.source.influences(*vertex)) {
            let placed = influences.iter().enumerate().map(|(nth, (joint, weight))| {
                let place = self
                    .tallies
                    .get(usize::from(*joint))
                    .map_or(0, |tally| tally[6].saturating_sub(1));
                Influence::new(place, *weight, nth + 1 == influences.len())
            });
            coding.write(&mut self.out, placed);
        }
    }
}

/// The cells of a compact node, in which the packed reaches of its slots are measured.
#[derive(Clone, Copy)]
pub(super) struct Cube {
    corner: Vec3,
    shift: u8,
}

impl Cube {
    pub(super) fn new((corner, shift): ([u16; 3], u8)) -> Self {
        Self { corner: Grid::decode(corner), shift: shift & 15 }
    }

    /// A box of grid points, rounded outwards to whole cells.
    fn reach(self, joint: u16, bounds: &Aabb, least: u16) -> PackedReach {
        let cells = |point: Vec3, round_up: u32| {
            let steps = Grid::encode(point - self.corner);
            steps.map(|steps| ((u32::from(steps) + round_up) >> self.shift) as u8)
        };
        let (low, high) = (cells(bounds.min, 0), cells(bounds.max, (1 << self.shift) - 1));
        PackedReach { index: joint as u8, low, high, least: (least >> 8) as u8 }
    }
}

/// Each joint that pulls on each vertex, with that vertex.
fn pulls(
    source: Source<'_>,
    vertices: impl Iterator<Item = u32>,
) -> impl Iterator<Item = (u16, u32)> {
    vertices.flat_map(move |vertex| {
        source.influences(vertex).into_iter().map(move |(joint, _)| (joint, vertex))
    })
}

/// Marks a joint that has a box but no place yet.
const UNLISTED: u32 = u32::MAX;

fn weight_of(joint: u16, influences: &Influences) -> u32 {
    influences.iter().find(|(other, _)| *other == joint).map_or(0, |(_, weight)| *weight)
}

fn tallied(tally: &Tally) -> Aabb {
    let [a, b, c, d, e, f, _] = tally.map(f32::from_bits);
    if tally[6] == 0 { Aabb::EMPTY } else { Aabb::new([a, b, c], [d, e, f]) }
}

/// A box on a grid, rounded outwards.
fn reach(index: u16, bounds: &Aabb, grid: &Grid) -> Reach {
    let high = (grid.measure(bounds.max) + 2.0).min(Vec3::splat(Grid::MAX));
    Reach {
        index,
        low: Grid::encode(grid.measure(bounds.min) - 1.0),
        high: Grid::encode(high),
        least: 0,
    }
}
