//! The words around the scene: what the tool does, what the mouse does, and what is going on.

use raypick::glam::Vec2;

use super::canvas::{Canvas, NIGHT};
use super::text::{DIM, Type, Typesetter};
use crate::viewer::{Method, Switch, Tool, Viewer};

const CAMERA: &str = "right drag orbits · middle drag pans";

pub(super) fn draw(canvas: &mut Canvas<'_>, text: &mut Typesetter, viewer: &Viewer) {
    let [width, height] = viewer.size().map(|side| side as f32);
    let (left, room) = (viewer.panel_width(), width - viewer.panel_width());
    let lines = [
        (about(viewer), Type(14, 0xc4_cc_dc), 37.0),
        (format!("{} · {CAMERA}", mouse(viewer)), Type(13, DIM.1), 20.0),
    ];
    let lines = lines.map(|(line, style, rise)| (text.fit(&line, style, room - 40.0), style, rise));
    let widest = lines.iter().map(|(line, style, _)| text.width(line, *style)).fold(0.0, f32::max);
    let (middle, half) = (left + room / 2.0, widest / 2.0 + 12.0);
    let corners =
        [Vec2::new(middle - half, height - 54.0), Vec2::new(middle + half, height - 12.0)];
    canvas.rectangle(corners, 9.0, (NIGHT, 0.6));
    for (line, style, rise) in lines {
        let x = middle - text.width(&line, style) / 2.0;
        text.write(canvas, Vec2::new(x, height - rise), &line, style);
    }

    let clip = viewer.stage().motion_name().map(|clip| {
        let state = match (viewer.is_animating(), viewer.is_on(Switch::Play)) {
            (true, _) => "playing",
            (false, true) => "resting until you move",
            (false, false) => "paused",
        };
        format!("{} · {state}", text.fit(clip, DIM, room / 3.0))
    });
    let invisible = match viewer.stage().count(|part| u32::from(!part.is_visible())) {
        0 => None,
        1 => Some("1 part is invisible".to_owned()),
        count => Some(format!("{count} parts are invisible")),
    };
    for (row, line) in (0_u8..).zip(clip.into_iter().chain(invisible)) {
        let at = Vec2::new(width - 20.0 - text.width(&line, DIM), 32.0 + 19.0 * f32::from(row));
        text.write(canvas, at, &line, DIM);
    }
}

fn about(viewer: &Viewer) -> String {
    let stage = viewer.stage();
    if let Some(percent) = stage.fitting_percent() {
        return format!("Fitting spheres… {percent}%");
    }
    let has_thin = || stage.count(|part| part.line_count() + part.point_count()) > 0;
    let lacks_details = || stage.count(|part| u32::from(part.faces().is_none())) > 0;
    let words = match (viewer.method(), viewer.tool()) {
        (Some(Method::Sphere), _) => {
            "One sphere a part: the cheapest test, which also hits holes and gaps."
        }
        (Some(Method::SphereSet), _) => {
            "A few spheres a part: close to its shape, with no triangles to store."
        }
        (Some(Method::Fingertip), _) => {
            "The nearest visible point under a finger, however thin the part."
        }
        (Some(_), _) if has_thin() => {
            "Lines and points have no area to hit. The fingertip finds them."
        }
        (Some(Method::Exact), _) => "A ray against the triangles: just what is under the cursor.",
        (Some(Method::IdBuffer), _) => {
            "The pixels around the cursor are drawn as ids, and one is read back."
        }
        (None, _) if lacks_details() => "This tool needs a model that was baked with --details.",
        (None, Tool::Edge) => "The nearest visible edge of a triangle.",
        (None, Tool::Vertex) => "The nearest visible vertex.",
        (None, Tool::Measure) => "Points snap to corners, centres of holes, midpoints and edges.",
        (None, _) => "A face is all the triangles between creases.",
    };
    words.to_owned()
}

fn mouse(viewer: &Viewer) -> &'static str {
    match viewer.tool() {
        Tool::Measure => "Click two points · Escape clears",
        _ if viewer.has_brush() => "Drag to paint · Shift adds",
        _ if viewer.section().is_some() => "Drag the round handle to move the section",
        Tool::Part if viewer.selection().is_empty() => "Click, or drag a region · Shift adds",
        Tool::Part => "Click again for the part behind · drag to move, with Shift to lift",
        _ => "Click, or drag a region · Shift adds",
    }
}
