//! Which vertices are one but for rounding.

use glam::Vec3;

use super::hash::IndexTable;
use super::{Size, Words};
use crate::bake::MeshData;
use crate::geometry::float::{magnitude, max, min};
use crate::geometry::{Aabb, Triangle};
use crate::mesh::details::{NONE, Side};

/// Vertices are welded within this share of the mesh's size, since exporters round to six digits.
const SHARE_OF_MESH: f32 = 1e-5;
/// But only within this share of the longest edge at them, so that a small detail survives.
const SHARE_OF_EDGE: f32 = 1e-2;
/// The side of a cell of the grid that they are looked up in, in tolerances.
const CELL: f32 = 16.0;

pub(super) struct Welded<'a> {
    data: &'a MeshData<'a>,
    /// For each vertex, the one that stands for it.
    representatives: Words<'a>,
    pub(super) tolerance: f32,
}

impl<'a> Welded<'a> {
    pub(super) fn new(data: &'a MeshData<'a>, size: Size, scratch: &mut &'a mut [u32]) -> Self {
        let mut representatives = Words::take(scratch, size.vertices, NONE);
        let mut spare = &mut **scratch;
        // The bits of lengths are in order.
        let (mut longest, mut bounds) = (Words::take(&mut spare, size.vertices, 0), Aabb::EMPTY);
        for vertices in (0..size.triangles as u32).map(|id| data.corners(id)) {
            let own = Aabb::from_points(vertices.map(|vertex| data.position(vertex)));
            bounds = bounds.merge(&own);
            for vertex in vertices {
                longest.set(vertex, magnitude(own.size()).to_bits().max(longest.get(vertex)));
                representatives.set(vertex, vertex);
            }
        }

        let tolerance = max(SHARE_OF_MESH * magnitude(bounds.size()), f32::MIN_POSITIVE);
        let cell = |point: Vec3| (point / (CELL * tolerance)).to_array().map(|it| it as u32);
        let mut exact = IndexTable::new(&mut spare, 2 * size.vertices);
        let mut table = IndexTable::new(&mut spare, 2 * size.vertices).lossy();
        for vertex in 0..size.vertices as u32 {
            if representatives.get(vertex) == NONE {
                continue;
            }
            let reach = min(tolerance, SHARE_OF_EDGE * f32::from_bits(longest.get(vertex)));
            let (position, offset) = (data.position(vertex), data.position(vertex) - bounds.min);
            let bits = (position + 0.0).to_array().map(f32::to_bits);
            match exact.find(bits, |other| data.position(other) == position) {
                Ok(other) => {
                    representatives.set(vertex, representatives.get(other));
                    continue;
                }
                Err(place) => exact.fill(place, vertex),
            }
            let is_near = |other| magnitude(data.position(other) - position) <= reach;
            let mut cells = cells_between(cell(offset - reach), cell(offset + reach));
            if let Some(other) = cells.find_map(|cell| table.find(cell, is_near).ok()) {
                representatives.set(vertex, other);
            } else if let Err(place) = table.find(cell(offset), |_| false) {
                table.fill(place, vertex);
            }
        }
        Self { data, representatives, tolerance }
    }

    #[inline]
    pub(super) fn corners(&self, triangle: u32) -> [u32; 3] {
        self.data.corners(triangle).map(|vertex| self.representatives.get(vertex))
    }

    #[inline]
    pub(super) fn ends(&self, side: Side) -> [u32; 2] {
        side.ends(self.corners(side.triangle()))
    }

    #[inline]
    pub(super) fn position(&self, vertex: u32) -> Vec3 {
        self.data.position(vertex)
    }

    pub(super) fn triangle(&self, id: u32) -> Triangle {
        Triangle { corners: self.corners(id).map(|vertex| self.position(vertex)) }
    }
}

/// For two cells that are at most one apart along each axis.
fn cells_between([x, y, z]: [u32; 3], high: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    let differs =
        u32::from(x != high[0]) | u32::from(y != high[1]) << 1 | u32::from(z != high[2]) << 2;
    let steps = (0..8_u32).filter(move |steps| steps & !differs == 0);
    steps.map(move |it| {
        [x.wrapping_add(it & 1), y.wrapping_add(it >> 1 & 1), z.wrapping_add(it >> 2)]
    })
}
