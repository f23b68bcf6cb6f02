//! The boxes of all the children of a node of a skin: [`Deformer::bounds`], with a slot in each lane.
//!
//! Each round takes the next joint of every slot. A slot that has run out repeats its last, with no
//! weight.

use glam::{Affine3, Vec4};

use super::{Deformer, NodeBoxes, Scale};
use crate::bvh::Boxes;
use crate::bytes::{Encoded, record};
use crate::geometry::float::ROUNDING;
use crate::geometry::points::{minus, mul_add, plus, transform_box};
use crate::geometry::{Points, Real};
use crate::mesh::deform::Reach;
use crate::simd::{F32x8, Job, Lanes, on};

impl Deformer<'_> {
    /// For the eight regions from `first` on, if it has a skin and is not packed.
    #[inline(always)]
    pub(in crate::mesh) fn bounds_of_eight<L: Lanes>(&self, lanes: L, first: usize) -> Boxes<L> {
        let compute = || on(lanes, Batch { deformer: self, first });
        let (rows, valid) = match self.cached(first, &compute) {
            Some(boxes) => boxes,
            None => &compute(),
        };
        Boxes::from_rows(lanes, rows, *valid)
    }

    #[inline(always)]
    pub(in crate::mesh) fn can_batch(&self) -> bool {
        cfg!(simd) && !self.palette.is_empty() && !self.is_packed()
    }
}

struct Batch<'a> {
    deformer: &'a Deformer<'a>,
    first: usize,
}

impl Job for Batch<'_> {
    type Output = NodeBoxes;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> NodeBoxes {
        let Self { deformer, first } = self;
        let (mut joints, mut rounds, mut valid) = ([&[[0; Reach::LEN]][..]; 8], 0, 0);
        let Scale { origin, margin, .. } = deformer.positions;
        let (mut origins, mut margins) = ([origin.extend(0.0); 8], [Vec4::splat(margin); 8]);
        for slot in 0..8 {
            let region = deformer.table.region_as(first.wrapping_add(slot), false);
            let Some(region) = region.filter(|region| region.joints.len() != 0) else { continue };
            joints[slot] = region.joints.unpacked();
            (rounds, valid) = (joints[slot].len().max(rounds), valid | 1 << slot);
            if !region.targets.is_empty() {
                let morphed = deformer.morphed(&region);
                origins[slot] += morphed.center.extend(0.0);
                margins[slot] += morphed.half.extend(0.0);
            }
        }
        let (origins, margins) = (vectors(lanes, origins), vectors(lanes, margins));

        let zero = F32x8::splat(lanes, 0.0);
        let (mut all, mut known) =
            ([[zero.like(f32::MAX); 3], [zero.like(f32::MIN); 3]], [[zero; 3]; 2]);
        let mut free = zero.like(1.0);
        for round in 0..rounds {
            let ([low, high], least) = self.moved(lanes, &joints, round, [origins, margins]);
            for axis in 0..3 {
                all[0][axis] = all[0][axis].min(low[axis]);
                all[1][axis] = all[1][axis].max(high[axis]);
                known[0][axis] = low[axis].mul_add(least, known[0][axis]);
                known[1][axis] = high[axis].mul_add(least, known[1][axis]);
            }
            free = free - least;
        }

        let [[a, b, c], [x, y, z]] = all;
        let margin = (a.min(b).min(c) * -1.0).max(x.max(y).max(z)) * (4.0 * ROUNDING);
        let mut rows = [[0.0; 8]; 6];
        for axis in 0..3 {
            rows[axis] = (all[0][axis].mul_add(free, known[0][axis]) - margin).to_array();
            rows[3 + axis] = (all[1][axis].mul_add(free, known[1][axis]) + margin).to_array();
        }
        (rows, valid)
    }
}

impl Batch<'_> {
    /// The corners of each slot's box once its `nth` joint has moved it, and that joint's least weight.
    #[inline(always)]
    fn moved<L: Lanes>(
        &self,
        lanes: L,
        joints: &[&[[u8; Reach::LEN]]; 8],
        nth: usize,
        [origins, margins]: [Points<F32x8<L>>; 2],
    ) -> ([Points<F32x8<L>>; 2], F32x8<L>) {
        let (mut reaches, mut matrices) = ([[Vec4::ZERO; 8]; 2], [[Vec4::ZERO; 8]; 3]);
        let mut counts = [0.0; 8];
        for (slot, list) in joints.iter().enumerate() {
            let reach = list.get(nth.min(list.len().wrapping_sub(1))).unwrap_or(&[0; _]);
            [reaches[0][slot], reaches[1][slot]] = Reach::as_floats(reach);
            let joint = Reach::read(reach, 0).index.into();
            let matrix = record(self.deformer.palette, joint).unwrap_or(&[0; Affine3::LEN]);
            for (nth, fours) in matrices.iter_mut().enumerate() {
                fours[slot] = Vec4::read(matrix, nth * Vec4::LEN);
            }
            counts[slot] = list.len() as i32 as f32;
        }
        let (low, [x, y, z, least]) =
            (vectors(lanes, reaches[0]), F32x8::deinterleave(lanes, reaches[1]));
        let has_run_out = F32x8::new(lanes, counts) - (nth as i32 as f32 + 0.5);
        let least = has_run_out.select(least * (1.0 / Reach::WHOLE as f32), least.like(0.0));

        let [xx, xy, xz, yx] = F32x8::deinterleave(lanes, matrices[0]);
        let [yy, yz, zx, zy] = F32x8::deinterleave(lanes, matrices[1]);
        let [zz, tx, ty, tz] = F32x8::deinterleave(lanes, matrices[2]);
        let rows = &[[xx, yx, zx], [xy, yy, zy], [xz, yz, zz]];
        let (high, half_step) = ([x, y, z], [least.like(self.deformer.positions.half_step); 3]);
        let center = mul_add(plus(low, high), half_step, origins);
        let half = mul_add(minus(high, low), half_step, margins);
        (transform_box((rows, [tx, ty, tz]), [center, half], least.like(0.0)), least)
    }
}

#[inline(always)]
fn vectors<L: Lanes>(lanes: L, fours: [Vec4; 8]) -> Points<F32x8<L>> {
    let [x, y, z, _] = F32x8::deinterleave(lanes, fours);
    [x, y, z]
}
