//! Writing the table that says what moves each part of a deforming mesh.

use glam::Vec3;

use super::Source;
use super::source::{Influences, Welded};
use super::workbench::TALLY_WORDS;
use crate::bvh::compact::{GRID_MAX, Grid, from_point};
use crate::bytes::Writer;
use crate::geometry::Aabb;
use crate::model::deformation::{Counts, Influence, Reach};

/// A joint's box so far, then one more than its place in the region's list, or zero.
type Tally = [u32; TALLY_WORDS];

pub(super) struct Regions<'a> {
    pub(super) out: Writer<'a>,
    source: Source<'a>,
    grid: Grid,
    offset_grid: Grid,
    tallies: &'a mut [Tally],
}

impl<'a> Regions<'a> {
    /// Starts a table of `regions` regions, in bytes that are zero.
    pub(super) fn new(
        table: &'a mut [u8],
        regions: usize,
        source: Source<'a>,
        [grid, offset_grid]: [Grid; 2],
        tallies: &'a mut [u32],
    ) -> Self {
        let mut out = Writer::new(table);
        out.skip(regions.saturating_mul(4));
        tallies.fill(0);
        Self { out, source, grid, offset_grid, tallies: tallies.as_chunks_mut().0 }
    }

    /// Writes the region of some triangles. A leaf's also holds what moves each of its vertices.
    pub(super) fn write(
        &mut self,
        number: usize,
        triangles: impl Iterator<Item = u32> + Clone,
        leaf: Option<&Welded>,
    ) {
        let data = self.source.data;
        let vertices = triangles.flat_map(|triangle| data.corners(triangle));
        let start = self.out.position();
        self.out.put_at(4 * number, start as u32);
        self.out.skip(size_of::<Counts>());

        let joints = self.write_joints(vertices.clone());
        let targets = self.write_targets(vertices.clone());
        let own = leaf.map_or(&[][..], |leaf| &leaf.vertices);
        self.out.put_at(start, Counts { joints, targets, vertices: own.len() as u16 });
        self.write_offsets(own);
        self.write_influences(own);

        for (joint, _) in vertices.flat_map(|vertex| self.source.skin(vertex)) {
            self.tallies
                .get_mut(usize::from(joint))
                .into_iter()
                .for_each(|tally| *tally = Tally::default());
        }
    }

    /// Lists the joints in the order in which they are first met, and returns how many there are.
    fn write_joints(&mut self, vertices: impl Iterator<Item = u32> + Clone) -> u16 {
        let source = self.source;
        let common = self.least_weights(vertices.clone());
        let pulls = vertices.flat_map(|vertex| {
            source.influences(vertex).into_iter().map(move |(joint, _)| (joint, vertex))
        });
        for (joint, vertex) in pulls.clone() {
            let Some(tally) = self.tallies.get_mut(usize::from(joint)) else { continue };
            let position = source.position(vertex);
            let Aabb { min, max } = tallied(tally).merge(&Aabb::new(position, position));
            let [a, b, c, d, e, f] = [min.x, min.y, min.z, max.x, max.y, max.z].map(f32::to_bits);
            *tally = [a, b, c, d, e, f, UNLISTED];
        }
        let mut count = 0;
        for (joint, _) in pulls {
            if let Some(tally) =
                self.tallies.get_mut(usize::from(joint)).filter(|tally| tally[6] == UNLISTED)
            {
                let least = (weight_of(joint, &common) / (Influence::WHOLE / Reach::WHOLE)) as u16;
                self.out.put(Reach { least, ..reach(joint, &tallied(tally), &self.grid) });
                count += 1;
                tally[6] = count;
            }
        }
        count as u16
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

    fn write_influences(&mut self, vertices: &[u32]) {
        for influences in vertices.iter().map(|vertex| self.source.influences(*vertex)) {
            for (nth, (joint, weight)) in influences.iter().enumerate() {
                let place = self
                    .tallies
                    .get(usize::from(*joint))
                    .map_or(0, |tally| tally[6].saturating_sub(1));
                self.out.put(Influence::new(place, *weight, nth + 1 == influences.len()).0);
            }
        }
    }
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
    let high = (grid.measure(bounds.max) + 2.0).min(Vec3::splat(GRID_MAX));
    Reach {
        index,
        low: from_point(grid.measure(bounds.min) - 1.0),
        high: from_point(high),
        least: 0,
    }
}
