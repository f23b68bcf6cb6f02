//! The picture against the picks.

use raypick::glam::Vec2;

use super::Renderer;
use crate::stage::{PartKey, showcase};
use crate::viewer::{Button, Command, Event, Switch, Viewer};

const SIZE: [usize; 2] = [160, 100];

fn viewer() -> (Viewer, Renderer) {
    let viewer = Viewer::new(showcase().unwrap(), SIZE, &[Switch::Play]);
    let renderer = Renderer::new(viewer.stage()).unwrap();
    (viewer, renderer)
}

fn center(index: usize) -> Vec2 {
    Vec2::new((index % SIZE[0]) as f32, (index / SIZE[0]) as f32) + 0.5
}

/// The part that was last drawn at each pixel.
fn drawn(renderer: &Renderer) -> Vec<Option<PartKey>> {
    let ids = &renderer.shot.as_ref().unwrap().picture.ids.cells;
    ids.iter().map(|id| renderer.surfaces.get(id.surface as usize).map(|it| it.key)).collect()
}

#[test]
fn what_is_drawn_is_what_a_ray_picks() {
    let (mut viewer, mut renderer) = viewer();
    let ortho = Event::Command(Command::Toggle(Switch::Orthographic));
    let orbit = Event::Command(Command::Orbit(Vec2::new(300.0, -90.0)));
    for event in [Event::Leave, orbit, ortho, Event::Scroll(8.0), ortho, Event::Scroll(6.0)] {
        viewer.handle(event).unwrap();
        viewer.update(0.7).unwrap();
        renderer.render(&viewer).unwrap();

        let (camera, drawn) = (viewer.camera().unwrap(), drawn(&renderer));
        let picked = |index| viewer.stage().scene().pick(camera.ray(center(index)));
        let differs = |index: &usize| picked(*index).as_ref().map(PartKey::from) != drawn[*index];
        // The two round differently where an edge passes through a pixel's centre.
        assert!((0..drawn.len()).filter(differs).count() <= 2, "after {event:?}");
        assert!(drawn.iter().flatten().count() > 500, "after {event:?}");
    }
}

#[test]
fn a_section_is_drawn_as_it_is_picked_caps_and_all() {
    let (mut viewer, mut renderer) = viewer();
    let section = Event::Command(Command::Toggle(Switch::Section));
    let orbit = Event::Command(Command::Orbit(Vec2::new(250.0, 0.0)));
    let mut caps = 0;
    for events in [[Event::Scroll(3.0), section, Event::Leave], [section, orbit, section]] {
        events.into_iter().for_each(|event| viewer.handle(event).unwrap());
        renderer.render(&viewer).unwrap();

        let (camera, drawn, scene) = (viewer.camera().unwrap(), drawn(&renderer), viewer.scene());
        let planes = [viewer.section().unwrap().plane];
        let ray = |index| raypick::Query::new(camera.ray(center(index))).clip_planes(&planes);
        let picked = |index| scene.pick_cap(ray(index)).or_else(|| scene.pick(ray(index)));
        let differs = |index: &usize| picked(*index).as_ref().map(PartKey::from) != drawn[*index];
        assert!((0..drawn.len()).filter(differs).count() <= 4);
        caps += (0..drawn.len()).filter_map(|index| scene.pick_cap(ray(index))).count();
    }
    assert!(caps > 50, "{caps}");
}

#[test]
fn lines_and_points_are_drawn_where_they_are_picked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("thin.obj");
    let file = "v 0 0 0\nv 4 1 0\nv 1 3 1\nv 3 3 0\no wire\nl 1 2\no dots\np 3 4\n";
    std::fs::write(&path, file).unwrap();
    let mut viewer = Viewer::new(crate::stage::open(&[path], <_>::default()).unwrap(), SIZE, &[]);
    let mut renderer = Renderer::new(viewer.stage()).unwrap();
    renderer.render(&viewer).unwrap();

    let mut names = std::collections::BTreeSet::new();
    for (index, key) in drawn(&renderer).into_iter().enumerate().filter(|(_, key)| key.is_some()) {
        viewer.handle(Event::Move(center(index))).unwrap();
        viewer.update(0.0).unwrap();
        let hit = viewer.pick().unwrap().hit.unwrap();
        assert!(Some(PartKey::from(&hit)) == key && hit.offset < 1.3, "{hit:?}");
        names.insert(viewer.stage().name(PartKey::from(&hit)));
    }
    assert_eq!(Vec::from_iter(names), ["dots", "wire"]);
}

#[test]
fn an_occluded_part_is_outlined_when_selected() {
    let (mut viewer, mut renderer) = viewer();
    let plain = renderer.render(&viewer).unwrap();
    let stage = viewer.stage();
    let pearl = renderer.surfaces.iter().find(|it| stage.name(it.key) == "Pearl").unwrap();
    assert!(!drawn(&renderer).contains(&Some(pearl.key)));

    let middle = pearl.patches.iter().fold(raypick::Aabb::EMPTY, |all, it| all.merge(it)).center();
    let cursor = viewer.camera().unwrap().cursor_at(middle).unwrap();
    let (press, release) =
        (Event::Press { button: Button::Left, shift: false }, Event::Release(Button::Left));
    for event in [Event::Move(cursor), press, release, press, release, Event::Leave] {
        viewer.handle(event).unwrap();
    }
    let marked = renderer.render(&viewer).unwrap();
    let changed = (0..plain.cells.len()).filter(|at| plain.cells[*at] != marked.cells[*at]);
    let distances: Vec<_> = changed.map(|index| center(index).distance(cursor)).collect();
    assert!(distances.len() > 30 && distances.iter().all(|it| *it < 10.0), "{distances:?}");
}

#[test]
fn a_finished_picture_survives_hovering_but_not_orbiting() {
    let (mut viewer, mut renderer) = viewer();
    renderer.render(&viewer).unwrap();
    while !renderer.is_finished() {
        renderer.refine(&viewer).unwrap();
    }
    for (event, survives) in [(Event::Move(Vec2::splat(50.0)), true), (Event::Scroll(1.0), false)] {
        viewer.handle(event).unwrap();
        renderer.render(&viewer).unwrap();
        assert_eq!(renderer.is_finished(), survives);
    }
}
