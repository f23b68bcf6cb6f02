//! Snapping to vertices and edges.

use glam::{DVec2, DVec3, Vec3};
use raypick_core::{Fingertip, Snap};

use super::case::Case;
use super::for_each_case;
use super::outlines::on_screen;
use super::touches::assert_touches;
use crate::support::eye::{cut, edges};
use crate::support::reference::Face;

/// The most that a point may be behind a surface, and the most that it surely is.
fn occlusion(case: &Case, point: DVec3) -> [f64; 2] {
    let sight = case.eye.sight(case.eye.project(point));
    let distance = sight.origin.distance(point);
    case.meetings(&sight).iter().fold([0.0; 2], |[possible, sure], it| {
        let gap = (distance - it.distance) / if it.triangle.is_some() { it.slant } else { 1.0 };
        [possible.max(gap), if it.is_sure { sure.max(gap) } else { sure }]
    })
}

/// Whether a point of a face surely counts, occluded or not.
fn counts(case: &Case, face: &Face, point: DVec3) -> bool {
    let (position, [near, far]) = (case.eye.project(point), case.eye.room(point));
    let cosine = face.perpendicular().normalize_or_zero().dot(case.eye.sight(position).direction);
    near.min(far).min(case.rules.room(point)).min(face.width()) > 2.0 * case.slack
        && !on_screen(&[position], -case.pixel_slack).is_empty()
        && (!case.rules.cull_back || (case.has_a_side(face, cosine) && cosine < 0.0))
}

/// Points of an edge within `reach` of the cursor: the nearest, and some to each side of it.
fn along(case: &Case, (from, to): (DVec3, DVec3), cursor: DVec2, reach: f64) -> Vec<DVec3> {
    let in_front = cut(&[from, to], |point| case.eye.room(point)[0]);
    let Some(&from) = in_front.first() else { return Vec::new() };
    let to = in_front.into_iter().find(|point| *point != from).unwrap_or(from);
    let [start, end] = [from, to].map(|point| case.eye.project(point));
    let (length, direction) = (start.distance(end), (end - start).normalize_or_zero());
    let nearest = (cursor - start).dot(direction).clamp(0.0, length);
    let positions = [0.0, -0.5, 0.5, -1.5, 1.5, -3.0, 3.0]
        .map(|step| start + direction * (nearest + step).clamp(0.0, length));
    let seen_at = |position: DVec2| {
        let sight = case.eye.sight(position);
        let across = sight.direction.cross(sight.direction.cross(to - from));
        from.lerp(to, (sight.origin - from).dot(across) / (to - from).dot(across))
    };
    positions.into_iter().filter(|it| it.distance(cursor) < reach).map(seen_at).collect()
}

#[test]
fn a_snap_finds_the_nearest_visible_vertex_or_edge() {
    for_each_case(|case, random| {
        let mut demands = 0;
        let rounding = case.scene.instances().flat_map(|it| it.parts()).map(|part| {
            let stretch = part.transform().matrix3.abs() * Vec3::ONE;
            f64::from(part.rounding_error() * stretch.max_element())
        });
        let tolerance = 8.0 * case.slack + 2.0 * rounding.fold(0.0, f64::max);
        for snap in [Snap::Vertex, Snap::Edge].repeat(6) {
            let (cursor, radius) = (case.cursor(random, 3.0), random.between(1.0, 6.0));
            let finger = Fingertip::new(&case.eye.camera, cursor, radius).unwrap();
            let [snapped, plain, either] =
                [finger.snap(snap), finger, finger.snap(Snap::VertexOrEdge)]
                    .map(|it| case.rules.ask(it, |it| case.scene.touch(it)));
            let (cursor, zeros) = (cursor.as_dvec2(), if snap == Snap::Vertex { 2 } else { 1 });
            snapped.iter().for_each(|hit| assert_touches(case, hit, cursor, radius));
            case.assert_no_twin(snapped.as_ref());
            let feature = snapped.filter(|hit| {
                hit.triangle.is_some()
                    && hit.barycentric.cmpeq(Vec3::ZERO).bitmask().count_ones() >= zeros
            });
            if let Some(hit) = feature {
                let [_, behind] = occlusion(case, hit.point.as_dvec3());
                assert!(behind <= tolerance, "{hit:?} is {behind} behind a surface");
                assert!(snap == Snap::Edge || snapped == plain || either == snapped, "{either:?}");
                demands += 1;
            } else {
                assert_eq!(snapped, plain);
            }

            let is_sampled = snap == Snap::Edge && case.rules.cut_out().is_some();
            let reach = f64::from(feature.map_or(radius, |hit| hit.offset))
                - case.pixel_slack
                - if is_sampled { 1.0 } else { 0.0 };
            for face in &case.faces {
                let rivals: Vec<_> = match snap {
                    Snap::Vertex => face.corners.into(),
                    _ => {
                        edges(&face.corners).flat_map(|it| along(case, it, cursor, reach)).collect()
                    }
                };
                for point in rivals {
                    let offset = case.eye.project(point).distance(cursor);
                    let wins = offset < reach
                        && counts(case, face, point)
                        && occlusion(case, point)[0] < 5e-7 * f64::from(case.kind.size());
                    assert!(!wins, "{snap:?}: {point} at {offset} on {face:?} beats {snapped:?}");
                }
            }
        }
        demands
    });
}
