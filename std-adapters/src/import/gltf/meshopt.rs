//! Buffer views compressed by `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use optimesh::indexcodec::{decode_index_buffer, decode_index_sequence, decode_index_version};
use optimesh::vertexcodec::{decode_vertex_buffer, decode_vertex_version};
use optimesh::vertexfilter;

use super::decoder::run_decoder;
use super::schema::Meshopt;
use crate::error::{FileError, Result, error, refuse};
use crate::import::limits::Budget;
use crate::import::text::quote;

/// What is of a later version than we know is [`Unsupported`](crate::FileErrorKind::Unsupported).
pub(super) fn decode(stream: &[u8], view: &Meshopt, budget: &Budget) -> Result<Vec<u8>> {
    let Meshopt { count, byte_stride: stride, .. } = *view;
    // Indices and filters need a second copy.
    let copies = if view.mode == "ATTRIBUTES" && view.filter.is_none() { 1 } else { 2 };
    budget.charge(count, stride.max(size_of::<u32>()).saturating_mul(copies))?;
    let is_known =
        decode_vertex_version(stream).is_some() || decode_index_version(stream).is_some();
    if let Some(header @ (0xa0..=0xaf | 0xd0..=0xef)) = stream.first().filter(|_| !is_known) {
        refuse!(Unsupported, "version {} of the meshopt codec is not supported", header & 0xf);
    }
    run_decoder("meshopt", || {
        let mut bytes = unpack(stream, &view.mode, count, stride)?;
        unfilter(&mut bytes, view.filter.as_deref().unwrap_or("NONE"), stride)?;
        Ok(bytes)
    })
}

fn unpack(stream: &[u8], mode: &str, count: usize, stride: usize) -> Result<Vec<u8>> {
    let indices = |decode: fn(&mut [u32], &[u8]) -> std::result::Result<(), _>| {
        let (mut indices, mut bytes) = (vec![0; count], Vec::with_capacity(count * stride));
        decode(&mut indices, stream).map_err(damaged)?;
        indices.iter().for_each(|index| bytes.extend(&index.to_le_bytes()[..stride]));
        Ok(bytes)
    };
    match (mode, stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => {
            let mut bytes = vec![0; count * stride];
            decode_vertex_buffer(&mut bytes, count, stride, stream).map_err(damaged)?;
            Ok(bytes)
        }
        ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => indices(decode_index_buffer),
        ("INDICES", 2 | 4) => indices(decode_index_sequence),
        _ => refuse!(
            Malformed,
            "the meshopt mode {} cannot hold {count} elements of {stride} bytes",
            quote(mode)
        ),
    }
}

/// The filter for colours is missing, because such views are never opened.
fn unfilter(bytes: &mut [u8], filter: &str, stride: usize) -> Result<()> {
    macro_rules! run {
        ($filter:ident on $word:ty) => {{
            let chunks = bytes.as_chunks_mut().0;
            let mut words = Vec::from_iter(chunks.iter().copied().map(<$word>::from_le_bytes));
            vertexfilter::$filter(&mut words);
            chunks.iter_mut().zip(words).for_each(|(chunk, word)| *chunk = word.to_le_bytes());
        }};
    }
    match (filter, stride) {
        ("NONE", _) => {}
        ("EXPONENTIAL", 4..) => run!(decode_filter_exp on u32),
        ("QUATERNION", 8) => run!(decode_filter_quat on i16),
        ("OCTAHEDRAL", 4) => run!(decode_filter_oct8 on i8),
        ("OCTAHEDRAL", 8) => run!(decode_filter_oct16 on i16),
        _ => refuse!(Unsupported, "the meshopt filter {} does not apply", quote(filter)),
    }
    Ok(())
}

fn damaged(fault: impl std::fmt::Debug) -> FileError {
    error!(Malformed, "the meshopt data is damaged ({fault:?})")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn filters_keep_signs() {
        let mut float = [0xfd, 0xff, 0xff, 0xff];
        unfilter(&mut float, "EXPONENTIAL", 4).unwrap();
        assert_eq!(f32::from_le_bytes(float), -1.5);

        // Twelve bits, w left out, and x at the most negative that it can be.
        let mut quaternion = [-2047, 0, 0, 2047].map(i16::to_le_bytes);
        unfilter(quaternion.as_flattened_mut(), "QUATERNION", 8).unwrap();
        assert_eq!(quaternion.map(i16::from_le_bytes), [-23170, 0, 0, 23170]);

        let mut normal = [-127_i8 as u8, 0, 127, 0];
        unfilter(&mut normal, "OCTAHEDRAL", 4).unwrap();
        assert_eq!(normal.map(|byte| byte as i8), [-127, 0, 0, 0]);
    }
}
