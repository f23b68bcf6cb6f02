//! The contenders, behind one trait.

mod caster;
mod embree;
mod obvhs;
pub(crate) mod parry;

use std::hint::black_box;

use anyhow::Result;
pub(crate) use caster::Caster;
pub(crate) use embree::{Embree, Mode};
use raypick::{Model, Ray, Scene};
use raypick_testkit::Mesh;

pub(crate) struct Contender<'a> {
    pub(crate) name: &'static str,
    pub(crate) caster: Box<dyn Caster + 'a>,
    /// All that it keeps, vertices and indices included.
    pub(crate) bytes: usize,
}

impl<'a> Contender<'a> {
    pub(crate) fn new(name: &'static str, caster: impl Caster + 'a) -> Self {
        Self { name, caster: Box::new(caster), bytes: 0 }
    }

    /// Everyone, over one mesh. raypick is first.
    pub(crate) fn all(mesh: &Mesh, embree: Option<&'a Embree>) -> Result<Vec<Self>> {
        let model = raypick::from_triangles(&mesh.positions, &mesh.indices)?;
        let mut all = vec![Self { bytes: model.as_bytes().len(), ..Self::new("raypick", model) }];
        for (name, mode) in [("Embree", Mode::Default), ("Embree robust", Mode::Robust)] {
            if let Some(embree) = embree {
                let before = embree.bytes();
                let scene = embree.mesh(mesh, mode).commit();
                all.push(Self { bytes: embree.bytes() - before, ..Self::new(name, scene) });
            }
        }
        let (parry, obvhs) = (parry::mesh(mesh)?, obvhs::Tree::new(mesh));
        all.push(Self { bytes: parry.total_memory_size(), ..Self::new("parry3d", parry) });
        all.push(Self { bytes: obvhs.bytes(), ..Self::new("obvhs", obvhs) });
        Ok(all)
    }
}

impl Caster for Model {
    #[inline]
    fn cast(&self, ray: &Ray) -> Option<f32> {
        black_box(&self.pick(*ray)).as_ref().map(|hit| hit.distance)
    }
}

impl Caster for Scene {
    #[inline]
    fn cast(&self, ray: &Ray) -> Option<f32> {
        black_box(&self.pick(*ray)).as_ref().map(|hit| hit.distance)
    }
}
