//! Skinned models, as plain arrays for the peer and baked for raypick.

use std::path::Path;

use anyhow::{Context, Result};
use raypick::glam::{Affine3, Mat4, Vec3};
use raypick::{Asset, Model, NodeId, Scene};
use raypick_testkit::{Limb, Mesh, Random, Skinning};

const POSES: usize = 64;

pub(crate) struct Skin {
    pub(crate) name: String,
    pub(crate) model: Model,
    pub(crate) skinning: Skinning,
    /// Each a local transform for every node.
    pub(crate) poses: Vec<Vec<Affine3>>,
}

impl Skin {
    pub(crate) fn limb() -> Result<Self> {
        let (limb, mut random) = (Limb::new(19, 73, 32), Random(3));
        let poses = (0..POSES).map(|_| limb.bent(&mut random, 0.4)).collect();
        let model = limb.with_baker(raypick::bake)?;
        Ok(Self { name: "limb".into(), model, skinning: limb.skinning(), poses })
    }

    /// The skin of a GLB file whose only part is skinned, in poses from its first clip.
    pub(crate) fn read(name: &str, file: &Path, asset: Asset) -> Result<Option<Self>> {
        if !asset.model.parts().map(|part| part.deforms()).eq([true]) {
            return Ok(None);
        }
        let gltf = gltf::Gltf::from_slice(&std::fs::read(file)?).ok();
        let Some(skinning) = gltf.and_then(|gltf| skinning(&gltf, &asset.model)) else {
            return Ok(None);
        };
        let poses = poses(&asset).with_context(|| format!("cannot pose {}", file.display()))?;
        Ok(Some(Self { name: name.into(), model: asset.model, skinning, poses }))
    }
}

fn skinning(gltf: &gltf::Gltf, model: &Model) -> Option<Skinning> {
    let node = gltf.nodes().nth(model.parts().next()?.node().0 as usize)?;
    let (skin, primitive) = (node.skin()?, node.mesh()?.primitives().next()?);
    let vertices = primitive.reader(|_| gltf.blob.as_deref());
    let positions: Vec<_> = vertices.read_positions()?.map(Vec3::from).collect();
    let corners: Vec<_> = match vertices.read_indices() {
        Some(indices) => indices.into_u32().collect(),
        None => (0..positions.len() as u32).collect(),
    };
    let binds = skin.reader(|_| gltf.blob.as_deref()).read_inverse_bind_matrices()?;
    let binds = binds.map(|columns| Affine3::from_mat4(Mat4::from_cols_array_2d(&columns)));
    Some(Skinning::new(
        Mesh { positions, indices: corners.as_chunks().0.to_vec() },
        vertices.read_joints(0)?.into_u16().zip(vertices.read_weights(0)?.into_f32()).collect(),
        model.nodes().map(|node| node.parent()).collect(),
        skin.joints().map(|node| NodeId(node.index() as u32)).zip(binds).collect(),
    ))
}

fn poses(Asset { model, clips, .. }: &Asset) -> raypick::Result<Vec<Vec<Affine3>>> {
    let mut scene = Scene::new();
    let id = scene.insert(model.clone(), Affine3::IDENTITY)?;
    let pose = |nth: usize| {
        if let Some(clip) = clips.first() {
            scene.pose(id, |pose| clip.apply(clip.duration() * nth as f32 / POSES as f32, pose))?;
        }
        let instance = scene.instance(id)?;
        let local = |node: raypick::Node<'_>| {
            let above = node.parent().map(|parent| instance.node_transform(parent)).transpose()?;
            Ok(above.unwrap_or_default().inverse() * instance.node_transform(node.id())?)
        };
        model.nodes().map(local).collect()
    };
    (0..POSES).map(pose).collect()
}
