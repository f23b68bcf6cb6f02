//! Material colours, as the bytes that a mesh stores.

/// For glTF, whose factors are linear.
pub(super) fn from_linear([red, green, blue, alpha]: [f32; 4]) -> [u8; 4] {
    let encode = |linear: f32| match linear {
        ..=0.003_130_8 => 12.92 * linear,
        _ => 1.055 * linear.powf(1.0 / 2.4) - 0.055,
    };
    from_srgb([encode(red), encode(green), encode(blue), alpha])
}

pub(super) fn from_srgb(color: [f32; 4]) -> [u8; 4] {
    color.map(|channel| (channel * 255.0).round() as u8)
}
