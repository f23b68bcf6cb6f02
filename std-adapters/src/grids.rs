//! Which meshes of a file are rounded to one grid in the compact layout.
//!
//! Meshes that share a vertex must be, or a crack would open between them. Any others are rounded
//! more finely apart.

use rayon::prelude::*;
use raypick_core::Aabb;

use crate::import::document::Mesh;

/// The most that [`bounds`] takes, with room for its list to grow.
pub(crate) const BYTES_PER_VERTEX: usize = 2 * size_of::<([u32; 3], u32)>();

/// For each mesh, a box around it and all that are joined to it by shared vertices.
pub(crate) fn bounds(meshes: &[Mesh]) -> Vec<Aabb> {
    meshes.chunk_by(|a, b| a.space == b.space).flat_map(bounds_in_one_space).collect()
}

fn bounds_in_one_space(meshes: &[Mesh]) -> Vec<Aabb> {
    let mut sets = DisjointSets((0..meshes.len() as u32).collect());
    shared_vertices(meshes, |_, [a, b]| sets.join(a, b));
    let roots: Vec<_> = (0..meshes.len() as u32).map(|index| sets.root(index) as usize).collect();
    let mut bounds = vec![Aabb::EMPTY; meshes.len()];
    for (mesh, &root) in meshes.iter().zip(&roots) {
        bounds[root] = bounds[root].merge(&Aabb::from_points(used_positions(mesh)));
    }
    roots.into_iter().map(|root| bounds[root]).collect()
}

/// Finds the positions that meshes of one space have in common. `found` is given the [`bits`] of
/// each, with enough pairs of meshes to connect all that have it.
pub(crate) fn shared_vertices(meshes: &[Mesh], mut found: impl FnMut([u32; 3], [u32; 2])) {
    if meshes.len() < 2 {
        return;
    }
    let mut vertices = Vec::new();
    for (mesh, index) in meshes.iter().zip(0_u32..) {
        vertices.extend(used_positions(mesh).map(|at| (bits(at), index)));
    }
    vertices.par_sort_unstable();
    for pair in vertices.windows(2).filter(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1)
    {
        found(pair[0].0, [pair[0].1, pair[1].1]);
    }
}

/// The same for points that are equal: adding zero makes the two zeros one.
pub(crate) fn bits(point: [f32; 3]) -> [u32; 3] {
    point.map(|x| (x + 0.0).to_bits())
}

fn used_positions(mesh: &Mesh) -> impl Iterator<Item = [f32; 3]> {
    let mut used = vec![mesh.indices.is_none(); mesh.positions.len()];
    mesh.indices.iter().flatten().for_each(|&index| used[index as usize] = true);
    mesh.positions.iter().zip(used).filter_map(|(position, used)| used.then_some(*position))
}

/// Union-find with path halving: the parent of each member.
struct DisjointSets(Vec<u32>);

impl DisjointSets {
    fn root(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            let grandparent = self.0[self.0[member as usize] as usize];
            self.0[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
