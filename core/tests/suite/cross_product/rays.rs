//! Closest, any and all hits, on triangles and on bounding spheres.

use glam::Vec3;
use raypick_core::Ray;
use raypick_testkit::Random;

use super::case::Case;
use super::for_each_case;
use crate::support::all_hits;
use crate::support::reference::{Line, part_of};

/// One in four runs along an axis, and half have a range.
pub(super) fn aim(case: &Case, random: &mut Random) -> Ray {
    let (target, size) = (case.target(random).as_vec3(), case.kind.size());
    let mut direction = random.direction();
    if random.below(4) == 0 {
        direction = Vec3::AXES[random.below(3)] * direction.x.signum();
    }
    let ray = Ray::new(target - direction * random.between(0.1, 9.0) * size, direction).unwrap();
    let (start, end) = (random.between(0.0, 4.0) * size, random.between(4.0, 12.0) * size);
    if random.below(2) == 0 { ray.within(start, end) } else { ray }
}

#[test]
fn rays_hit_what_is_there() {
    for_each_case(|case, random| {
        let mut demands = 0;
        for ray in (0..40).map(|_| aim(case, random)) {
            let (hits, line) =
                (case.rules.ask(ray, |it| all_hits(&case.scene, it)), Line::from(ray));
            hits.iter().for_each(|hit| case.assert_real(hit, &line, &case.balls));
            let meetings = case.meetings(&line);
            for sure in meetings.iter().filter(|it| it.is_sure) {
                assert_eq!(hits.iter().filter(|hit| sure.is(hit)).count(), 1, "{sure:?}");
                demands += 1;
            }
            case.assert_first(hits.first(), &meetings);
            case.assert_no_twin(hits.first());
        }
        demands
    });
}

#[test]
fn spheres_are_hit_before_their_triangles() {
    for_each_case(|case, random| {
        let (balls, mut demands) = (case.bounding_spheres(), 0);
        for ray in (0..20).map(|_| aim(case, random)) {
            let hits = case.rules.ask(ray, |it| all_hits(&case.scene, it.spheres()));
            let line = Line::from(ray);
            hits.iter().for_each(|hit| case.assert_real(hit, &line, &balls));
            let mut meetings = case.meet_balls(&balls, &line);
            if case.rules.cut_out().is_none() {
                meetings.extend(case.meetings(&line));
            }
            for sure in meetings.iter().filter(|it| it.is_sure) {
                let own: Vec<_> = hits.iter().filter(|hit| part_of(hit) == sure.part).collect();
                assert_eq!(own.len(), 1, "{sure:?}");
                let latest = sure.distance + sure.slant * case.slack;
                assert!(f64::from(own[0].distance) <= latest, "{own:?} is after {sure:?}");
                demands += 1;
            }
            case.assert_no_twin(hits.first());
        }
        demands
    });
}
