//! What colour things are drawn in.

use core::fmt;

use crate::model::{Part, PartId};
use crate::scene::InstanceId;

/// The format of a picture's pixels.
///
/// | Type | Format |
/// |---|---|
/// | `u16` | RGB565, with red in the top five bits |
/// | `[u8; 2]` | The same with its high byte first, as most SPI panels take it |
/// | `[u8; 3]` | RGB888, with red first |
/// | `u32` | `0xffRRGGBB` |
pub trait Pixel: Copy + PartialEq {
    /// The pixel for an sRGB red, green and blue.
    fn from_rgb(rgb: [u8; 3]) -> Self;
}

impl Pixel for u16 {
    #[inline]
    fn from_rgb([red, green, blue]: [u8; 3]) -> Self {
        Self::from(red >> 3) << 11 | Self::from(green >> 2) << 5 | Self::from(blue >> 3)
    }
}

impl Pixel for [u8; 2] {
    #[inline]
    fn from_rgb(rgb: [u8; 3]) -> Self {
        u16::from_rgb(rgb).to_be_bytes()
    }
}

impl Pixel for [u8; 3] {
    #[inline]
    fn from_rgb(rgb: [u8; 3]) -> Self {
        rgb
    }
}

impl Pixel for u32 {
    #[inline]
    fn from_rgb([red, green, blue]: [u8; 3]) -> Self {
        Self::from_be_bytes([0xff, red, green, blue])
    }
}

type Colors<'a> = &'a dyn Fn(InstanceId, &Part<'_>) -> Option<[u8; 3]>;

/// The colours for [`Scene::draw`](crate::Scene::draw). Each is an sRGB red, green and blue.
#[derive(Clone, Copy)]
#[must_use]
pub struct Shading<'a> {
    pub(super) background: [u8; 3],
    pub(super) is_lit: bool,
    highlight: Option<(InstanceId, PartId, [u8; 3])>,
    colors: Option<Colors<'a>>,
}

impl<'a> Shading<'a> {
    /// Each part in [its own colour](Part::color) or else in grey, on black, and lit from over the
    /// camera's left shoulder.
    pub const fn new() -> Self {
        Self { background: [0; 3], is_lit: true, highlight: None, colors: None }
    }

    /// The colour where nothing is seen.
    pub const fn background(self, color: [u8; 3]) -> Self {
        Self { background: color, ..self }
    }

    /// Leaves the light out, so that all of a part has just its colour.
    pub const fn flat(self) -> Self {
        Self { is_lit: false, ..self }
    }

    /// Draws one part in this colour.
    pub const fn highlight(self, instance: InstanceId, part: PartId, color: [u8; 3]) -> Self {
        Self { highlight: Some((instance, part, color)), ..self }
    }

    /// Asks `colors` about each part that is not highlighted. With `None`, it keeps its own.
    pub const fn colors(
        self,
        colors: &'a dyn Fn(InstanceId, &Part<'_>) -> Option<[u8; 3]>,
    ) -> Self {
        Self { colors: Some(colors), ..self }
    }

    pub(super) fn color_of(&self, instance: InstanceId, part: &Part<'_>) -> [u8; 3] {
        const GREY: [u8; 3] = [200; 3];
        let highlight = self.highlight.filter(|it| (it.0, it.1) == (instance, part.id()));
        (highlight.map(|(.., color)| color))
            .or_else(|| self.colors?(instance, part))
            .or_else(|| part.color().map(|[red, green, blue, _]| [red, green, blue]))
            .unwrap_or(GREY)
    }
}

impl Default for Shading<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Shading<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shading = f.debug_struct("Shading");
        shading.field("background", &self.background).field("is_lit", &self.is_lit);
        shading.field("highlight", &self.highlight).finish_non_exhaustive()
    }
}
