//! Whether the points under a finger can be seen.
//!
//! A ray decides. But what occludes one point usually occludes its neighbours, so a few such
//! triangles are kept, and whatever is clearly behind one of them needs no ray: whole boxes, too.
//!
//! A filter could make holes in any triangle. One in which samples find none under the finger is
//! *opaque*, and only those are kept.

use core::cell::{Cell, RefCell};
use core::ops::ControlFlow;

use glam::{Vec2, Vec3};

use super::occluder::Occluder;
use super::polygon::Polygon;
use super::rounding::rounding;
use super::samples::Sampler;
use super::triangles::{PartView, ProjectedTriangle};
use super::view::View;
use crate::geometry::float::{ROUNDING, length, magnitude, max};
use crate::geometry::{LocalRay, Ray};
use crate::model::Part;
use crate::query::hit::{Hit, Side};
use crate::query::options::{Query, Rules};
use crate::query::ray;
use crate::query::scope::Scope;
use crate::scene::World;

/// How many rays may find their points occluded before an occluder is looked up, at first.
const PATIENCE: u32 = 2;
/// The same where the occluder must then be sampled, which costs as much as many rays.
const PATIENCE_WITH_FILTER: u32 = 24;

/// How many occluders are kept.
const OCCLUDERS: usize = 6;

/// What a search asks of a [`Sight`]. Behind a pointer, that is linked only where one is made.
pub(super) trait Visibility {
    /// Whether a known occluder covers a rectangle of the picture from some depth on, for triangles
    /// with at most this [`tolerance`].
    fn occludes(&self, min: Vec2, max: Vec2, depth: f32, tolerance: f32) -> bool;

    fn has_occluders(&self) -> bool;

    /// Whether nothing is in front of a point, other than the surfaces that it lies on.
    fn sees(&self, target: &Hit, position: Vec2, tolerance: f32) -> bool;
}

pub(super) struct Sight<'a> {
    world: &'a World<'a>,
    view: &'a View<'a>,
    /// Where the origin of the picture is on the screen.
    center: Vec2,
    radius: f32,
    /// The latest first.
    occluders: RefCell<[Option<Occluder>; OCCLUDERS]>,
    /// The last point that a ray found occluded. A vertex comes up once for each of its triangles.
    last_occluded: Cell<Vec3>,
    /// How many have been since the last look-up, and how many it takes.
    occluded: Cell<u32>,
    patience: Cell<u32>,
}

/// How far apart two surfaces that were meant to coincide may be on a part's account, given the
/// rounding of all of it or of one triangle.
pub(super) fn tolerance(part: &Part<'_>, rounding: f32) -> f32 {
    let axes = part.transform().matrix3;
    let stretch = magnitude(axes.x_axis.abs() + axes.y_axis.abs() + axes.z_axis.abs());
    rounding + part.rounding_error() * stretch
}

/// The [`tolerance`] of the part that was hit.
pub(super) fn tolerance_at(world: &World<'_>, hit: &Hit) -> Option<f32> {
    let (_, model) = world.instances.get(hit.instance.index, u32::MAX)?;
    let part = &model.part(hit.part.0)?;
    Some(tolerance(part, rounding(part)))
}

/// The first hit on the way from the camera to a point, which is seen at a place on the screen, if
/// the point is behind it by more than a tolerance.
#[inline]
pub(super) fn first_before(
    world: &World<'_>,
    view: &View<'_>,
    (point, screen): (Vec3, Vec2),
    tolerance: impl FnOnce(&Hit) -> Option<f32>,
) -> Option<Hit> {
    let mut query = view.ray(screen);
    let distance = (point - query.shape.origin()).dot(query.shape.direction());
    query.shape = query.shape.within(0.0, distance);
    let first = ray::closest(&Scope::World(*world), &query)?;
    let gap = first.normal.dot(point - first.point).abs();
    (gap > tolerance(&first)? + ROUNDING * distance).then_some(first)
}

fn patience(view: &View<'_>) -> u32 {
    if view.rules.filter.is_some() { PATIENCE_WITH_FILTER } else { PATIENCE }
}

impl Visibility for Sight<'_> {
    fn occludes(&self, min: Vec2, max: Vec2, depth: f32, tolerance: f32) -> bool {
        let (center, half, planes) = ((min + max) * 0.5, (max - min) * 0.5, self.view.rules.planes);
        let occludes = |it: &Occluder| it.occludes([center, half], depth, tolerance, planes);
        self.occluders
            .try_borrow()
            .is_ok_and(|all| all.iter().map_while(Option::as_ref).any(occludes))
    }

    fn has_occluders(&self) -> bool {
        self.occluders.try_borrow().is_ok_and(|all| all[0].is_some())
    }

    fn sees(&self, target: &Hit, position: Vec2, tolerance: f32) -> bool {
        if target.point == self.last_occluded.get() {
            return false;
        }
        let Some(sight) = self.view.camera.ray_on_screen(self.center + position) else {
            return false;
        };
        let (rules, was_refused) = (self.view.rules, Cell::new(false));
        let is_admitted = |hit: &Hit| {
            let is_culled = rules.cull_back && hit.side == Side::Back;
            let is_admitted = rules.admit(hit);
            was_refused.set(was_refused.get() || !(is_admitted || is_culled));
            is_admitted
        };
        // Nothing is seen through a hole that samples miss, whether or not its triangle is kept.
        let is_opaque = |hit: &Hit| {
            let mut is_opaque = false;
            self.view.with_triangle(self.world, hit, position, &mut |part, triangle| {
                is_opaque = self.is_opaque(part, triangle);
            });
            is_opaque
        };
        let is_behind = |counts| self.is_occluded(target, (position, &sight), tolerance, counts);
        if !(is_behind(&is_admitted) || (was_refused.get() && is_behind(&is_opaque))) {
            return true;
        }
        self.last_occluded.set(target.point);
        self.occluded.set(self.occluded.get().saturating_add(1));
        if self.occluded.get() >= self.patience.get() {
            self.look_up(position);
        }
        false
    }
}

impl<'a> Sight<'a> {
    pub(super) fn new(world: &'a World<'a>, view: &'a View<'a>, center: Vec2, radius: f32) -> Self {
        Self {
            world,
            view,
            center,
            radius,
            occluders: RefCell::new([None; _]),
            last_occluded: Cell::new(Vec3::NAN),
            occluded: Cell::new(0),
            patience: Cell::new(patience(view)),
        }
    }

    /// The ray runs from the point back to the camera, so that it is most exact where that
    /// matters, however far off the near plane is.
    #[inline(never)]
    fn is_occluded(
        &self,
        target: &Hit,
        (position, sight): (Vec2, &Ray),
        own_tolerance: f32,
        counts: &dyn Fn(&Hit) -> bool,
    ) -> bool {
        let rules = self.view.rules;
        let occludes = |hit: &Hit| {
            let is_apart = || {
                let gap = (hit.normal.dot(sight.direction()) * hit.distance).abs();
                gap > own_tolerance && self.exceeds_tolerance(gap - own_tolerance, hit, position)
            };
            let is_sphere = hit.triangle.is_none();
            let side = if is_sphere || hit.side == Side::Back { Side::Front } else { Side::Back };
            let distance = max(target.distance - hit.distance, 0.0);
            (is_sphere || is_apart()) && counts(&Hit { side, distance, ..*hit })
        };
        let line = LocalRay { origin: target.point, direction: -sight.direction() };
        let shape = Ray { line, start: own_tolerance, end: target.distance };
        let rules = Rules { cull_back: false, filter: Some(&occludes), ..*rules };
        ray::any(&Scope::World(*self.world), &Query { shape, rules }.clipped())
    }

    /// Whether a gap is more than the tolerance of a triangle that was hit. That of its whole part
    /// is never less, and far quicker to find.
    #[inline(never)]
    fn exceeds_tolerance(&self, gap: f32, hit: &Hit, position: Vec2) -> bool {
        let mut exceeds = tolerance_at(self.world, hit).is_some_and(|most| gap > most);
        if !exceeds {
            self.view.with_triangle(self.world, hit, position, &mut |part, triangle| {
                exceeds = gap > tolerance(part.part, part.rounding(triangle));
            });
        }
        exceeds
    }

    /// Whether a triangle has samples under the finger, and the rules admit them all.
    #[inline(never)]
    fn is_opaque(&self, part: &PartView<'_, '_>, triangle: &ProjectedTriangle) -> bool {
        let Some(polygon) = &Polygon::new(part, triangle, &[]) else { return false };
        let mut is_opaque = false;
        let _ = Sampler::around_finger(self.radius).cover(polygon, &mut |weights, position| {
            let hit = part.hit(triangle, weights, self.center + position);
            is_opaque = hit.is_some_and(|hit| self.view.rules.admit(&hit));
            if is_opaque { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        is_opaque
    }

    /// Keeps the first triangle along a line of sight. Where that does not pay, it is done ever
    /// more rarely.
    #[inline(never)]
    fn look_up(&self, position: Vec2) {
        let query = self.view.ray(self.center + position);
        let mut is_kept = false;
        if let Some(hit) = &ray::closest(&Scope::World(*self.world), &query) {
            self.view.with_triangle(self.world, hit, position, &mut |part, triangle| {
                is_kept = self.keep(part, triangle, hit, &query.shape);
            });
        }
        self.occluded.set(0);
        self.patience.set(if is_kept {
            patience(self.view)
        } else {
            self.patience.get().saturating_mul(2)
        });
    }

    /// Keeps a triangle that a line of sight has hit, if it is new, opaque and worth it.
    #[inline(never)]
    pub(super) fn keep(
        &self,
        part: &PartView<'_, '_>,
        triangle: &ProjectedTriangle,
        hit: &Hit,
        sight: &Ray,
    ) -> bool {
        let Ok(mut occluders) = self.occluders.try_borrow_mut() else { return false };
        let (in_world, [a, b, c]) = (part.in_world(triangle), triangle.corners);
        let area = (b.position() - a.position()).perp_dot(c.position() - a.position()).abs();
        if area < 1.0
            || occluders.iter().flatten().any(|it| it.in_world == in_world)
            || (self.view.rules.filter.is_some() && !self.is_opaque(part, triangle))
        {
            return false;
        }
        let (projector, rounding) = (&self.view.projector, part.rounding(triangle));
        let slope = |row| length(projector.row(row).truncate());
        let noise = rounding * max(slope(0), slope(1));
        let margin = 1.0 / 64.0 + noise / triangle.at(hit.barycentric).w();
        let mut carried = Some(Occluder {
            edges: Occluder::edges(&triangle.corners, self.radius + margin),
            depths: triangle.depths(),
            in_world,
            margin,
            tolerance: tolerance(part.part, rounding)
                + ROUNDING * magnitude(triangle.depths()) / slope(2),
            depth_per_gap: 4.0 * slope(2) / hit.normal.dot(sight.direction()).abs(),
        });
        occluders.iter_mut().for_each(|slot| core::mem::swap(slot, &mut carried));
        true
    }
}
