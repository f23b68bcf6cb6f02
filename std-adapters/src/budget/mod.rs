//! Fitting a model into a number of bytes.
//!
//! All the meshes are simplified to one tolerance in model space, so the bytes go where the shape
//! needs them. The least tolerance that fits is found by bisection, and each try is baked.

mod simplify;
mod weld;

use std::collections::HashSet;

use rayon::prelude::*;
use raypick_core::glam::Affine3;
use raypick_core::{NodeId, Sphere};

use self::simplify::Simplifier;
use crate::bake::Baked;
use crate::error::{Result, refuse};
use crate::import::document::{Document, Joint, Mesh};
use crate::{Model, grids};

/// The least tolerance that is tried, as a share of the greatest: about an `f32`'s rounding.
const FINEST: f32 = 1e-7;
/// This many bisections find the tolerance to within half a percent.
const STEPS: u32 = 12;

/// A simplified model.
pub(crate) struct Fit {
    pub(crate) baked: Baked,
    /// The simplifier's estimate of how far the surface has moved, in model space.
    pub(crate) error: f32,
}

/// `whole` is the document as it is, which is too large. `bake` bakes it with other meshes.
pub(crate) fn fit(
    document: &Document,
    whole: &Baked,
    max_bytes: usize,
    bake: &dyn Fn(&[Mesh]) -> Result<Baked>,
    progress: &dyn Fn(f32),
) -> Result<Fit> {
    progress(0.0);
    let (simplifiers, scales) = (simplifiers(&document.meshes), scales(document, &whole.model));
    let attempt = |tolerance: f32| -> Result<Fit> {
        let simplify = |(simplifier, scale): (&Simplifier, &f32)| {
            let (mesh, error) = simplifier.simplify(tolerance / scale);
            (mesh, error * scale)
        };
        let (meshes, errors): (Vec<_>, Vec<_>) =
            simplifiers.par_iter().zip(&scales).map(simplify).unzip();
        Ok(Fit { baked: bake(&meshes)?, error: errors.into_iter().fold(0.0, f32::max) })
    };

    let mut best = attempt(f32::INFINITY)?;
    if best.baked.len() > max_bytes {
        let least = best.baked.len().min(whole.len());
        let clips = match whole.model.clips().map(|clip| clip.as_bytes().len()).sum() {
            0_usize => String::new(),
            bytes => format!(", with {bytes} of animation clips"),
        };
        refuse!(TooLarge, "it cannot be simplified to {max_bytes} bytes{clips}; {least} would fit");
    }
    let (mut too_fine, mut enough) = (FINEST * best.error, best.error);
    for step in 1..=STEPS {
        progress(step as f32 / (STEPS + 1) as f32);
        let tolerance = too_fine.sqrt() * enough.sqrt();
        let next = attempt(tolerance)?;
        let Some(spare) = max_bytes.checked_sub(next.baked.len()) else {
            too_fine = tolerance;
            continue;
        };
        (best, enough) = (next, tolerance);
        if spare <= max_bytes / 100 {
            break;
        }
    }
    progress(1.0);
    Ok(best)
}

/// Vertices that meshes share are locked, or a crack would open between them.
fn simplifiers(meshes: &[Mesh]) -> Vec<Simplifier> {
    let in_one_space = |meshes: &[Mesh]| -> Vec<_> {
        let mut shared = HashSet::new();
        grids::shared_vertices(meshes, |position, _| _ = shared.insert(position));
        let is_shared = |position| shared.contains(&grids::bits(position));
        meshes.par_iter().map(|mesh| Simplifier::new(mesh, is_shared)).collect()
    };
    meshes.par_chunk_by(|a, b| a.space == b.space).flat_map_iter(in_one_space).collect()
}

/// For each mesh, the most that a length in it is stretched on its way into model space at rest.
fn scales(document: &Document, model: &Model) -> Vec<f32> {
    let joint_scale = |joint: &Joint| {
        let node = model.node(NodeId(joint.node));
        node.map_or(0.0, |node| stretch(node.model_transform() * joint.inverse_bind))
    };
    let skin_scale = |skin: &Vec<Joint>| skin.iter().map(joint_scale).fold(0.0, f32::max);
    let skins: Vec<_> = document.skins.iter().map(skin_scale).collect();

    let mut scales = vec![0.0_f32; document.meshes.len()];
    for part in model.parts() {
        let node = &document.nodes[part.node().0 as usize];
        let mesh = (node.meshes.start + part.primitive()) as usize;
        let skin = node.skin.filter(|_| !document.meshes[mesh].joints.is_empty());
        let scale = skin.map_or_else(|| stretch(part.transform()), |skin| skins[skin as usize]);
        scales[mesh] = scales[mesh].max(scale);
    }
    // What is shrunk to nothing at rest is waiting for a pose to show it.
    scales.into_iter().map(|scale| if scale.is_normal() { scale } else { 1.0 }).collect()
}

fn stretch(transform: Affine3) -> f32 {
    let ball = Sphere::new([0.0; 3], 1.0).transform(Affine3::from_mat3(transform.matrix3));
    ball.map_or(0.0, |ball| ball.radius)
}
