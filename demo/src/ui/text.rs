//! Lines of text.

use std::collections::HashMap;

use ab_glyph::{Font, FontRef, ScaleFont, point};
use raypick::glam::Vec2;

use super::canvas::Canvas;
use crate::report::Result;

/// A glyph can start at so many places within a pixel.
const PHASES: u8 = 4;

/// A height in pixels, and a colour.
#[derive(Clone, Copy)]
pub(super) struct Type(pub(super) u8, pub(super) u32);

pub(super) const BRIGHT: Type = Type(14, 0xe8_ec_f4);
pub(super) const DIM: Type = Type(14, 0x8e_98_ad);

/// A pixel of a glyph, from the start of its baseline, and how much of it is covered.
type Speck = (i32, i32, f32);

pub(super) struct Typesetter {
    font: FontRef<'static>,
    /// By character, height and phase.
    glyphs: HashMap<(char, u8, u8), Vec<Speck>>,
}

impl Typesetter {
    pub(super) fn new() -> Result<Self> {
        let font = FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT)?;
        Ok(Self { font, glyphs: HashMap::new() })
    }

    pub(super) fn width(&self, text: &str, style: Type) -> f32 {
        text.chars().map(|letter| self.advance(letter, style)).sum()
    }

    /// The text, cut short if it is wider than `room`.
    pub(super) fn fit(&self, text: &str, style: Type, room: f32) -> String {
        if self.width(text, style) <= room {
            return text.to_owned();
        }
        let mut left = room - self.advance('…', style);
        let fits = |letter: &char| {
            left -= self.advance(*letter, style);
            left >= 0.0
        };
        text.chars().take_while(fits).chain(['…']).collect()
    }

    /// Writes from the start of a baseline.
    pub(super) fn write(&mut self, canvas: &mut Canvas<'_>, mut at: Vec2, text: &str, style: Type) {
        let Type(height, color) = style;
        for letter in text.chars() {
            let phase = (at.x.fract() * f32::from(PHASES)) as u8;
            let glyph = self.glyphs.entry((letter, height, phase));
            for (x, y, coverage) in
                glyph.or_insert_with(|| specks(&self.font, letter, height, phase))
            {
                canvas.dot(at.x as i32 + *x, at.y as i32 + *y, (color, *coverage));
            }
            at.x += self.advance(letter, style);
        }
    }

    fn advance(&self, letter: char, Type(height, _): Type) -> f32 {
        self.font.as_scaled(f32::from(height)).h_advance(self.font.glyph_id(letter))
    }
}

fn specks(font: &FontRef<'_>, letter: char, height: u8, phase: u8) -> Vec<Speck> {
    let start = point(f32::from(phase) / f32::from(PHASES), 0.0);
    let glyph = font.glyph_id(letter).with_scale_and_position(f32::from(height), start);
    let mut specks = Vec::new();
    if let Some(outline) = font.outline_glyph(glyph) {
        let corner = outline.px_bounds().min;
        // The power makes up for blending in gamma space, which thins light strokes on dark.
        outline.draw(|x, y, coverage| {
            let coverage = coverage.clamp(0.0, 1.0).powf(0.6);
            specks.push((corner.x as i32 + x as i32, corner.y as i32 + y as i32, coverage));
        });
    }
    specks
}
