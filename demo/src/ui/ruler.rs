//! A measurement, with a symbol for each kind of snap.

use std::f32::consts::TAU;

use raypick::glam::Vec2;
use raypick::{Camera, Circle, Snap};

use super::canvas::{Canvas, NIGHT};
use super::text::{Type, Typesetter};
use crate::render::{HOVER, SELECTED};
use crate::viewer::{Mark, Viewer};

pub(super) fn draw(
    canvas: &mut Canvas<'_>,
    text: &mut Typesetter,
    viewer: &Viewer,
    camera: &Camera,
) {
    let (marks, stage) = (viewer.marks(), viewer.stage());
    let on_screen = |mark: &Mark| camera.project(mark.point(stage));
    if let Some(circle) = viewer.pick().and_then(|pick| pick.snapped?.circle) {
        canvas.polygon(&rim(&circle, camera), (HOVER, 0.12), (HOVER, 1.0));
    }
    let mut labels = Vec::new();
    if let [from, to, ..] = &marks[..]
        && let (Some(start), Some(end)) = (on_screen(from), on_screen(to))
    {
        canvas.line(start, end, (SELECTED, 1.0));
        // A short line would be lost under its label.
        let (middle, below) = (start.midpoint(end), start.y.max(end.y) + 44.0);
        let at = if start.distance(end) < 160.0 { middle.with_y(below) } else { middle };
        labels.push((at, from.distance_to(to, stage), Type(16, SELECTED)));
    }
    let mut places: Vec<(Vec2, &Mark)> = Vec::new();
    for mark in &marks {
        let Some(at) =
            on_screen(mark).filter(|at| places.iter().all(|(it, _)| it.distance(*at) > 1.0))
        else {
            continue;
        };
        // Each label is on the side that is away from the other end.
        let other = marks.iter().take(2).filter_map(on_screen).find(|it| *it != at);
        let rise = if other.is_some_and(|other| other.y < at.y) { -20.0 } else { 20.0 };
        labels.push((at - Vec2::Y * rise, mark.label(stage), Type(13, HOVER)));
        places.push((at, mark));
    }
    for (center, words, style) in labels {
        let half = Vec2::new(text.width(&words, style) / 2.0 + 6.0, f32::from(style.0) / 2.0 + 3.0);
        canvas.rectangle([center - half, center + half], 5.0, (NIGHT, 0.88));
        text.write(canvas, (center + Vec2::new(6.0 - half.x, half.y - 5.0)).round(), &words, style);
    }
    for (at, mark) in places {
        canvas.polygon(&symbol(mark.kind, at), (NIGHT, 0.75), (HOVER, 1.0));
    }
}

/// As in CAD programs: a square for an end, a triangle for a middle, and a circle for a centre.
fn symbol(kind: Option<Snap>, at: Vec2) -> Vec<Vec2> {
    let (sides, radius, turn) = match kind {
        Some(Snap::Corner) => (4, 7.0, 0.125),
        Some(Snap::Midpoint) => (3, 7.5, 0.75),
        Some(Snap::Center) => (16, 6.0, 0.0),
        Some(_) => (4, 6.0, 0.0),
        None => (8, 2.5, 0.0),
    };
    turns(sides).map(|angle| at + radius * Vec2::from_angle(angle + turn * TAU)).collect()
}

fn rim(circle: &Circle, camera: &Camera) -> Vec<Vec2> {
    let (u, v) = circle.axis.any_orthonormal_pair();
    let point = |angle: f32| circle.center + circle.radius * (u * angle.cos() + v * angle.sin());
    turns(48).filter_map(|angle| camera.project(point(angle))).collect()
}

fn turns(count: u8) -> impl Iterator<Item = f32> {
    (0..count).map(move |nth| TAU * f32::from(nth) / f32::from(count))
}
