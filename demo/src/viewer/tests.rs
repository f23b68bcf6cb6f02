//! A user at the viewer, with no window.

use raypick::glam::{Affine3, Vec2, Vec3};
use raypick::{NodeId, Pose};

use super::state::PATIENCE;
use super::{Button, Command, Event, Method, Switch, Tool, Viewer, Wireframe, menu};
use crate::stage::shapes::Shape;
use crate::stage::{Kit, Stage};

const LEFT: Vec3 = Vec3::new(-3.0, 0.0, 0.0);
const MIDDLE: Vec3 = Vec3::ZERO;
const RIGHT: Vec3 = Vec3::new(3.0, 0.0, 0.0);
const WIRE: Vec3 = Vec3::new(0.0, 2.5, 0.0);

/// A ball on the left that can rise, a pearl in a box in the middle, a ring on the right, and a
/// wire above them.
fn viewer() -> Viewer {
    let one = |name, shape| Kit::default().piece(name, 0x80_80_80, shape);
    let rise = |time: f32, pose: &mut Pose<'_>| {
        pose.set_local(NodeId(0), Affine3::from_translation(Vec3::Y * time.min(1.5)))
    };
    let boxed = one("box", Shape::block([1.0; 3], 0.1)).piece("pearl", 0, Shape::ball(0.3));
    let wire = Shape::tube::<4>(1, |along| (Vec3::X * (along - 0.5), 1e-4));
    let placed = [
        (one("ball", Shape::ball(0.5)).finish().unwrap().with_motion("rise", rise), LEFT),
        (boxed.finish().unwrap(), MIDDLE),
        (one("ring", Shape::ring(1.0, 0.1)).finish().unwrap(), RIGHT),
        (one("wire", wire).finish().unwrap(), WIRE),
    ];
    let placed = placed.map(|(object, at)| (object, Affine3::from_translation(at)));
    Viewer::new(Stage::new(placed.into()).unwrap(), [960, 600], &[Switch::Panel])
}

impl Viewer {
    fn feel(&mut self, events: impl IntoIterator<Item = Event>) {
        events.into_iter().for_each(|event| self.handle(event).unwrap());
        self.settle().unwrap();
    }

    fn command(&mut self, command: Command) {
        self.feel([Event::Command(command)]);
    }

    fn pixel(&self, point: Vec3) -> Vec2 {
        self.camera().unwrap().cursor_at(point).unwrap()
    }

    /// The name of what is hovered at a pixel, or nothing.
    fn hover(&mut self, pixel: Vec2) -> String {
        self.feel([Event::Move(pixel)]);
        self.hovered().map(|item| item.name(&self.stage)).unwrap_or_default()
    }

    fn drag(&mut self, button: Button, shift: bool, path: &[Vec2]) {
        let press = [Event::Move(path[0]), Event::Press { button, shift }];
        let moves = path[1..].iter().map(|pixel| Event::Move(*pixel));
        self.feel(press.into_iter().chain(moves).chain([Event::Release(button)]));
    }

    fn tap(&mut self, point: Vec3, shift: bool) -> Vec<String> {
        self.drag(Button::Left, shift, &[self.pixel(point)]);
        self.names()
    }

    fn names(&self) -> Vec<String> {
        self.selection.iter().map(|item| item.name(&self.stage)).collect()
    }

    fn place_of(&self, nth: usize) -> Vec3 {
        self.stage.scene().instances().nth(nth).unwrap().transform().translation
    }
}

#[test]
fn only_one_sphere_hits_the_hole_of_the_ring() {
    let mut viewer = viewer();
    let (hole, rim) = (viewer.pixel(RIGHT), viewer.pixel(RIGHT + Vec3::Y));
    for method in [Method::SphereSet, Method::Exact, Method::IdBuffer, Method::Fingertip] {
        viewer.command(Command::Use(method));
        assert_eq!([viewer.hover(hole), viewer.hover(rim)], ["", "ring"], "{method:?}");
    }
    viewer.command(Command::Use(Method::Sphere));
    assert_eq!(viewer.hover(hole), "ring");
}

#[test]
fn a_fingertip_finds_the_wire_that_a_ray_misses() {
    let mut viewer = viewer();
    let near = viewer.pixel(WIRE) + Vec2::Y * 8.0;
    assert_eq!(viewer.hover(near), "");
    viewer.command(Command::Use(Method::Fingertip));
    assert_eq!(viewer.hover(near), "wire");
    assert_eq!(viewer.hover(near + Vec2::Y * 12.0), "");
}

#[test]
fn a_click_replaces_the_selection_and_shift_toggles() {
    let mut viewer = viewer();
    assert_eq!(viewer.tap(LEFT, false), ["ball"]);
    assert_eq!(viewer.tap(MIDDLE, false), ["box"]);
    assert_eq!(viewer.tap(LEFT, true), ["ball", "box"]);
    assert_eq!(viewer.tap(MIDDLE, true), ["ball"]);
    assert!(viewer.tap(RIGHT, false).is_empty());
}

#[test]
fn clicking_again_steps_behind_and_comes_round() {
    let mut viewer = viewer();
    for method in [Method::Sphere, Method::Exact, Method::IdBuffer, Method::Fingertip] {
        viewer.command(Command::Use(method));
        let steps = [(); 3].map(|()| viewer.tap(MIDDLE, false));
        assert_eq!(steps, [["box"], ["pearl"], ["box"]], "{method:?}");
    }
}

#[test]
fn a_click_survives_a_slip_of_the_hand() {
    let mut viewer = viewer();
    let ball = viewer.pixel(LEFT);
    viewer.drag(Button::Left, false, &[ball, ball + 2.0]);
    assert_eq!(viewer.names(), ["ball"]);
}

#[test]
fn a_rectangle_takes_what_is_inside_or_when_crossing_what_it_touches() {
    let mut viewer = viewer();
    let corners = [viewer.pixel(MIDDLE) + 90.0, viewer.pixel(LEFT).with_y(200.0)];
    viewer.drag(Button::Left, false, &corners);
    assert_eq!(viewer.names(), ["box", "pearl"]);
    viewer.command(Command::Toggle(Switch::Crossing));
    viewer.drag(Button::Left, false, &corners);
    assert_eq!(viewer.names(), ["ball", "box", "pearl"]);
}

#[test]
fn a_lasso_leaves_out_its_hollow_and_shift_keeps_the_rest() {
    let mut viewer = viewer();
    viewer.tap(RIGHT + Vec3::Y, false);
    viewer.command(Command::Toggle(Switch::Lasso));
    // A hook around the ball and the wire, which passes over the box.
    let hook = [[-2.0, -0.9], [-3.9, -0.9], [-3.9, 3.0], [1.0, 3.0], [1.0, 2.0], [-2.0, 2.0]];
    viewer.drag(Button::Left, true, &hook.map(|[x, y]| viewer.pixel(Vec3::new(x, y, 0.0))));
    assert_eq!(viewer.names(), ["ball", "ring", "wire"]);
}

#[test]
fn a_dragged_part_stays_level_and_under_the_cursor_in_both_scenes() {
    let mut viewer = viewer();
    viewer.command(Command::Use(Method::SphereSet));
    viewer.command(Command::Use(Method::Exact));
    viewer.tap(MIDDLE, false);
    let (from, grabbed) = (viewer.pixel(MIDDLE), viewer.pick().unwrap().hit.unwrap().point);
    let to = from + Vec2::new(-40.0, 130.0);
    viewer.drag(Button::Left, false, &[from, to]);

    let moved = viewer.place_of(1);
    assert!(moved.y.abs() < 1e-4 && viewer.pixel(grabbed + moved).distance(to) < 0.05, "{moved}");
    for method in [Method::Exact, Method::SphereSet] {
        viewer.command(Command::Use(method));
        assert_eq!([viewer.hover(from), viewer.hover(to)], ["", "box"], "{method:?}");
    }
}

#[test]
fn shift_lifts_straight_up_and_what_is_not_selected_stays() {
    let mut viewer = viewer();
    let path = [viewer.pixel(MIDDLE), viewer.pixel(MIDDLE) + Vec2::new(30.0, -80.0)];
    viewer.drag(Button::Left, true, &path);
    assert_eq!(viewer.place_of(1), MIDDLE);
    viewer.tap(MIDDLE, false);
    viewer.drag(Button::Left, true, &path);
    let moved = viewer.place_of(1);
    assert!(moved.x == 0.0 && moved.z == 0.0 && moved.y > 0.5, "{moved}");
}

#[test]
fn picks_follow_every_change_of_view() {
    let (mut viewer, corner) = (viewer(), Vec2::new(900.0, 50.0));
    let changes: [&dyn Fn(&mut Viewer); 5] = [
        &|viewer| viewer.drag(Button::Right, false, &[corner, corner + Vec2::new(130.0, 40.0)]),
        &|viewer| viewer.drag(Button::Middle, false, &[corner, corner + Vec2::new(70.0, 50.0)]),
        &|viewer| viewer.feel([Event::Move(corner), Event::Scroll(-3.0)]),
        &|viewer| viewer.feel([Event::Resize([1300, 500])]),
        &|viewer| viewer.command(Command::Toggle(Switch::Orthographic)),
    ];
    for (nth, change) in changes.into_iter().enumerate() {
        let before = viewer.pixel(LEFT);
        change(&mut viewer);
        let after = viewer.pixel(LEFT);
        assert!(after.distance(before) > 3.0, "change {nth} did nothing");
        assert_eq!(viewer.hover(after), "ball", "change {nth}");
    }
}

#[test]
fn zooming_keeps_the_point_under_the_cursor() {
    let mut viewer = viewer();
    viewer.command(Command::Toggle(Switch::Orthographic));
    let (ball, ring) = (viewer.pixel(LEFT), viewer.pixel(RIGHT));
    viewer.feel([Event::Move(ball), Event::Scroll(4.0)]);
    assert!(viewer.pixel(LEFT).distance(ball) < 0.05);
    assert!(viewer.pixel(RIGHT).distance(ball) > 1.5 * ring.distance(ball));
}

#[test]
fn an_animation_is_picked_as_it_plays_and_rests_when_left_alone() {
    let mut viewer = viewer();
    viewer.command(Command::Toggle(Switch::Play));
    assert_eq!(viewer.hover(viewer.pixel(LEFT)), "ball");
    viewer.update(1.5).unwrap();
    assert_eq!(viewer.hovered(), None);
    assert_eq!(viewer.hover(viewer.pixel(LEFT + Vec3::Y * 1.5)), "ball");

    viewer.update(PATIENCE).unwrap();
    assert!(!viewer.is_animating());
    viewer.feel([Event::Leave]);
    assert!(viewer.is_animating());
}

#[test]
fn the_panel_takes_its_own_clicks() {
    let mut viewer = viewer();
    viewer.tap(LEFT, false);
    let [min, max] = menu::entries().find(|entry| entry.key == "5").unwrap().corners;
    viewer.drag(Button::Left, false, &[min.midpoint(max)]);
    assert_eq!((viewer.method(), viewer.names()), (Some(Method::Fingertip), vec!["ball".into()]));
    assert!(viewer.pick().is_none());
}

#[test]
fn an_invisible_part_is_not_picked_even_as_it_plays() {
    let mut viewer = viewer();
    let hovers = |viewer: &mut Viewer| [LEFT, MIDDLE].map(|at| viewer.hover(viewer.pixel(at)));
    viewer.hover(viewer.pixel(LEFT));
    viewer.command(Command::Hide);
    viewer.tap(MIDDLE, false);
    viewer.command(Command::Hide);
    viewer.command(Command::NextClip);
    assert_eq!(hovers(&mut viewer), ["", "pearl"]);
    viewer.command(Command::ShowAll);
    viewer.tap(LEFT, false);
    viewer.command(Command::Isolate);
    assert_eq!(hovers(&mut viewer), ["ball", ""]);
}

#[test]
fn a_section_shows_the_pearl_until_its_handle_is_dragged_past_it() {
    let mut viewer = viewer();
    viewer.command(Command::Toggle(Switch::Section));
    assert_eq!(viewer.hover(viewer.pixel(MIDDLE)), "pearl");
    let handle = viewer.section.unwrap().plane.point();
    let path = [handle, handle + Vec3::Z * 0.4].map(|at| viewer.pixel(at) + 3.0);
    viewer.drag(Button::Left, false, &path);
    assert!((viewer.section.unwrap().plane.point().z - 0.4).abs() < 1e-3);
    assert_eq!(viewer.hover(viewer.pixel(Vec3::Z * 0.4)), "box");
    assert_eq!(viewer.pick().unwrap().hit.unwrap().triangle, None);
}

#[test]
fn a_brush_leaves_no_gap_in_a_quick_stroke_and_can_spare_what_is_occluded() {
    let mut viewer = viewer();
    viewer.command(Command::Toggle(Switch::Brush));
    let stroke = [viewer.pixel(LEFT), viewer.pixel(RIGHT)];
    viewer.drag(Button::Left, false, &stroke);
    assert_eq!(viewer.names(), ["ball", "box", "pearl", "ring"]);
    viewer.command(Command::Toggle(Switch::Visible));
    viewer.drag(Button::Left, false, &stroke);
    assert_eq!(viewer.names(), ["ball", "box", "ring"]);
}

/// Its sides are 4, its hole is 2 across, and its top is at y = 0.125.
fn plate(tool: Tool) -> Viewer {
    let plate = Kit::default().piece("plate", 0, Shape::plate(4.0, 0.125, 2.0)).finish().unwrap();
    let stage = Stage::new(vec![(plate, Affine3::IDENTITY)]).unwrap();
    let mut viewer = Viewer::new(stage, [960, 600], &[]);
    viewer.command(Command::Take(tool));
    viewer
}

const CORNER: Vec3 = Vec3::new(2.0, 0.125, 2.0);

#[test]
fn a_region_takes_every_face_edge_or_vertex_or_only_the_visible() {
    // Four rings of forty vertices, of which the first comes again to close the seam.
    for (tool, all, seen) in
        [(Tool::Face, 7, 4..5), (Tool::Edge, 520, 200..400), (Tool::Vertex, 200, 80..160)]
    {
        let mut viewer = plate(tool);
        let window = [Vec2::ONE, Vec2::new(959.0, 599.0)];
        viewer.drag(Button::Left, false, &window);
        assert_eq!(viewer.selection.len(), all, "{tool:?}");
        viewer.command(Command::Toggle(Switch::Visible));
        viewer.drag(Button::Left, false, &window);
        assert!(seen.contains(&viewer.selection.len()), "{tool:?}: {}", viewer.selection.len());
    }
}

#[test]
fn a_rough_click_selects_the_vertex_or_the_edge_that_was_meant() {
    let clicked = |tool, aim: Vec3| {
        let mut viewer = plate(tool);
        viewer.drag(Button::Left, false, &[viewer.pixel(aim) - Vec2::Y * 1.5]);
        Wireframe::of(&viewer.selection, &viewer.stage)
    };
    let [vertex] = clicked(Tool::Vertex, CORNER).points[..] else { panic!("not one vertex") };
    assert!(vertex.abs_diff_eq(CORNER, 1e-5));
    let [ends] = clicked(Tool::Edge, CORNER.with_x(0.15)).lines[..] else { panic!("not one edge") };
    assert!(ends.iter().all(|end| end.with_x(2.0).abs_diff_eq(CORNER, 1e-5)), "{ends:?}");
}

#[test]
fn two_rough_clicks_measure_from_a_corner_to_a_hole() {
    let mut viewer = plate(Tool::Measure);
    for aim in [CORNER, Vec3::Y * CORNER.y] {
        viewer.drag(Button::Left, false, &[viewer.pixel(aim) + Vec2::new(4.0, -3.0)]);
    }
    assert!(viewer.status().ends_with("[Corner to Centre Ø 2.000: 2.828]"), "{}", viewer.status());
    viewer.command(Command::Deselect);
    assert!(!viewer.status().contains("measure="));
}
