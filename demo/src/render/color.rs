//! Colours: `0xRRGGBB` on the screen, and linear while lighting, with a gamma of two between.

use raypick::glam::Vec3A;

pub(super) const fn linear(color: u32) -> Vec3A {
    const fn channel(byte: u8) -> f32 {
        (byte as f32 / 255.0) * (byte as f32 / 255.0)
    }
    let [_, red, green, blue] = color.to_be_bytes();
    Vec3A::new(channel(red), channel(green), channel(blue))
}

#[inline]
pub(super) fn packed(light: Vec3A) -> u32 {
    // Adding 2²³ rounds each level into the lowest byte, at far less cost than a cast.
    let levels = light.clamp(Vec3A::ZERO, Vec3A::ONE).sqrt() * 255.0 + 8_388_608.0;
    let [red, green, blue] = levels.to_array().map(|level| level.to_bits() & 0xff);
    red << 16 | green << 8 | blue
}

/// `over` on top of `under`, with an opacity from 0 to 1.
#[inline]
pub(crate) fn blend(under: u32, over: u32, opacity: f32) -> u32 {
    let share = (opacity * 256.0) as u32;
    let mix = |mask: u32| ((under & mask) * (256 - share) + (over & mask) * share) >> 8 & mask;
    mix(0xff_00_ff) | mix(0x00_ff_00)
}
