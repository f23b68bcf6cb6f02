//! Bounding spheres, made visible.

use raypick::glam::{Vec2, Vec3A};
use raypick::{Aabb, Scene, Sphere};

use super::material::glaze;
use super::sight::{Extent, Sight};
use super::surface::Surface;
use crate::stage::parts;

/// The spheres that are in view.
pub(super) struct Glass<'a> {
    sight: &'a Sight,
    bubbles: Vec<Bubble>,
}

struct Bubble {
    sphere: Sphere,
    color: Vec3A,
    extent: Extent,
}

impl<'a> Glass<'a> {
    pub(super) fn new(sight: &'a Sight, scene: &Scene, surfaces: &[Surface]) -> Self {
        let bubbles = parts(scene).zip(surfaces).filter(|(_, surface)| surface.is_visible);
        let bubbles = bubbles.flat_map(|((_, part), surface)| {
            part.spheres().filter_map(|sphere| {
                let bounds =
                    Aabb::new(sphere.center - sphere.radius, sphere.center + sphere.radius);
                Some(Bubble { sphere, color: surface.color, extent: sight.extent(&bounds)? })
            })
        });
        let mut bubbles: Vec<_> = bubbles.collect();
        bubbles.sort_by(|a, b| a.extent.depth.total_cmp(&b.extent.depth));
        Self { sight, bubbles }
    }

    /// Lays the nearest sphere at each pixel of a row over `light`, unless a part occludes it.
    pub(super) fn draw(&self, y: usize, depths: &[f32], light: &mut [Vec3A]) {
        let mut pixels: Vec<_> = depths.iter().map(|depth| (*depth, None)).collect();
        let mut rays = vec![None; depths.len()];
        for bubble in self.bubbles.iter().filter(|bubble| bubble.extent.rows.contains(&y)) {
            for x in bubble.extent.columns.clone() {
                let (nearest, met) = &mut pixels[x];
                if bubble.extent.depth >= *nearest {
                    continue;
                }
                let cast = || self.sight.camera.ray(Vec2::new(x as f32, y as f32) + 0.5);
                let ray = rays[x].get_or_insert_with(cast);
                let Some(distance) = bubble.sphere.intersect(ray) else { continue };
                let depth = distance * ray.direction().dot(self.sight.forward());
                if 0.0 < depth && depth < *nearest {
                    (*nearest, *met) = (depth, Some((bubble, distance)));
                }
            }
        }
        for ((light, ray), (_, met)) in light.iter_mut().zip(rays).zip(pixels) {
            if let (Some(ray), Some((Bubble { sphere, color, .. }, distance))) = (ray, met) {
                let normal = (ray.at(distance) - sphere.center) / sphere.radius;
                *light = glaze(*light, *color, normal.into(), (-ray.direction()).into());
            }
        }
    }
}
