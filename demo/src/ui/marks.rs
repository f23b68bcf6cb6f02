//! Marks on the scene: the region, the section's handle, what was hit, and what was looked at.

use raypick::glam::Vec2;
use raypick::{Camera, Hit, Plane};

use super::canvas::{Canvas, NIGHT, WHITE};
use crate::render::{HOVER, SECTION, SELECTED};
use crate::stage::PartKey;
use crate::viewer::{BRUSH_RADIUS, FINGER_RADIUS, HANDLE_RADIUS, ID_WINDOW, Method, Tool, Viewer};

/// How many pixels wide the loupe shows each pixel of the ID buffer.
const MAGNIFICATION: f32 = 7.0;

pub(super) fn draw(canvas: &mut Canvas<'_>, viewer: &Viewer, camera: &Camera) {
    if let Some(region) = viewer.region() {
        canvas.polygon(&region, (SELECTED, 0.07), (SELECTED, 0.9));
    }
    if let Some(section) = viewer.section() {
        handle(canvas, camera, &section.plane);
    }
    let Some(cursor) = viewer.cursor().filter(|it| viewer.is_on_scene(*it)) else { return };
    let mut halo = |radius, color| {
        canvas.disc(cursor, radius, (color, 0.16));
        canvas.circle(cursor, radius, (color, 0.9));
    };
    if viewer.has_brush() {
        return halo(BRUSH_RADIUS, SELECTED);
    }
    let Some(pick) = viewer.pick() else { return };
    if viewer.method() == Some(Method::Fingertip) {
        halo(FINGER_RADIUS, HOVER);
    }
    if !pick.ids.is_empty() {
        loupe(canvas, cursor, &pick.ids);
    }
    let Some(hit) = &pick.hit else { return };
    match viewer.tool() {
        Tool::Part | Tool::Face => pin(canvas, camera, hit),
        Tool::Edge | Tool::Vertex => {
            let corners = viewer.scene().details(hit).and_then(|details| details.corners());
            let Some((corners, snapped)) = corners.zip(pick.snapped) else { return };
            if let [Some(from), Some(to)] = snapped.edge.map(|it| camera.project(corners[it])) {
                canvas.line(from, to, (HOVER, 1.0));
                [from, to].into_iter().for_each(|end| bead(canvas, end, HOVER));
            }
        }
        Tool::Measure => {}
    }
}

fn bead(canvas: &mut Canvas<'_>, at: Vec2, color: u32) {
    canvas.disc(at, 4.5, (NIGHT, 0.7));
    canvas.disc(at, 3.0, (color, 1.0));
}

/// The point, and its normal, as long as 30 pixels would be if it lay across the screen.
fn pin(canvas: &mut Canvas<'_>, camera: &Camera, hit: &Hit) {
    let (Some(point), Some(pixel)) = (camera.project(hit.point), camera.pixel_size(hit.point))
    else {
        return;
    };
    if let Some(tip) = camera.project(hit.point + hit.normal * 30.0 * pixel) {
        canvas.line(point, tip, (WHITE, 0.95));
    }
    bead(canvas, point, WHITE);
}

/// A knob, with arrows along the way that the plane slides.
fn handle(canvas: &mut Canvas<'_>, camera: &Camera, plane: &Plane) {
    let Some(center) = camera.project(plane.point()) else { return };
    let ahead = plane.point() + plane.normal() * camera.pixel_size(plane.point()).unwrap_or(0.0);
    let along = (camera.project(ahead).unwrap_or(center) - center).normalize_or(Vec2::X);
    canvas.disc(center, HANDLE_RADIUS, (NIGHT, 0.85));
    canvas.circle(center, HANDLE_RADIUS, (SECTION, 1.0));
    for way in [along, -along] {
        for side in [3.5 * way.perp(), -3.5 * way.perp()] {
            canvas.line(center + 6.5 * way, center + 2.5 * way + side, (SECTION, 1.0));
        }
    }
}

/// The ID buffer, enlarged beside the cursor, with a false colour for each part.
fn loupe(canvas: &mut Canvas<'_>, cursor: Vec2, ids: &[Option<PartKey>]) {
    let side = MAGNIFICATION * ID_WINDOW as f32;
    let right = if cursor.x + side + 32.0 < canvas.0.width as f32 { 26.0 } else { -26.0 - side };
    let down = if cursor.y > side + 32.0 { -26.0 - side } else { 26.0 };
    let corner = cursor.floor() + Vec2::new(right, down);
    canvas.rectangle([corner - 4.0, corner + side + 3.0], 5.0, (NIGHT, 0.95));

    for (nth, id) in (0..).zip(ids) {
        let place = Vec2::new((nth % ID_WINDOW) as f32, (nth / ID_WINDOW) as f32);
        let min = corner + place * MAGNIFICATION;
        let color = id.map_or(0x22_28_36, false_color);
        canvas.rectangle([min, min + MAGNIFICATION - 1.0], 0.0, (color, 1.0));
    }
    canvas.circle(corner + (side - 1.0) / 2.0, MAGNIFICATION * 0.8, (WHITE, 1.0));
}

fn false_color(PartKey(instance, part): PartKey) -> u32 {
    let number = (instance.index() as u32).wrapping_mul(101).wrapping_add(part.0 + 1);
    (number.wrapping_mul(0x9e37_79b9) >> 8 & 0x9f_9f_9f) + 0x48_48_48
}
