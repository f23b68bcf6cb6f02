//! The whole of a frame: the scene, with marks and the panel on top.

mod canvas;
mod caption;
mod marks;
mod panel;
mod ruler;
mod text;

use self::canvas::Canvas;
use self::panel::{LastArea, Panel};
use self::text::Typesetter;
use crate::render::{Grid, Renderer};
use crate::report::Result;
use crate::viewer::Viewer;

/// Pixels as `0xRRGGBB`.
pub(crate) type Frame = Grid<u32>;

pub(crate) struct Painter {
    pub(crate) renderer: Renderer,
    text: Typesetter,
    last_area: LastArea,
}

impl Painter {
    pub(crate) fn new(viewer: &Viewer) -> Result<Self> {
        let (renderer, text) = (Renderer::new(viewer.stage())?, Typesetter::new()?);
        Ok(Self { renderer, text, last_area: LastArea::default() })
    }

    pub(crate) fn paint(&mut self, viewer: &Viewer) -> Result<Frame> {
        let mut frame = self.renderer.render(viewer)?;
        let canvas = &mut Canvas(&mut frame);
        let camera = viewer.camera()?;
        marks::draw(canvas, viewer, &camera);
        ruler::draw(canvas, &mut self.text, viewer, &camera);
        if viewer.panel_width() > 0.0 {
            Panel { canvas, text: &mut self.text, viewer, last_area: &mut self.last_area }.draw();
            caption::draw(canvas, &mut self.text, viewer);
        }
        Ok(frame)
    }
}
