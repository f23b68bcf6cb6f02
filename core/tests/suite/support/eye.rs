//! A camera, and the textbook's version of it in double precision.

use std::f32::consts::TAU;

use glam::{Affine3, DAffine3, DVec2, DVec3, Vec2, Vec3};
use raypick_core::{Camera, Plane, Viewport, look_at};
use raypick_testkit::Random;

use super::reference::{Face, Line};
use super::rig::precise;

pub(crate) const WIDTH: u32 = 64;
pub(crate) const HEIGHT: u32 = 48;
const CENTER: DVec2 = DVec2::new(WIDTH as f64 / 2.0, HEIGHT as f64 / 2.0);

pub(crate) struct Eye {
    pub(crate) camera: Camera,
    view: DAffine3,
    perspective: bool,
    /// Pixels for each unit: in perspective, at a depth of one.
    zoom: f64,
    near: f64,
    far: f64,
}

impl Eye {
    /// Close enough to the origin for both its planes to cut a random stage.
    pub(crate) fn random(random: &mut Random) -> Self {
        Self::around(random, Vec3::ZERO, 1.0)
    }

    /// The same for a stage that is elsewhere, and whose unit is `size`.
    pub(crate) fn around(random: &mut Random, center: Vec3, size: f32) -> Self {
        let eye = center + random.direction() * random.between(2.0, 9.0) * size;
        let view = look_at(eye, center + random.in_cube(size), Vec3::Y).unwrap();
        let (near, far) = (random.between(0.5, 3.0) * size, random.between(8.0, 16.0) * size);
        Self::new(view, random.below(4) > 0, [near, far], size)
    }

    /// The same view in perspective, with a near plane that is very near and a far one very far.
    pub(crate) fn deepened(&self) -> Self {
        Self::new(self.view.as_affine3(), true, [1e-3, 1e6], 1.0)
    }

    fn new(view: Affine3, perspective: bool, [near, far]: [f32; 2], size: f32) -> Self {
        let viewport = Viewport::new(WIDTH as f32, HEIGHT as f32);
        let (camera, zoom) = if perspective {
            (Camera::perspective(viewport, view, 1.25, near, far), CENTER.y / libm::tan(0.625))
        } else {
            let zoom = CENTER.y / f64::from(6.0 * size);
            (Camera::orthographic(viewport, view, 12.0 * size, near, far), zoom)
        };
        let (near, far) = (near.into(), far.into());
        Self { camera: camera.unwrap(), view: precise(&view), perspective, zoom, near, far }
    }

    /// A cursor at least `margin` inside the screen.
    pub(crate) fn cursor(random: &mut Random, margin: f32) -> Vec2 {
        [WIDTH, HEIGHT].map(|side| random.between(margin, side as f32 - margin)).into()
    }

    pub(crate) fn sight(&self, screen: DVec2) -> Line {
        let aside = (screen - CENTER) * DVec2::new(1.0, -1.0) / self.zoom;
        let [origin, end] = [self.near, self.far].map(|depth| {
            let in_view = (aside * if self.perspective { depth } else { 1.0 }).extend(-depth);
            self.view.inverse().transform_point3(in_view)
        });
        Line {
            origin,
            direction: (end - origin).normalize(),
            start: 0.0,
            end: origin.distance(end),
        }
    }

    pub(crate) fn project(&self, point: DVec3) -> DVec2 {
        let in_view = self.view.transform_point3(point);
        let zoom = self.zoom / if self.perspective { -in_view.z } else { 1.0 };
        CENTER + DVec2::new(in_view.x, -in_view.y) * zoom
    }

    /// The most pixels that a unit of the world spans, from some depth on.
    pub(crate) fn magnification(&self, depth: f64) -> f64 {
        self.zoom / if self.perspective { self.near.max(depth) } else { 1.0 }
    }

    pub(crate) fn depth(&self, point: DVec3) -> f64 {
        -self.view.transform_point3(point).z
    }

    /// Positive between the near and the far plane.
    pub(crate) fn room(&self, point: DVec3) -> [f64; 2] {
        let depth = self.depth(point);
        [depth - self.near, self.far - depth]
    }

    /// What is left of a face on the screen, after the near, far and other planes.
    pub(crate) fn outline(&self, face: &Face, planes: &[Plane]) -> Vec<DVec2> {
        let mut polygon = if face.width() > 0.0 { face.corners.to_vec() } else { Vec::new() };
        for which in 0..2 {
            polygon = cut(&polygon, |point| self.room(point)[which]);
        }
        for plane in planes {
            polygon = cut(&polygon, |point| {
                (point - plane.point().as_dvec3()).dot(plane.normal().as_dvec3())
            });
        }
        polygon.into_iter().map(|point| self.project(point)).collect()
    }
}

/// By turns no clip plane, one, and forty that make a tube, each tenth of them given twice.
pub(crate) fn section(random: &mut Random, round: usize) -> Vec<Plane> {
    let (center, turn, radius) = (random.in_cube(1.0), random.rotation(), random.between(0.3, 3.0));
    let wall = |nth: usize| {
        let outwards = turn * Vec2::from_angle(nth as f32 * TAU / 40.0).extend(0.0);
        Plane::new(center + outwards * radius, -outwards).unwrap()
    };
    match round % 3 {
        0 => Vec::new(),
        1 => vec![Plane::new(center, turn.x_axis).unwrap()],
        _ => (0..40).chain((0..40).step_by(10)).map(wall).collect(),
    }
}

pub(crate) fn edges<T: Copy>(polygon: &[T]) -> impl Iterator<Item = (T, T)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// Zero inside a convex polygon.
pub(crate) fn offset_to(polygon: &[DVec2], cursor: DVec2) -> f64 {
    let turns = || edges(polygon).map(|(from, to)| (from - cursor).perp_dot(to - cursor));
    if !polygon.is_empty() && (turns().all(|turn| turn > 0.0) || turns().all(|turn| turn < 0.0)) {
        return 0.0;
    }
    let to_edge = |(from, to): (DVec2, DVec2)| {
        let along = (cursor - from).dot(to - from) / from.distance_squared(to).max(1e-300);
        from.lerp(to, along.clamp(0.0, 1.0)).distance(cursor)
    };
    edges(polygon).map(to_edge).fold(f64::INFINITY, f64::min)
}

pub(crate) fn signed_area(polygon: &[DVec2]) -> f64 {
    edges(polygon).map(|(from, to)| 0.5 * (from - polygon[0]).perp_dot(to - polygon[0])).sum()
}

/// Sutherland and Hodgman's clipping: the part of a polygon where `height` is not negative.
pub(crate) fn cut(polygon: &[DVec3], height: impl Fn(DVec3) -> f64) -> Vec<DVec3> {
    let mut kept = Vec::new();
    for (from, to) in edges(polygon) {
        let (first, second) = (height(from), height(to));
        kept.extend((first >= 0.0).then_some(from));
        kept.extend((first * second < 0.0).then(|| from.lerp(to, first / (first - second))));
    }
    kept
}

/// Ten pixels for each unit, with the origin at (50, 50).
pub(crate) fn from_above() -> Camera {
    Camera::orthographic(
        Viewport::new(100.0, 100.0),
        super::shift(0.0, 0.0, -10.0),
        10.0,
        0.0,
        20.0,
    )
    .unwrap()
}
