//! parry3d: its triangle mesh, and its dynamic tree over instances.

use std::hint::black_box;

use anyhow::Result;
use parry3d::bounding_volume::Aabb;
use parry3d::math::Vector;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry3d::shape::{CompositeShapeRef, TriMesh};
use raypick::Ray;
use raypick::glam::{Affine3, Vec3};
use raypick_testkit::Mesh;

use super::caster::Caster;

#[inline]
pub(crate) fn vector(v: Vec3) -> Vector {
    v.to_array().into()
}

pub(crate) fn mesh(mesh: &Mesh) -> Result<TriMesh> {
    Ok(TriMesh::new(mesh.positions.iter().copied().map(vector).collect(), mesh.indices.clone())?)
}

impl Caster for TriMesh {
    #[inline]
    fn cast(&self, ray: &Ray) -> Option<f32> {
        let ray = parry3d::query::Ray::new(vector(ray.origin()), vector(ray.direction()));
        // This names the triangle too, in half the time of `cast_local_ray_and_get_normal`.
        let hit = CompositeShapeRef(self).cast_local_ray(&ray, f32::MAX, false);
        black_box(&hit).map(|(_, distance)| distance)
    }
}

/// The ways that parry3d has to bring its tree up to date. The fastest counts.
#[derive(Clone, Copy)]
pub(crate) enum Refit {
    Whole,
    InPlace,
    Partial,
}

impl Refit {
    pub(crate) const ALL: [Self; 3] = [Self::Whole, Self::InPlace, Self::Partial];
}

/// Copies of one model, with what a pick needs of them: a tree, and each one's inverse transform.
pub(crate) struct Instances {
    model: raypick::Aabb,
    inverses: Vec<Affine3>,
    tree: Bvh,
    workspace: BvhWorkspace,
    refit: Refit,
}

impl Instances {
    pub(crate) fn new(model: raypick::Aabb, transforms: &[Affine3], refit: Refit) -> Self {
        let boxes: Vec<_> = transforms.iter().map(|transform| placed(&model, transform)).collect();
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
        let inverses = transforms.iter().map(Affine3::inverse).collect();
        Self { model, inverses, tree, workspace: BvhWorkspace::default(), refit }
    }

    pub(crate) fn update(&mut self, moved: &[u32], transforms: &[Affine3]) {
        for &index in moved {
            let transform = &transforms[index as usize];
            self.inverses[index as usize] = transform.inverse();
            let _ =
                self.tree.insert_or_update_partially(placed(&self.model, transform), index, 0.0);
        }
        match self.refit {
            Refit::Whole => self.tree.refit(&mut self.workspace),
            Refit::InPlace => self.tree.refit_without_opt(),
            Refit::Partial => self.tree.refit_partial(&[], moved),
        }
    }
}

#[inline]
fn placed(model: &raypick::Aabb, transform: &Affine3) -> Aabb {
    let center = transform.transform_point3(model.center());
    let half = transform.matrix3.abs() * (0.5 * model.size());
    Aabb::new(vector(center - half), vector(center + half))
}
