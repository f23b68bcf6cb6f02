//! Marks on the scene: the region, the point that was hit, and what the method looked at.

use raypick::Camera;
use raypick::glam::Vec2;

use super::canvas::{Canvas, NIGHT, WHITE};
use crate::render::{HOVER, SELECTED};
use crate::stage::PartKey;
use crate::viewer::{FINGER_RADIUS, ID_WINDOW, Method, Viewer};

/// How many pixels wide the loupe shows each pixel of the ID buffer.
const MAGNIFICATION: f32 = 7.0;

pub(super) fn draw(canvas: &mut Canvas<'_>, viewer: &Viewer, camera: &Camera) {
    if let Some(region) = viewer.region() {
        canvas.polygon(&region, (SELECTED, 0.07), (SELECTED, 0.9));
    }
    let (Some(pick), Some(cursor)) = (viewer.pick(), viewer.cursor()) else { return };
    if viewer.method() == Method::Fingertip {
        canvas.disc(cursor, FINGER_RADIUS, (HOVER, 0.16));
        canvas.circle(cursor, FINGER_RADIUS, (HOVER, 0.9));
    }
    if !pick.ids.is_empty() {
        loupe(canvas, cursor, &pick.ids);
    }
    let Some(hit) = pick.hit else { return };
    let Some(point) = camera.project(hit.point) else { return };

    // The normal, as long as 30 pixels would be if it lay across the screen.
    let aside = camera.ray(point + Vec2::X * 30.0).at(hit.distance);
    if let Some(tip) = camera.project(hit.point + hit.normal * aside.distance(hit.point)) {
        canvas.line(point, tip, (WHITE, 0.95));
    }
    canvas.disc(point, 4.5, (NIGHT, 0.7));
    canvas.disc(point, 3.0, (WHITE, 1.0));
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
