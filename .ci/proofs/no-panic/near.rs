//! Volumes, thick rays and shapes, and a visitor to run on the scenes.

use raypick_core::glam::Vec3;
use raypick_core::{
    Aabb, Flow, InstanceId, MeshData, Part, Primitive, SceneVisitor, ThickRay, Volume,
};

use crate::opaque::any;

pub fn prove() {
    prove! {
        Volume::around(Vec3);
        Volume::sphere(Vec3, _);
        Volume::cuboid(_);
        ThickRay::new(_, _);
        MeshData::shape(_);
        Part::shape(_);
    }
}

pub struct Anyone;

impl SceneVisitor for Anyone {
    fn enter(&mut self, bounds: &Aabb) -> bool {
        any::<fn(&Aabb) -> bool>()(bounds)
    }

    fn visit(&mut self, instance: InstanceId, part: &Part<'_>, primitive: &Primitive) -> Flow {
        any::<fn(InstanceId, &Part<'_>, &Primitive) -> Flow>()(instance, part, primitive)
    }
}
