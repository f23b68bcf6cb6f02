//! A ray against a part that cannot be walked where it is stored: its boxes and vertices are moved
//! forward to the ray, by its skin and morphs, or by a transform that has no inverse.

use glam::Affine3;

use super::search::{InPart, Search};
use super::spheres;
use crate::bvh::{Boxes, ChildSlot, Link};
use crate::geometry::{Aabb, LocalRay, Transform};
use crate::kernel::walk_moved;
use crate::model::{Part, Surface};
use crate::scene::InstanceId;

/// For a part that deforms. `line` is in its surface's space.
#[inline]
pub(super) fn search_in_mesh(
    search: &mut Search<'_>,
    instance: InstanceId,
    part: &Part<'_>,
    line: &LocalRay,
) {
    walk(InPart { search, instance, part, inner: part.to_model(), mirrored: false }, None, line);
}

/// For a part whose node is flat. `line` is in model space.
#[cold]
pub(super) fn search_in_model(
    search: &mut Search<'_>,
    instance: InstanceId,
    part: &Part<'_>,
    line: &LocalRay,
) {
    let (inner, mirrored) = (Transform::IDENTITY, part.to_model().mirrors());
    walk(
        InPart { search, instance, part, inner, mirrored },
        Some(&part.to_model().forward()),
        line,
    );
}

/// For a part whose instance is flat.
#[cold]
pub(super) fn search_in_world(search: &mut Search<'_>, instance: InstanceId, part: &Part<'_>) {
    let (line, inner, mirrored) = (*search.line(), Transform::IDENTITY, part.is_mirrored());
    walk(InPart { search, instance, part, inner, mirrored }, Some(&part.transform()), &line);
}

/// For a part that has a transform of its own, in an instance that is nearly flat.
#[cold]
#[inline(never)]
pub(super) fn search_as_if_flat(search: &mut Search<'_>, instance: InstanceId, part: &Part<'_>) {
    let (flat, mut part) = (part.model.to_world.as_flat(), *part);
    part.model.to_world = Transform(&flat);
    search_in_world(search, instance, &part);
}

#[inline(never)]
fn walk(mut triangles: InPart<'_, '_>, transform: Option<&Affine3>, line: &LocalRay) {
    let Some(surface) = triangles.part.surface() else {
        if cfg!(feature = "spheres") {
            spheres::search_part(triangles.search, triangles.instance, triangles.part);
        }
        return;
    };
    let cluster = |at, address| {
        let mut cluster = surface.cluster(at, address);
        if let Some(transform) = transform {
            cluster
                .vertices
                .iter_mut()
                .for_each(|vertex| *vertex = transform.transform_point3(*vertex));
        }
        cluster
    };
    walk_moved(&Moved { surface: &surface, transform }, cluster, line, &mut triangles);
}

struct Moved<'a> {
    surface: &'a Surface<'a>,
    transform: Option<&'a Affine3>,
}

impl Boxes for Moved<'_> {
    #[inline(always)]
    fn link(&self, at: ChildSlot) -> Link {
        self.surface.link(at)
    }

    #[inline(always)]
    fn bounds(&self, at: ChildSlot) -> Aabb {
        let bounds = self.surface.bounds(at);
        self.transform.map_or(bounds, |transform| bounds.transformed(transform))
    }
}
