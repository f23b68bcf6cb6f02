//! What each part covers of the screen: surely, and at most.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use raypick_testkit::Mesh;

use super::case::{Ball, Case, SCREEN};
use super::rules::height;
use crate::support::eye::{cut, edges, signed_area};
use crate::support::reference::PartKey;

/// Convex polygons.
#[derive(Default)]
pub(super) struct Outlines {
    pub(super) sure: Vec<Vec<DVec2>>,
    pub(super) possible: Vec<Vec<DVec2>>,
}

pub(super) fn by_part(case: &Case) -> BTreeMap<PartKey, Outlines> {
    let (mut parts, margin) = (BTreeMap::<_, Outlines>::new(), 2.0 * case.slack);
    for face in &case.faces {
        let [sure, possible] = [-margin, margin].map(|it| seen(case, face.corners.into(), it));
        let Some(point) = possible.first() else { continue };
        let cosine = face.perpendicular().normalize_or_zero().dot(case.eye.sight(*point).direction);
        let (has_a_side, outlines) =
            (case.has_a_side(face, cosine), parts.entry(face.part).or_default());
        if !(case.rules.cull_back && has_a_side && cosine > 0.0) {
            outlines.possible.push(possible);
        }
        if face.width() > margin && (!case.rules.cull_back || (has_a_side && cosine < 0.0)) {
            // What a filter leaves is found only to a pixel, and that only on the screen.
            let is_cut = case.rules.cut_out().is_some();
            outlines.sure.push(if is_cut { inset(&on_screen(&sure, 0.0), 0.75) } else { sure });
        }
    }
    for ball in &case.balls {
        let outlines = parts.entry(ball.part).or_default();
        outlines.possible.extend(surface(case, ball, 1.03, margin));
        if case.rules.cut_out().is_none() {
            outlines.sure.extend(surface(case, ball, 0.99, -margin));
        }
    }
    for Outlines { sure, possible } in parts.values_mut() {
        sure.retain(|outline| !outline.is_empty());
        possible.retain(|outline| !outline.is_empty());
    }
    parts
}

/// What the planes leave of a polygon, if each gives way by a margin.
fn seen(case: &Case, mut polygon: Vec<DVec3>, margin: f64) -> Vec<DVec2> {
    for which in 0..2 {
        polygon = cut(&polygon, |point| case.eye.room(point)[which] + margin);
    }
    for plane in case.rules.planes.iter().chain(&case.rules.cut_out()) {
        polygon = cut(&polygon, |point| height(plane, point) + margin);
    }
    polygon.into_iter().map(|point| case.eye.project(point)).collect()
}

/// The faces of what the planes leave of a polyhedron that is nearly a scaled ball.
fn surface(case: &Case, ball: &Ball, scale: f64, margin: f64) -> Vec<Vec<DVec2>> {
    let (center, radius) = (ball.center, ball.radius * scale);
    let round = Mesh::icosphere(2);
    let round =
        round.triangles().map(|it| it.corners.map(|p| center + p.as_dvec3() * radius).into());
    let forward = case.eye.sight(SCREEN / 2.0).direction;
    let ends = [forward, -forward].into_iter().zip(case.eye.room(center));
    let planes = case.rules.planes.iter().map(|it| (it.normal().as_dvec3(), height(it, center)));
    let caps = ends.chain(planes).filter_map(|(normal, height)| {
        let offset = case.slack - margin - height;
        let (across, (right, up)) =
            (radius * radius - offset * offset, normal.any_orthonormal_pair());
        let rim = |nth| {
            let spoke = DVec2::from_angle(f64::from(nth) * TAU / 32.0) * across.sqrt();
            center + normal * offset + right * spoke.x + up * spoke.y
        };
        (across > 0.0).then(|| (0..32).map(rim).collect())
    });
    round.chain(caps).map(|polygon| seen(case, polygon, margin)).collect()
}

fn cut_flat(polygon: &[DVec2], height: impl Fn(DVec2) -> f64) -> Vec<DVec2> {
    let raised: Vec<_> = polygon.iter().map(|point| point.extend(0.0)).collect();
    cut(&raised, |point| height(point.truncate())).into_iter().map(DVec3::truncate).collect()
}

/// The part of a polygon that is at most `margin` off the screen.
pub(super) fn on_screen(polygon: &[DVec2], margin: f64) -> Vec<DVec2> {
    (0..2).fold(polygon.to_vec(), |polygon, axis| {
        cut_flat(&cut_flat(&polygon, |p| p[axis] + margin), |p| SCREEN[axis] + margin - p[axis])
    })
}

fn inset(polygon: &[DVec2], by: f64) -> Vec<DVec2> {
    let turn = signed_area(polygon).signum();
    edges(polygon).filter(|(from, to)| from != to).fold(polygon.to_vec(), |left, (from, to)| {
        cut_flat(&left, |point| (to - from).normalize().perp_dot(point - from) * turn - by)
    })
}
