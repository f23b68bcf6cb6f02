//! The queries on the screen against rays through the pixels, under every rule.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3, Vec2, Vec3};
use raypick_core::{Camera, Fingertip, Hit, IdPixel, Layout, Plane, Query, Raster, Region};
use raypick_core::{Side, Snap, Viewport, look_at};
use raypick_testkit::Random;

use crate::support::eye::{Eye, HEIGHT, WIDTH, section};
use crate::support::reference::{PartKey, part_of};
use crate::support::rig::Rig;
use crate::support::stage::Stage;
use crate::support::*;

/// A stage seen under some rules.
struct Picture {
    stage: Stage,
    camera: Camera,
    planes: Vec<Plane>,
    culls: bool,
    cuts_out: bool,
}

/// Cuts out slabs of space, and all of some parts.
fn is_opaque(hit: &Hit) -> bool {
    hit.point.element_sum().rem_euclid(4.0) < 2.0 && hit.instance.index() % 5 != 4
}

fn centers() -> impl Iterator<Item = Vec2> {
    (0..WIDTH * HEIGHT).map(|at| Vec2::new((at % WIDTH) as f32, (at / WIDTH) as f32) + 0.5)
}

impl Picture {
    /// Both layouts and spheres only, each with every mix of rules.
    fn all(seed: u64) -> impl Iterator<Item = Self> {
        let mut random = Random(seed);
        (0..36).step_by(if effort(8) == 8 { 1 } else { 5 }).map(move |round| {
            let stage = match round / 12 {
                2 => {
                    let mut stage = Stage::empty(Layout::Fast);
                    let rig = Rig::random(&mut random, 7);
                    let model = rig.bake(|baker| baker.spheres(1 + round % 2).spheres_only());
                    for _ in 0..4 {
                        stage.add(model, rig::any_transform(&mut random, 4.0), |_| Vec::new());
                    }
                    stage
                }
                kind => Stage::random(&mut random, LAYOUTS[kind]),
            };
            let (camera, planes) = (Eye::random(&mut random).camera, section(&mut random, round));
            Self { stage, camera, planes, culls: round % 4 >= 2, cuts_out: round % 2 == 1 }
        })
    }

    fn query<Shape>(&self, shape: Shape) -> Query<'_, Shape> {
        let query = Query::new(shape).clip_planes(&self.planes);
        let query = if self.culls { query.cull_back() } else { query };
        if self.cuts_out { query.filter(&is_opaque) } else { query }
    }

    fn parts_at(&self, at: Vec2) -> BTreeSet<PartKey> {
        let buffer = &mut [Hit::EMPTY; 64];
        self.stage
            .scene
            .pick_all(self.query(self.camera.ray(at)), buffer)
            .iter()
            .map(part_of)
            .collect()
    }

    /// Some of the pixel centres where each part is. Under a filter, it must be all around them too.
    fn pixels(&self) -> BTreeMap<PartKey, Vec<Vec2>> {
        let mut pixels = BTreeMap::<_, Vec<_>>::new();
        for center in centers().step_by(7) {
            let mut parts = self.parts_at(center);
            for nth in 0..if self.cuts_out && !parts.is_empty() { 9 } else { 0 } {
                let aside = Vec2::new((nth % 3 - 1) as f32, (nth / 3 - 1) as f32) * 0.5;
                parts = &parts & &self.parts_at(center + aside);
            }
            parts.into_iter().for_each(|part| pixels.entry(part).or_default().push(center));
        }
        pixels
    }

    #[track_caller]
    fn assert_obeys_the_rules(&self, hit: &Hit) {
        assert!(self.planes.iter().all(|plane| plane.distance_to(hit.point) > -1e-3), "{hit:?}");
        assert!(!self.cuts_out || is_opaque(hit), "{hit:?}");
        assert!(!self.culls || hit.side == Side::Front, "{hit:?}");
        if hit.triangle.is_none() {
            let instance = self.stage.scene.instances().find(|it| it.id() == hit.instance);
            let mut spheres = instance.unwrap().parts().nth(hit.part.0 as usize).unwrap().spheres();
            assert!(spheres.any(|it| it.center.distance(hit.point) < it.radius + 1e-3), "{hit:?}");
        }
    }
}

#[test]
fn a_finger_finds_all_that_rays_do_and_nothing_against_the_rules() {
    let mut random = Random(1);
    let (mut found, mut on_spheres) = (0, 0);
    for picture in Picture::all(2) {
        let (pixels, slack) = (picture.pixels(), if picture.cuts_out { 1.0 } else { 0.02 });
        for _ in 0..8 {
            let cursor = Eye::cursor(&mut random, 0.0);
            let query = picture.query(Fingertip::new(&picture.camera, cursor, 7.0).unwrap());
            let hits = picture.stage.scene.touch_all(query, &mut [Hit::EMPTY; 64]).to_vec();
            for (part, centers) in &pixels {
                let most = centers.iter().map(|at| at.distance(cursor)).fold(9.0, f32::min) + slack;
                let offset = hits.iter().find(|hit| part_of(hit) == *part).map(|hit| hit.offset);
                assert!(offset.unwrap_or(7.0) <= most, "{part:?}: {offset:?} is over {most}");
            }
            let touch = picture.stage.scene.touch(query);
            assert_eq!(touch.is_some(), !hits.is_empty());
            if let Some(touch) = touch {
                assert_close(touch.offset, hits[0].offset, 0.02);
            }
            for hit in hits.iter().chain(&touch) {
                picture.assert_obeys_the_rules(hit);
                let offset = picture.camera.project(hit.point).unwrap().distance(cursor);
                assert_close(hit.offset, offset, 0.02);
                found += usize::from(hit.offset > 0.0);
                on_spheres += usize::from(hit.offset > 0.0 && hit.triangle.is_none());
            }
        }
    }
    assert!(found > effort(160) && on_spheres > effort(40), "{found}, {on_spheres}");
}

#[test]
fn a_region_finds_all_that_rays_do_and_only_what_a_finger_around_it_does() {
    let (mut random, mut held, mut touched) = (Random(3), 0, 0);
    for picture in Picture::all(4) {
        let (pixels, scene) = (picture.pixels(), &picture.stage.scene);
        for round in 0..6 {
            let (radius, sides) = (random.between(2.0, 20.0), 48);
            let center = Eye::cursor(&mut random, radius + 2.0);
            let spoke = |nth| Vec2::from_angle(nth as f32 * std::f32::consts::TAU / sides as f32);
            let lasso: Vec<_> =
                (0..sides).map(|nth| (center + spoke(nth) * radius).into()).collect();
            let (region, inner, outer) = if round % 2 == 0 {
                (Region::lasso(&picture.camera, &lasso), radius * 0.99, radius)
            } else {
                let half = radius * 0.707;
                (Region::rectangle(&picture.camera, center - half, center + half), half, radius)
            };
            let [window, crossing] = [region.unwrap(), region.unwrap().crossing()].map(|region| {
                let mut parts = BTreeSet::new();
                scene.select(picture.query(region), |id, part| {
                    assert!(parts.insert((id, part.node().0, part.primitive())));
                });
                parts
            });
            let slack = if picture.cuts_out { 1.0 } else { 0.02 };
            for (part, centers) in &pixels {
                let away = || centers.iter().map(|at| at.distance(center));
                assert!(away().all(|it| it > inner - slack) || crossing.contains(part), "{part:?}");
                assert!(away().all(|it| it < outer + slack) || !window.contains(part), "{part:?}");
            }
            assert!(window.is_subset(&crossing));
            // A sliver of what a filter leaves may lie between the finger's samples.
            let finger = Fingertip::new(&picture.camera, center, outer + 0.02).unwrap();
            let whole_parts = |hit: &Hit| !picture.cuts_out || hit.instance.index() % 5 != 4;
            let unfiltered = picture.query(finger).filter(&whole_parts);
            let near =
                scene.touch_all(unfiltered, &mut [Hit::EMPTY; 64]).iter().map(part_of).collect();
            assert!(crossing.is_subset(&near), "{:?} are false", &crossing - &near);
            (held, touched) = (held + window.len(), touched + crossing.len());
        }
    }
    assert!(held > effort(40) && touched > 2 * held, "{held}, {touched}");
}

#[test]
fn the_id_buffer_shows_what_rays_hit() {
    let (mut grazing, mut on_spheres) = (CloseCalls::default(), 0);
    for picture in Picture::all(5) {
        let (scene, mut pixels) = (&picture.stage.scene, vec![IdPixel::EMPTY; centers().count()]);
        let ids = scene.draw_ids(picture.query(Raster::new(&picture.camera)), &mut pixels).unwrap();
        let key = |hit: Option<Hit>| hit.map(|hit| (part_of(&hit), hit.triangle));
        let cast = |at| scene.pick(picture.query(picture.camera.ray(at)));
        for center in centers().step_by(7) {
            let (drawn, hit) = (ids.pick(center), cast(center));
            if grazing.count(key(drawn) != key(hit)) {
                let beside = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|to| center + to * 0.01);
                assert!(beside.iter().any(|at| key(cast(*at)) == key(drawn)), "{drawn:?}, {hit:?}");
            } else if let Some((drawn, hit)) = drawn.zip(hit) {
                assert_near(drawn.point, hit.point, 0.02);
                assert_near(drawn.normal, hit.normal, 0.05);
                on_spheres += usize::from(hit.triangle.is_none());
            }
        }
    }
    assert!(on_spheres > effort(300), "{on_spheres}");
    grazing.assert_at_most_percent(1);
}

#[test]
fn coplanar_parts_tie_as_they_do_for_a_ray() {
    let (mut random, mut shared) = (Random(6), 0);
    let size = Viewport::new(WIDTH as f32, HEIGHT as f32);
    for round in 0..effort(18) {
        let view = look_at(random.in_cube(1.5) + Vec3::Z * 6.0, Vec3::ZERO, Vec3::Y).unwrap();
        let camera = match round % 3 {
            0 => Camera::orthographic(size, view, 5.0, -1000.0, 1000.0),
            _ => Camera::perspective(size, view, 0.7, 0.1, 20.0),
        };
        let (camera, model) = (camera.unwrap(), model_of(&square(), Layout::Fast));
        // A label and a floor, in either order, that share the edge x = 1 and the corner (1, 1).
        let half = [1.9, 3.0, 300.0][round / 3 % 3];
        let mut places =
            [Affine3::IDENTITY, shift(1.0 - half, 1.0 - half, 0.0) * scale(half, half, 1.0)];
        places.rotate_left(round % 2);
        let (scene, mut pixels) =
            (scene_of(model, &places), vec![IdPixel::EMPTY; centers().count()]);
        let ids = scene.draw_ids(Raster::new(&camera), &mut pixels).unwrap();
        for center in centers().step_by(7) {
            let Some(hit) = scene.pick(camera.ray(center)) else { continue };
            if hit.point.abs().max_element() < 0.99 {
                assert_eq!(ids.pick(center).unwrap().instance, hit.instance);
                shared += 1;
            }
        }
        let beside = Vec3::new(1.2, random.between(-0.7, 0.7), 0.0);
        for (point, snap) in [(beside, Snap::Edge), (Vec3::new(1.2, 1.1, 0.0), Snap::Vertex)] {
            let finger = Fingertip::new(&camera, camera.project(point).unwrap(), 5.0).unwrap();
            let first = scene.touch_all(finger, &mut [Hit::EMPTY; 1]).first().copied();
            for hit in [scene.touch(finger), scene.touch(finger.snap(snap)), first] {
                assert_eq!(hit.unwrap().instance.index(), 0, "{round}: {hit:?}");
            }
        }
    }
    assert!(shared > 25 * effort(18), "{shared}");
}
