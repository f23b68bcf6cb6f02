//! One scene, camera and set of rules, and what brute force knows of them.

use std::fmt;

use glam::{DVec2, DVec3, Vec2};
use raypick_core::{FixedScene, Hit, Layout, Side};
use raypick_testkit::Random;

use super::geometry::{KINDS, Kind};
use super::rules::{Rules, height};
use crate::support::eye::{Eye, HEIGHT, WIDTH, edges, offset_to, signed_area};
use crate::support::reference::{Face, Line, PartKey, part_of};
use crate::support::{LAYOUTS, assert_close, effort};

pub(super) const SCREEN: DVec2 = DVec2::new(WIDTH as f64, HEIGHT as f64);

pub(super) struct Case {
    pub(super) kind: Kind,
    layout: Layout,
    pub(super) scene: FixedScene<'static, 160>,
    pub(super) eye: Eye,
    pub(super) rules: Rules,
    /// Those that the layers and the filter leave any of.
    pub(super) faces: Vec<Face>,
    pub(super) balls: Vec<Ball>,
    /// How far rounding may move a point, in the world and on the screen.
    pub(super) slack: f64,
    pub(super) pixel_slack: f64,
}

pub(super) struct Ball {
    pub(super) part: PartKey,
    pub(super) center: DVec3,
    pub(super) radius: f64,
}

/// Where a line may meet a triangle or a sphere that counts.
#[derive(Debug)]
pub(super) struct Meeting {
    pub(super) part: PartKey,
    pub(super) triangle: Option<u32>,
    pub(super) distance: f64,
    /// How far along the line it goes for each unit that the surface moves.
    pub(super) slant: f64,
    pub(super) is_sure: bool,
}

impl Case {
    pub(super) fn new(number: usize, random: &mut Random) -> Self {
        let (kind, round) = (KINDS[number % KINDS.len()], number / KINDS.len());
        let layout = LAYOUTS[random.below(2)];
        let detail = if round >= effort(16) && random.below(4) == 0 { 10 } else { 1 };
        let mut stage = kind.stage(random, layout, detail);
        let mut faces = stage.as_stored().faces;
        let eye = Eye::around(random, kind.center(), kind.size());
        let eye = if kind == Kind::Room { eye.deepened() } else { eye };
        let rules = Rules::new(random, kind, &mut stage.scene, 7 * round);
        faces.retain(|face| rules.admit(face.part, Some(face.triangle)));
        let (scene, slack) = (stage.scene, kind.slack());
        let pixel_slack = 0.02 + slack * eye.magnification(0.5 * f64::from(kind.size()));
        let balls = Vec::new();
        let mut case = Self { kind, layout, scene, eye, rules, faces, balls, slack, pixel_slack };
        if kind.has_only_spheres() {
            case.balls = case.bounding_spheres();
        }
        case
    }

    pub(super) fn bounding_spheres(&self) -> Vec<Ball> {
        let mut balls = Vec::new();
        for instance in self.scene.instances() {
            for part in instance.parts() {
                balls.extend(part.spheres().map(|sphere| Ball {
                    part: (instance.id(), part.node().0, part.primitive()),
                    center: sphere.center.as_dvec3(),
                    radius: sphere.radius.into(),
                }));
            }
        }
        balls.retain(|ball| self.rules.admit(ball.part, None));
        balls
    }

    /// A point of the world near the middle, and on the geometry if any is there.
    pub(super) fn target(&self, random: &mut Random) -> DVec3 {
        let near = (self.kind.center() + random.in_cube(3.0 * self.kind.size())).as_dvec3();
        let Some(face) = self.faces.get(random.below(self.faces.len().max(1))) else { return near };
        let ([a, b, c], [s, t]) = (face.corners, [(); 2].map(|()| random.between(0.0, 1.0).into()));
        let (from, to) = (a.lerp(b, s), a.lerp(c, t));
        let share = (near - from).dot(to - from) / from.distance_squared(to).max(1e-300);
        if self.kind == Kind::Thin {
            let far = [b, c].into_iter().max_by(|p, q| p.distance(a).total_cmp(&q.distance(a)));
            let along = (far.unwrap() - a).normalize();
            return from + along * (near - from).dot(along);
        }
        from.lerp(to, share.clamp(0.0, 1.0))
    }

    /// A cursor on the screen, mostly within `spread` pixels of some geometry.
    pub(super) fn cursor(&self, random: &mut Random, spread: f32) -> Vec2 {
        let near =
            self.eye.project(self.target(random)) + random.in_cube(spread).as_dvec3().truncate();
        let is_on_screen = near.cmpgt(DVec2::ZERO).all() && near.cmplt(SCREEN - 0.001).all();
        if is_on_screen { near.as_vec2() } else { Eye::cursor(random, 0.001) }
    }

    /// All that a line may meet, in no order.
    pub(super) fn meetings(&self, line: &Line) -> Vec<Meeting> {
        let on_faces = self.faces.iter().filter_map(|face| self.meet_face(face, line));
        on_faces.chain(self.meet_balls(&self.balls, line)).collect()
    }

    fn meet_face(&self, face: &Face, line: &Line) -> Option<Meeting> {
        let (right, up) = line.direction.any_orthonormal_pair();
        let offsets = face.corners.map(|corner| corner - line.origin);
        let seen @ [a, b, c] = offsets.map(|p| DVec2::new(p.dot(right), p.dot(up)));
        let aside = a.min(b).min(c).max(-a.max(b).max(c)).max_element();
        (aside <= self.slack && offset_to(&seen, DVec2::ZERO) <= self.slack).then_some(())?;
        let turn = signed_area(&seen).signum();
        let is_inside =
            edges(&seen).all(|(p, q)| p.perp_dot(q) * turn > self.slack * p.distance(q));

        let normal = face.perpendicular().normalize_or_zero();
        let cosine = normal.dot(line.direction);
        let (distance, slant) = (offsets[0].dot(normal) / cosine, 1.0 / cosine.abs());
        let room = self.rules.room(line.origin + line.direction * distance);
        let room = room.min(distance - line.start).min(line.end - distance);
        let is_culled = self.rules.cull_back && cosine > 0.0;
        let is_out =
            room < -2.0 * self.slack * slant || (is_culled && self.has_a_side(face, cosine));
        let is_sure = is_inside && !is_culled && room > 2.0 * self.slack * slant;
        let (part, triangle) = (face.part, Some(face.triangle));
        (!is_out).then_some(Meeting { part, triangle, distance, slant, is_sure })
    }

    /// Whether rounding cannot turn over a face that is seen at this cosine.
    pub(super) fn has_a_side(&self, face: &Face, cosine: f64) -> bool {
        cosine.abs() * face.width() > 2.0 * self.slack && cosine.abs() > 1e-3
    }

    pub(super) fn meet_balls(&self, balls: &[Ball], line: &Line) -> Vec<Meeting> {
        let entry = |ball: &Ball, margin: f64| {
            let middle = (ball.center - line.origin).dot(line.direction);
            let aside = (line.origin + line.direction * middle).distance_squared(ball.center);
            let half = ((ball.radius + margin).powi(2) - aside).sqrt();
            (half >= 0.0).then_some(())?;
            let mut start = (middle - half).max(line.start - margin);
            let mut end = (middle + half).min(line.end + margin);
            for plane in &self.rules.planes {
                let climb = plane.normal().as_dvec3().dot(line.direction);
                let crossing = -(height(plane, line.origin) + margin) / climb;
                if climb >= 0.0 { start = start.max(crossing) } else { end = end.min(crossing) }
            }
            (start <= end).then_some(start)
        };
        let meet = |ball: &Ball| {
            let (early, late) = (entry(ball, 4.0 * self.slack)?, entry(ball, -4.0 * self.slack));
            // A filter sees only where a part is first entered, which may be by another sphere.
            let is_sure = late.is_some() && self.rules.cut_out().is_none();
            let slant = late.map_or(f64::INFINITY, |late| (late - early) / self.slack);
            Some(Meeting { part: ball.part, triangle: None, distance: early, slant, is_sure })
        };
        balls.iter().filter_map(meet).collect()
    }

    /// That a hit is on the geometry and on a line, and that the rules let it through.
    #[track_caller]
    pub(super) fn assert_real(&self, hit: &Hit, line: &Line, balls: &[Ball]) {
        let (point, slack) = (hit.point.as_dvec3(), 2.0 * self.slack);
        let on_line = line.origin + line.direction * f64::from(hit.distance);
        assert!(on_line.distance(point) <= slack, "{hit:?} is not at {on_line}");
        let range = line.start - 2.0 * slack..=line.end + 2.0 * slack;
        assert!(range.contains(&hit.distance.into()), "{hit:?} is not in {range:?}");
        assert!(self.rules.room(point) >= -slack, "{hit:?} is clipped");
        assert!(!self.rules.cull_back || hit.side == Side::Front, "{hit:?} is culled");
        if hit.triangle.is_none() {
            let holds = |it: &Ball| it.center.distance(point) <= it.radius + 4.0 * slack;
            assert!(balls.iter().any(|it| it.part == part_of(hit) && holds(it)), "{hit:?}");
            return assert_close(hit.normal.length(), 1.0, 1e-5);
        }
        let face = self.faces.iter().find(|face| face.is(hit));
        let face = face.unwrap_or_else(|| panic!("{hit:?} is on no face that counts"));
        face.assert_holds(hit, slack);
        let cosine = face.perpendicular().normalize_or_zero().dot(line.direction);
        if self.has_a_side(face, cosine) {
            assert_eq!(hit.side == Side::Front, cosine < 0.0, "{hit:?} on {face:?}");
        }
    }

    /// That nothing is surely met before the closest hit, or at all if there is none.
    #[track_caller]
    pub(super) fn assert_first(&self, hit: Option<&Hit>, meetings: &[Meeting]) {
        let own = |hit: &Hit| meetings.iter().find(|it| it.is(hit)).map_or(0.0, |it| it.slant);
        let first =
            hit.map_or(f64::INFINITY, |hit| f64::from(hit.distance) - own(hit) * self.slack);
        let beats = |it: &&Meeting| it.is_sure && it.distance + it.slant * self.slack < first;
        let winner = meetings.iter().find(beats);
        assert!(winner.is_none(), "{winner:?} comes before {hit:?}");
    }

    /// That a tie between twins went to the lower.
    #[track_caller]
    pub(super) fn assert_no_twin(&self, hit: Option<&Hit>) {
        let is_tie =
            self.kind == Kind::Coplanar && self.faces.iter().any(|it| it.part.0.index() == 0);
        assert!(!is_tie || hit.is_none_or(|hit| hit.instance.index() != 1), "{hit:?} is a twin");
    }
}

impl Meeting {
    pub(super) fn is(&self, hit: &Hit) -> bool {
        (self.part, self.triangle) == (part_of(hit), hit.triangle)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, layout, rules: Rules { layers, cull_back, planes, filter, .. }, .. } =
            self;
        write!(f, "{kind:?}, {layout:?}, layers {:04b}, cull {cull_back}, ", layers & 15)?;
        write!(f, "{} planes, filter {filter:?}", planes.len())
    }
}
