//! A ray against bounding spheres alone.
//!
//! The trees' boxes fit the triangles, and spheres stick out of them. So each box is grown by the
//! greatest overhang in its tree, which is a share of its own longest side.

use glam::Affine3;

use super::search::Search;
use super::sweep::Sweep;
use super::{Hit, Side};
use crate::bvh::Flow;
use crate::geometry::float::{ROUNDING, magnitude, normalize};
use crate::geometry::{Aabb, Slabs, Sphere};
use crate::model::format::pose;
use crate::model::{Part, Posed};
use crate::scene::{InstanceId, World};

#[inline(never)]
pub(super) fn search_world(world: &World<'_>, search: &mut Search<'_>) {
    let (frame, layers) =
        (Frame { to_world: None, overhang: world.overhang }, search.rules().layers);
    SphereSweep::new(search).sweep_world(world, &frame, layers);
}

#[inline(never)]
pub(super) fn search_model(search: &mut Search<'_>, instance: InstanceId, model: &Posed<'_>) {
    SphereSweep::new(search).sweep_model(instance, model);
}

/// Offers the nearest of a part's spheres.
#[inline(never)]
pub(super) fn search_part(search: &mut Search<'_>, instance: InstanceId, part: &Part<'_>) {
    let ray = search.ray();
    let margin = ROUNDING * magnitude(ray.origin());
    let met = part.spheres().filter_map(|sphere| {
        let padded = Sphere {
            radius: sphere.radius + margin + ROUNDING * magnitude(sphere.center),
            ..sphere
        };
        Some((padded.intersect(&ray)?, sphere.center))
    });
    let nearest = met.min_by_key(|(distance, _)| distance.to_bits());
    // A part that is scaled to nothing has no surface to stand for.
    if let Some((distance, center)) =
        nearest.filter(|_| part.transform().matrix3 != glam::Mat3::ZERO)
    {
        let point = ray.at(distance);
        let normal = normalize(point - center).unwrap_or(-ray.direction());
        search.offer(&Hit {
            distance,
            point,
            normal,
            side: Side::Front,
            ..Hit::on(instance, part)
        });
    }
}

struct SphereSweep<'s, 'a> {
    search: &'s mut Search<'a>,
    slabs: Slabs,
}

struct Frame {
    to_world: Option<Affine3>,
    /// In world units, for each unit of a box's longest side.
    overhang: f32,
}

impl<'s, 'a> SphereSweep<'s, 'a> {
    fn new(search: &'s mut Search<'a>) -> Self {
        let slabs = Slabs::new(search.line(), 4.0 * ROUNDING * magnitude(search.line().origin));
        Self { search, slabs }
    }
}

impl<'w> Sweep<'w> for SphereSweep<'_, '_> {
    type Frame = Frame;

    fn frame(&self, model: &Posed<'w>) -> Frame {
        let to_world = (!model.to_world.is_identity()).then(|| model.to_world.forward());
        let reach = Sphere::new([0.0; 3], model.get(pose::OVERHANG));
        let linear = to_world.map(|to_world| Affine3::from_mat3(to_world.matrix3));
        Frame {
            to_world,
            overhang: linear
                .map_or(reach, |linear| reach.roughly_transformed(&linear.into()))
                .radius,
        }
    }

    fn rank(&self, frame: &Frame, bounds: &Aabb) -> Option<f32> {
        let moved = frame.to_world.map_or(*bounds, |to_world| bounds.transformed(&to_world));
        let grown = moved.grown(frame.overhang * magnitude(bounds.size())).padded().padded();
        self.slabs.entry(&grown, self.search.start(), self.search.end)
    }

    fn visit(&mut self, _: &Frame, instance: InstanceId, part: &Part<'w>) -> Flow {
        let old_end = self.search.end;
        search_part(self.search, instance, part);
        if self.search.end < old_end { Flow::Narrowed } else { Flow::Continue }
    }
}
