//! Picking the cap of a section: the face that a clip plane would leave on a solid part.

use glam::Vec3;

use super::hit::{Contact, Hit, Side};
use super::options::Query;
use super::ray;
use super::scope::{Scope, Target};
use crate::geometry::{Plane, Ray};
use crate::model::Part;
use crate::scene::{InstanceId, World};

/// Towards the corners of a tetrahedron that lines up with nothing that people model.
const PROBES: [[f32; 3]; 4] =
    [[0.83, 0.31, 0.46], [-0.19, -0.94, 0.29], [-0.77, 0.59, 0.25], [0.13, 0.04, -0.99]];

pub(super) fn pick(world: &World<'_>, query: &Query<'_>) -> Option<Hit> {
    let (clipped, rules) = (query.clipped().shape, &query.rules);
    let is_entered = |plane: &&Plane| plane.clip(query.shape).start == clipped.start;
    let is_cut = !clipped.is_empty() && clipped.start > query.shape.start;
    let plane = rules.planes.iter().find(is_entered).filter(|_| is_cut)?;
    let (distance, point, normal) = (clipped.start, clipped.at(clipped.start), -plane.normal());

    // A part that holds the point is left by the ray, whatever its range and the other planes.
    let cap_behind = |exit: &Hit| {
        let (instance, model) = world.instances.get(exit.instance.index, rules.layers)?;
        let holds = match exit.triangle {
            Some(_) => exit.side == Side::Back && encloses(&model.part(exit.part.0)?, point),
            None => exit.distance == distance,
        };
        let barycentric = Vec3::ZERO;
        let cap = Contact { triangle: None, distance, point, normal, barycentric, front: true };
        Some(Hit::new(&Target::new(instance, &model, exit.part.0), cap))
            .filter(|cap| holds && rules.admit(cap))
    };
    let has_cap = |exit: &Hit| cap_behind(exit).is_some();
    let onwards = Query::new(Ray { end: f32::INFINITY, ..clipped }).layers(rules.layers);
    cap_behind(&ray::closest(&Scope::World(*world), &onwards.filter(&has_cap))?)
}

/// Whether rays in all directions leave a part more often than they enter it. Some ray gets out of
/// a part that is wide open.
fn encloses(part: &Part<'_>, point: Vec3) -> bool {
    let bounds = part.bounds();
    let scope = Scope::Part(InstanceId::NONE, part.model, part.id().0);
    let leaves = |mut ray: Ray| {
        let mut winding = 0_i32;
        // A crossing through an edge or a vertex has one distance, and so counts once.
        while let Some(hit) = ray::closest(&scope, &Query::new(ray)) {
            winding = winding.wrapping_add(if hit.side == Side::Back { 1 } else { -1 });
            ray.start = hit.distance.next_up();
        }
        winding > 0
    };
    (bounds.min.cmple(point) & point.cmple(bounds.max)).all()
        && PROBES.into_iter().all(|direction| Ray::new(point, direction).is_ok_and(leaves))
}
