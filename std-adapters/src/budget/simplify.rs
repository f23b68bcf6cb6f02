//! Simplifying one mesh by edge collapses. The vertices that remain are the source's own, each with
//! its skin weights and morph offsets.

use optimesh::simplifier::{
    Attributes, SIMPLIFY_ERROR_ABSOLUTE, SIMPLIFY_VERTEX_LOCK, SimplifyTarget, VertexData,
    simplify_scale, simplify_with_attributes,
};

use super::weld::weld;
use crate::import::document::{Mesh, Topology};
use crate::import::{self, Renumbering};

/// A mesh is not taken below about as many triangles as a box has, so its part can still be hit.
const FEWEST_TRIANGLES: usize = 12;

/// The simplifier's time grows with the square of the triangles around a vertex, so a larger fan
/// than this is kept from it, and stays as it is.
const MAX_VALENCE: u32 = 1024;

/// The simplifier takes 32 attributes. Joints and morph targets past these numbers share them.
const JOINT_CHANNELS: usize = 17;
const TARGET_CHANNELS: usize = 5;

/// How far a vertex is taken to move, as a share of the mesh's size, if it follows the wrong joint.
const JOINT_TRAVEL: f32 = 0.05;

/// A welded mesh, ready to be simplified to any tolerance.
pub(super) struct Simplifier {
    mesh: Mesh,
    /// The indices of the triangles that may change, and of those that may not.
    free: Vec<u32>,
    fans: Vec<u32>,
    locks: Vec<u8>,
    /// For each vertex, a row that says how it deforms, in shares of the mesh's size. Without this
    /// a straight arm would lose its elbow.
    attributes: Vec<f32>,
    /// The length of a row.
    channels: usize,
}

impl Simplifier {
    pub(super) fn new(source: &Mesh, is_locked: impl Fn([f32; 3]) -> bool) -> Self {
        if source.topology != Topology::Triangles {
            // Lines and points stay as they are.
            let mesh = with_indices(source, source.indices.clone().unwrap_or_default());
            let fans = mesh.indices.clone().unwrap_or_default();
            let (free, locks, attributes, channels) = Default::default();
            return Self { mesh, free, fans, locks, attributes, channels };
        }
        let mut indices = weld(source);
        if indices.is_empty() && source.triangle_count() > 0 {
            // One triangle with no area keeps the part, and the ids of those after it.
            indices = vec![source.indices.as_ref().map_or(0, |indices| indices[0]); 3];
        }
        let mesh = with_indices(source, indices);
        let [fans, free] = split_off_fans(&mesh);
        let lock = |&position| if is_locked(position) { SIMPLIFY_VERTEX_LOCK } else { 0 };
        let mut locks: Vec<_> = mesh.positions.iter().map(lock).collect();
        fans.iter().for_each(|&vertex| locks[vertex as usize] = SIMPLIFY_VERTEX_LOCK);
        let (attributes, channels) = attributes(&mesh);
        Self { mesh, free, fans, locks, attributes, channels }
    }

    /// The simplest mesh within `tolerance`, and its error. Both are in the mesh's own units.
    pub(super) fn simplify(&self, tolerance: f32) -> (Mesh, f32) {
        // Small pieces that all vanish at once can leave nothing. Then more must be asked for.
        let mut fewest = FEWEST_TRIANGLES;
        loop {
            let (mut indices, error) = self.collapse(tolerance, fewest);
            indices.extend(&self.fans);
            if !indices.is_empty() || fewest >= self.mesh.triangle_count() {
                return (with_indices(&self.mesh, indices), error);
            }
            fewest *= 2;
        }
    }

    fn collapse(&self, tolerance: f32, fewest: usize) -> (Vec<u32>, f32) {
        let Self { mesh, free, locks, attributes, channels, .. } = self;
        let mut indices = free.clone();
        if free.len() <= 3 * fewest {
            return (indices, 0.0);
        }
        let (len, error) = simplify_with_attributes(
            &mut indices,
            free,
            &VertexData {
                positions: mesh.positions.as_flattened(),
                count: mesh.positions.len(),
                stride: size_of::<[f32; 3]>(),
            },
            &Attributes {
                data: attributes,
                stride: channels * size_of::<f32>(),
                weights: &vec![1.0; *channels],
                count: *channels,
            },
            Some(locks),
            &SimplifyTarget {
                target_index_count: 3 * fewest,
                target_error: tolerance,
                options: SIMPLIFY_ERROR_ABSOLUTE,
            },
        );
        indices.truncate(len);
        (indices, error)
    }
}

/// The indices of the triangles around vertices of too high a valence, and of all the others.
fn split_off_fans(mesh: &Mesh) -> [Vec<u32>; 2] {
    let indices = mesh.indices.as_deref().unwrap_or_default();
    let mut valences = vec![0_u32; mesh.positions.len()];
    indices.iter().for_each(|&vertex| valences[vertex as usize] += 1);
    let is_in_fan = |three: &[u32; 3]| three.iter().any(|&it| valences[it as usize] > MAX_VALENCE);
    let (fans, others) = indices.as_chunks().0.iter().copied().partition(is_in_fan);
    [fans, others].map(Vec::into_flattened)
}

fn attributes(mesh: &Mesh) -> (Vec<f32>, usize) {
    let joints = mesh.joints.iter().max().map_or(0, |last| usize::from(*last) + 1);
    let (joints, targets) =
        (joints.min(JOINT_CHANNELS), mesh.morph_targets.len().min(TARGET_CHANNELS));
    let (vertices, channels) = (mesh.positions.len(), joints + 3 * targets);
    let size = simplify_scale(mesh.positions.as_flattened(), vertices, size_of::<[f32; 3]>());

    let mut rows = vec![0.0; vertices * channels];
    for (vertex, row) in rows.chunks_mut(channels.max(1)).enumerate() {
        let (weights, offsets) = row.split_at_mut(joints);
        let total: f32 = mesh.influences(vertex).map(|(_, weight)| weight).sum();
        for (joint, weight) in mesh.influences(vertex) {
            weights[usize::from(joint) % joints] += JOINT_TRAVEL * weight / total;
        }
        for (nth, target) in mesh.morph_targets.iter().enumerate().filter(|_| size > 0.0) {
            let sums = offsets[3 * (nth % targets)..].iter_mut();
            sums.zip(target[vertex]).for_each(|(sum, offset)| *sum += offset / size);
        }
    }
    (rows, channels)
}

/// The mesh with other triangles, and only the vertices that they use.
fn with_indices(mesh: &Mesh, mut indices: Vec<u32>) -> Mesh {
    fn rows<T: Copy>(table: &[T], width: usize, kept: &[u32]) -> Vec<T> {
        kept.iter().flat_map(|&row| &table[row as usize * width..][..width]).copied().collect()
    }
    let kept = Renumbering::default().apply(&mut indices, mesh.positions.len());
    Mesh {
        positions: rows(&mesh.positions, 1, &kept),
        indices: Some(indices),
        joints: rows(&mesh.joints, mesh.joints_per_vertex(), &kept),
        weights: rows(&mesh.weights, mesh.joints_per_vertex(), &kept),
        morph_targets: mesh.morph_targets.iter().map(|target| rows(target, 1, &kept)).collect(),
        // Welding has crossed the seams of normals and textures, and polygons are gone.
        source_vertices: import::rows(&mesh.source_vertices, &kept),
        name: mesh.name.clone(),
        material: mesh.material.clone(),
        topology: mesh.topology,
        space: mesh.space,
        color: mesh.color,
        is_double_sided: mesh.is_double_sided,
        ..Mesh::default()
    }
}
