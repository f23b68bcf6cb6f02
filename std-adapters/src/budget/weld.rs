//! Giving a mesh the connectivity that a simplifier needs.
//!
//! Exporters split vertices wherever normals or textures do, and CAD exporters repeat faces. A
//! simplifier takes the first for borders and the second for non-manifold edges, and stalls on both.

use std::collections::{HashMap, HashSet};

use crate::grids::bits;
use crate::import::document::Mesh;

/// Indices in which vertices that stay together in every pose are one, and no face comes twice or
/// has the same vertex twice. The front and the back of a two-sided face are different faces.
pub(super) fn weld(mesh: &Mesh) -> Vec<u32> {
    let mut first_alike = HashMap::new();
    let vertices = 0..mesh.positions.len() as u32;
    let welded: Vec<_> = vertices
        .map(|vertex| *first_alike.entry(identity(mesh, vertex as usize)).or_insert(vertex))
        .collect();
    let corners = match &mesh.indices {
        Some(indices) => indices.iter().map(|&index| welded[index as usize]).collect(),
        None => welded,
    };

    let mut seen = HashSet::new();
    let is_new = |&[a, b, c]: &[u32; 3]| {
        a != b && b != c && c != a && seen.insert([a, b, c].min([b, c, a]).min([c, a, b]))
    };
    corners.as_chunks().0.iter().copied().filter(is_new).flatten().collect()
}

/// A vertex's position, and all that moves it.
fn identity(mesh: &Mesh, vertex: usize) -> ([u32; 3], Vec<[u32; 3]>) {
    let pull = |(joint, weight): (u16, f32)| [joint.into(), weight.to_bits(), 0];
    let mut movers: Vec<_> = mesh.influences(vertex).map(pull).collect();
    movers.sort_unstable();
    movers.extend(mesh.morph_targets.iter().map(|target| bits(target[vertex])));
    (bits(mesh.positions[vertex]), movers)
}
