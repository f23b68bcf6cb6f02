//! Buffer views compressed by `EXT_meshopt_compression`.

use meshopt_rs::index::{buffer::decode_index_buffer, sequence::decode_index_sequence};
use meshopt_rs::vertex::buffer::decode_vertex_buffer;

use super::decoder::run_decoder;
use super::schema::Meshopt;
use crate::error::{FileError, Result, error, refuse};
use crate::import::limits::Budget;
use crate::import::text::quote;

/// The first byte of the vertex codec that came with `KHR_meshopt_compression`.
const NEWER_VERTEX_CODEC: u8 = 0xa1;

pub(super) fn decode(stream: &[u8], view: &Meshopt, budget: &Budget) -> Result<Vec<u8>> {
    let Meshopt { count, byte_stride: stride, .. } = *view;
    budget.charge(count, stride.max(size_of::<u32>()))?;

    let mut bytes = run_decoder("meshopt", || match (view.mode.as_str(), stride) {
        ("ATTRIBUTES", _) => vertices(stream, count, stride),
        ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => {
            indices(count, stride, |out| decode_index_buffer(out, stream).map_err(damaged))
        }
        ("INDICES", 2 | 4) => {
            indices(count, stride, |out| decode_index_sequence(out, stream).map_err(damaged))
        }
        (mode, _) => refuse!(
            Malformed,
            "the meshopt mode {} cannot hold {count} elements of {stride} bytes",
            quote(mode)
        ),
    })?;

    // The filters are our own, since the crate reads a quaternion's components as unsigned. Those
    // for normals and colours are missing because such views are never opened.
    match view.filter.as_deref() {
        None | Some("NONE") => {}
        Some("EXPONENTIAL") => bytes.as_chunks_mut().0.iter_mut().for_each(unpack_float),
        Some("QUATERNION") if stride == 8 => {
            bytes.as_chunks_mut().0.as_chunks_mut().0.iter_mut().for_each(unpack_quaternion);
        }
        Some(filter) => refuse!(Unsupported, "the meshopt filter {} does not apply", quote(filter)),
    }
    Ok(bytes)
}

fn damaged(fault: impl std::fmt::Debug) -> FileError {
    error!(Malformed, "the meshopt data is damaged ({fault:?})")
}

fn vertices(stream: &[u8], count: usize, stride: usize) -> Result<Vec<u8>> {
    if stream.first() == Some(&NEWER_VERTEX_CODEC) {
        refuse!(
            Unsupported,
            "version 1 of the KHR_meshopt_compression codec is not supported; export with \
             EXT_meshopt_compression"
        );
    }
    let mut bytes = vec![0; count * stride];
    // The decoder takes the stride from the type of its output.
    macro_rules! decode_with_words {
        ($($words:literal)+) => {
            match stride {
                $(_ if stride == 4 * $words => {
                    decode_vertex_buffer(bytes.as_chunks_mut::<{ 4 * $words }>().0, stream)
                })+
                _ => refuse!(Malformed, "{stride} bytes is not a meshopt vertex stride"),
            }
        };
    }
    decode_with_words!(
        1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
        33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62
        63 64
    )
    .map_err(damaged)?;
    Ok(bytes)
}

fn indices(
    count: usize,
    size: usize,
    decode: impl Fn(&mut [u32]) -> Result<()>,
) -> Result<Vec<u8>> {
    let mut indices = vec![0; count];
    decode(&mut indices)?;
    Ok(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(size)).collect())
}

/// A signed 24-bit mantissa under a signed 8-bit exponent of two.
fn unpack_float(bytes: &mut [u8; 4]) {
    let packed = i32::from_le_bytes(*bytes);
    let (mantissa, exponent) = (packed << 8 >> 8, packed >> 24);
    *bytes = ((f64::from(mantissa) * 2f64.powi(exponent)) as f32).to_le_bytes();
}

/// The three smallest components, then their scale, whose two low bits say which one is left out.
fn unpack_quaternion(components: &mut [[u8; 2]; 4]) {
    let [a, b, c, last] = components.map(i16::from_le_bytes);
    let scale = std::f32::consts::FRAC_1_SQRT_2 / f32::from(last | 3);
    let [a, b, c] = [a, b, c].map(|value| f32::from(value) * scale);
    let largest = (1.0 - a * a - b * b - c * c).max(0.0).sqrt();
    *components = [largest, a, b, c].map(|value| ((value * 32767.0).round() as i16).to_le_bytes());
    components.rotate_right((last & 3) as usize);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn filters_keep_signs() {
        let mut float = [0xfd, 0xff, 0xff, 0xff];
        unpack_float(&mut float);
        assert_eq!(f32::from_le_bytes(float), -1.5);

        // Twelve bits, w left out, and x at the most negative that it can be.
        let mut quaternion = [-2047, 0, 0, 2047].map(i16::to_le_bytes);
        unpack_quaternion(&mut quaternion);
        assert_eq!(quaternion.map(i16::from_le_bytes), [-23170, 0, 0, 23170]);
    }
}
