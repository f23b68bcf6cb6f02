//! The texture coordinates and normals of an OBJ file. Nothing wrong with them can fail a load.

use crate::error::Result;
use crate::import::report::{BAD_DETAILS, Report};
use crate::import::shared::{MISSING, Splits, Vertices};
use crate::import::text::{Decimals, Words, integer};

/// The index of what a corner does not have.
const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Details {
    uvs: Vec<[f32; 2]>,
    normals: Vec<[f32; 3]>,
    splits: Splits,
    /// For each of those two lists, the highest number used and its line.
    highest: [(i64, usize); 2],
}

impl Details {
    pub(super) fn push_uv(&mut self, words: Words<'_>, line: usize, report: &mut Report<'_>) {
        self.uvs.push(numbers(words, 1, line, report));
    }

    pub(super) fn push_normal(&mut self, words: Words<'_>, line: usize, report: &mut Report<'_>) {
        self.normals.push(numbers(words, 3, line, report));
    }

    /// The vertex for a corner such as `1/2/3`, whose position has been read.
    pub(super) fn vertex(&mut self, position: u32, corner: &[u8], line: usize) -> u32 {
        let mut fields = corner.split(|&byte| byte == b'/').skip(1);
        let defined = [self.uvs.len(), self.normals.len()];
        let attributes = [0, 1].map(|nth| {
            let Some(field) = fields.next().filter(|field| !field.is_empty()) else { return NONE };
            let number = match integer(field) {
                Some(back @ ..0) => defined[nth] as i64 + 1 + back,
                number => number.unwrap_or(0),
            };
            let number = if number < 1 { i64::MAX } else { number };
            if number > self.highest[nth].0 {
                self.highest[nth] = (number, line);
            }
            u32::try_from(number - 1).unwrap_or(NONE)
        });
        self.splits.vertex(position, attributes)
    }

    /// The vertices that [`Self::vertex`] has numbered.
    pub(super) fn finish(self, positions: &Vertices, report: &mut Report<'_>) -> Result<Vertices> {
        for ((highest, line), count) in
            self.highest.into_iter().zip([self.uvs.len(), self.normals.len()])
        {
            if highest > count as i64 {
                report.flaw(BAD_DETAILS, format_args!("line {line}"));
            }
        }
        let (mut vertices, corners) = (positions.split(&self.splits)?, self.splits.corners.iter());
        vertices.uvs = corners.clone().map(|(_, [uv, _])| entry(&self.uvs, *uv)).collect();
        vertices.normals = corners.map(|(_, [_, normal])| entry(&self.normals, *normal)).collect();
        Ok(vertices)
    }
}

fn entry<const N: usize>(table: &[[f32; N]], index: u32) -> [f32; N] {
    table.get(index as usize).copied().unwrap_or([MISSING; N])
}

/// Those after the first `needed` are zero if they are left out.
fn numbers<const N: usize>(
    mut words: Words<'_>,
    needed: usize,
    line: usize,
    report: &mut Report<'_>,
) -> [f32; N] {
    let values = std::array::from_fn(|nth| match words.next() {
        Some(word) => Decimals::default().parse(word).map_or(MISSING, |value| value as f32),
        None if nth < needed => MISSING,
        None => 0.0,
    });
    if !values.iter().all(|value| value.is_finite()) {
        report.flaw(BAD_DETAILS, format_args!("line {line}"));
    }
    values
}
