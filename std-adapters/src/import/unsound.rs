//! Taking out of a mesh whatever touches a vertex that is not a number.

use super::document::{Mesh, Topology};

pub(super) fn is_sound(position: &[f32; 3]) -> bool {
    position.iter().all(|value| value.is_finite())
}

/// A triangle is left with no area, so that the others keep their numbers. A line or a point could
/// still be picked like that, and is removed.
pub(super) fn remove(mesh: &mut Mesh) {
    let Mesh { positions, indices, topology, .. } = mesh;
    if positions.iter().all(is_sound) {
        return;
    }
    let indices = indices.get_or_insert_with(|| (0..positions.len() as u32).collect());
    let is_whole = |corners: &&[u32]| corners.iter().all(|&it| is_sound(&positions[it as usize]));
    let width = super::document::corner_count(*topology);
    let anchor = indices.chunks(width).find(is_whole).map(|corners| corners[0]);
    if let (Some(anchor), Topology::Triangles) = (anchor, *topology) {
        let broken = indices.chunks_mut(width).filter(|corners| !is_whole(&&**corners));
        broken.for_each(|corners| corners.fill(anchor));
    } else {
        *indices = indices.chunks(width).filter(is_whole).flatten().copied().collect();
        mesh.polygons.clear();
    }
    let stand_in = anchor.map_or([0.0; 3], |anchor| positions[anchor as usize]);
    positions.iter_mut().filter(|it| !is_sound(it)).for_each(|position| *position = stand_in);
}
