//! Nearest points, overlaps, thick rays and visitors.

use std::collections::HashSet;

use glam::{DVec3, Vec3};
use raypick_core::{Aabb, Flow, Hit, InstanceId, Part, Plane, Primitive, Query, SceneVisitor};
use raypick_core::{Side, ThickRay, Volume};
use raypick_testkit::Random;

use super::case::{Ball, Case};
use super::distances::{clearance, clipped, distance_to};
use super::for_each_case;
use super::rays::aim;
use super::rules::height;
use crate::support::assert_close;
use crate::support::reference::{Face, Line, PartKey, part_of};

type Key = (PartKey, Option<u32>);

/// Something that counts whatever the rounding, and its distance from any point.
struct Sure<'a> {
    key: Key,
    distance: Box<dyn Fn(DVec3) -> f64 + 'a>,
}

/// `sight` is the way that a face is looked at. A filter that cuts out sees one point of each
/// triangle or part, so only those that it leaves whole are sure.
fn sure<'a>(case: &'a Case, planes: &'a [Plane], sight: impl Fn(&Face) -> DVec3) -> Vec<Sure<'a>> {
    let inset = 2.0 * case.slack;
    let is_whole =
        |point: &DVec3| case.rules.cut_out().is_none_or(|it| height(&it, *point) > inset);
    let is_front = |face: &Face| {
        let (sight, normal) = (sight(face), face.perpendicular().normalize_or_zero());
        let cosine = normal.dot(sight.normalize_or_zero());
        cosine < 0.0 && case.has_a_side(face, cosine) && normal.dot(sight) < -inset.min(1e-3)
    };
    let counts = |face: &&Face| {
        face.width() > 0.01 * case.slack
            && face.corners.iter().all(is_whole)
            && (!case.rules.cull_back || is_front(face))
    };
    let faces = case.faces.iter().filter(counts).map(|face| {
        let polygon = clipped(&face.corners, planes, inset);
        let distance = Box::new(move |point| distance_to(&polygon, point));
        Sure { key: (face.part, Some(face.triangle)), distance }
    });
    let balls = case.balls.iter().filter(|_| case.rules.cut_out().is_none()).map(|ball| {
        let distance = Box::new(move |point| above_distance_to_ball(ball, planes, inset, point));
        Sure { key: (ball.part, None), distance }
    });
    faces.chain(balls).collect()
}

/// The true distance, unless two planes meet at the nearest point. Then it is infinite.
fn above_distance_to_ball(ball: &Ball, planes: &[Plane], inset: f64, point: DVec3) -> f64 {
    let within = |center: DVec3, radius, to: DVec3| center + (to - center).clamp_length_max(radius);
    let in_cut = |plane: &Plane| {
        let drop = |point| point - plane.normal().as_dvec3() * (height(plane, point) - 2.0 * inset);
        let squared = ball.radius.powi(2) - drop(ball.center).distance_squared(ball.center);
        (squared > 0.0).then(|| within(drop(ball.center), squared.sqrt(), drop(point)))
    };
    let points = planes.iter().filter_map(in_cut).chain([within(ball.center, ball.radius, point)]);
    let kept = points.filter(|point| planes.iter().all(|plane| height(plane, *point) > inset));
    kept.map(|it| it.distance(point)).fold(f64::INFINITY, f64::min)
}

/// That a hit is on the geometry, and that the rules let it through.
#[track_caller]
fn assert_real(case: &Case, hit: &Hit, planes: &[Plane], sight: DVec3) {
    let (point, slack) = (hit.point.as_dvec3(), 2.0 * case.slack);
    assert!(case.rules.room(point) >= -slack, "{hit:?} is cut out");
    assert!(planes.iter().all(|plane| height(plane, point) >= -slack), "{hit:?} is clipped");
    assert!(!case.rules.cull_back || hit.side == Side::Front, "{hit:?} is culled");
    if hit.triangle.is_none() {
        let holds = |it: &Ball| it.center.distance(point) <= it.radius + slack;
        assert!(case.balls.iter().any(|it| it.part == part_of(hit) && holds(it)), "{hit:?}");
        return assert_close(hit.normal.length(), 1.0, 1e-5);
    }
    let face = case.faces.iter().find(|face| face.is(hit)).expect("it is on a face that counts");
    face.assert_holds(hit, slack);
    let cosine = face.perpendicular().normalize_or_zero().dot(sight.normalize_or_zero());
    if case.has_a_side(face, cosine) && cosine.abs() * sight.length() > 2.0 * slack {
        assert_eq!(hit.side == Side::Front, cosine < 0.0, "{hit:?} on {face:?}");
    }
}

/// A volume, its centre and radius, and all the planes that bound what is found in it.
fn volume(case: &Case, random: &mut Random) -> (Volume, DVec3, f64, Vec<Plane>) {
    let size = case.kind.size() * [0.01, 0.3, 1.0, 4.0][random.below(4)];
    let center = case.target(random).as_vec3() + random.in_cube(size);
    let (radius, mut planes) = (random.between(0.0, 2.0) * size, case.rules.planes.clone());
    let half = random.in_cube(2.0 * size).abs();
    let bounds = Aabb::new(center - half, center + half);
    let (volume, radius) = match random.below(3) {
        0 => (Volume::around(center), f32::INFINITY),
        1 => (Volume::sphere(center, radius), radius),
        _ => {
            let faces = Vec3::AXES.map(|it| [(bounds.min, it), (bounds.max, -it)]);
            planes.extend(faces.as_flattened().iter().map(|it| Plane::new(it.0, it.1).unwrap()));
            (Volume::cuboid(bounds), f32::INFINITY)
        }
    };
    (volume.unwrap(), center.as_dvec3(), radius.into(), planes)
}

fn overlaps(case: &Case, query: Query<'_, Volume>, flow: Flow) -> Vec<Hit> {
    let mut hits = Vec::new();
    case.scene.overlap(query, |hit| {
        hits.push(*hit);
        flow
    });
    hits
}

#[test]
fn volumes_hold_the_nearest_point_of_all_that_touches_them() {
    for_each_case(|case, random| {
        let mut demands = 0;
        for _ in 0..3 {
            let (volume, center, radius, planes) = volume(case, random);
            let hits = case.rules.ask(volume, |it| overlaps(case, it, Flow::Continue));
            for hit in &hits {
                assert_real(case, hit, &planes, hit.point.as_dvec3() - center);
                assert_close(hit.distance, hit.point.as_dvec3().distance(center), case.slack);
                assert!(f64::from(hit.distance) <= radius, "{hit:?}");
            }
            for Sure { key, distance } in sure(case, &planes, |face| face.corners[0] - center) {
                let most = distance(center) + 2.0 * case.slack;
                if most < radius {
                    let own: Vec<_> = hits.iter().filter(|it| key == key_of(it)).collect();
                    assert_eq!(own.len(), 1, "{key:?} in {volume:?}");
                    assert!(f64::from(own[0].distance) <= most, "{own:?} is beyond {most}");
                    demands += 1;
                }
            }

            let order =
                |it: &&Hit| (it.distance.to_bits(), it.instance.index(), it.part, it.triangle);
            let nearest = case.rules.ask(volume, |it| case.scene.nearest(it));
            assert_eq!(nearest.as_ref(), hits.iter().min_by_key(order), "{volume:?}");
            case.assert_no_twin(nearest.as_ref());
            let parts: HashSet<_> = hits.iter().map(part_of).collect();
            let count = |flow| case.rules.ask(volume, |it| overlaps(case, it, flow).len());
            assert_eq!(
                [count(Flow::SkipPart), count(Flow::Stop)],
                [parts.len(), parts.len().min(1)]
            );
        }
        demands
    });
}

fn key_of(hit: &Hit) -> Key {
    (part_of(hit), hit.triangle)
}

#[test]
fn a_ball_stops_at_its_first_contact() {
    for_each_case(|case, random| {
        let (mut demands, planes) = (0, &case.rules.planes);
        for _ in 0..5 {
            let radius = case.kind.size() * [0.0, 0.003, 0.05, 0.3, 2.0][random.below(5)];
            let ray = aim(case, random);
            let (thick, line) = (ThickRay::new(ray, radius).unwrap(), Line::from(ray));
            let hit = case.rules.ask(thick, |it| case.scene.sweep(it));
            assert_eq!(case.rules.ask(thick, |it| case.scene.sweep_any(it)), hit.is_some());
            case.assert_no_twin(hit.as_ref());

            let (radius, slack) = (f64::from(radius), 2.0 * case.slack);
            let mut end = line.end.min(150.0 * f64::from(case.kind.size()));
            if let Some(hit) = &hit {
                assert_real(case, hit, planes, line.direction * f64::from(case.kind.size()));
                assert!((ray.start()..=ray.end()).contains(&hit.distance), "{hit:?}");
                let center = line.origin + line.direction * f64::from(hit.distance);
                let gap = center.distance(hit.point.as_dvec3()) - radius;
                assert!(gap <= slack && (gap >= -slack || hit.distance == ray.start()), "{hit:?}");
                end = f64::from(hit.distance) - slack;
                demands += 1;
            }
            for Sure { key, distance } in sure(case, planes, |_| line.direction) {
                let clearance = clearance(&line, end, radius, distance);
                assert!(clearance >= radius - slack, "{key:?} comes before {hit:?} for {thick:?}");
            }
            if radius == 0.0 && case.balls.is_empty() {
                case.assert_first(hit.as_ref(), &case.meetings(&line));
            }
        }
        demands
    });
}

/// Collects what is in the boxes that reach in front of a plane.
struct InFront {
    plane: Plane,
    shown: Vec<(PartKey, Primitive)>,
}

impl SceneVisitor for InFront {
    fn enter(&mut self, bounds: &Aabb) -> bool {
        bounds.corners().into_iter().any(|corner| self.plane.distance_to(corner) >= 0.0)
    }

    fn visit(&mut self, instance: InstanceId, part: &Part<'_>, primitive: &Primitive) -> Flow {
        self.shown.push(((instance, part.node().0, part.primitive()), *primitive));
        Flow::Continue
    }
}

#[test]
fn a_visitor_is_shown_all_that_is_in_the_boxes_it_enters() {
    for_each_case(|case, random| {
        let plane = Plane::new(case.target(random).as_vec3(), random.direction()).unwrap();
        let mut visitor = InFront { plane, shown: Vec::new() };
        case.rules.ask(&mut visitor, |it| case.scene.visit(it));
        let mut keys = Vec::new();
        for (part, primitive) in &visitor.shown {
            let Primitive::Triangle(index, triangle) = primitive else {
                assert!(case.balls.iter().any(|ball| ball.part == *part), "{primitive:?}");
                keys.push((*part, None));
                continue;
            };
            let face = case.faces.iter().find(|it| (it.part, it.triangle) == (*part, *index));
            for (shown, known) in triangle.corners.iter().zip(face.expect("it counts").corners) {
                assert!(shown.as_dvec3().distance(known) <= case.slack, "{primitive:?}");
            }
            assert!(!keys.contains(&(*part, Some(*index))), "{primitive:?} is shown twice");
            keys.push((*part, Some(*index)));
        }
        let planes = [&case.rules.planes[..], &[plane]].concat();
        let mut wanted = sure(case, &planes, |face| -face.perpendicular().normalize_or_zero());
        wanted.retain(|it| (it.distance)(case.kind.center().as_dvec3()).is_finite());
        wanted.iter().for_each(|it| assert!(keys.contains(&it.key), "{:?} is not shown", it.key));
        wanted.len()
    });
}
