//! A picture in a file, with no window.

use std::fs;
use std::path::Path;

use crate::report::Result;
use crate::ui::{Frame, Painter};
use crate::viewer::Viewer;

pub(crate) fn save(viewer: &Viewer, path: &Path) -> Result {
    let mut painter = Painter::new(viewer)?;
    painter.paint(viewer)?;
    while !painter.renderer.is_finished() {
        painter.renderer.refine(viewer)?;
    }
    let file = encode(&painter.paint(viewer)?)?;
    fs::write(path, file).map_err(|error| format!("{}: {error}", path.display()).into())
}

fn encode(frame: &Frame) -> Result<Vec<u8>> {
    let rgb = |pixel: &u32| [16, 8, 0].map(|shift| (pixel >> shift) as u8);
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, frame.width as u32, frame.height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&frame.cells.iter().flat_map(rgb).collect::<Vec<_>>())?;
    writer.finish()?;
    Ok(file)
}
