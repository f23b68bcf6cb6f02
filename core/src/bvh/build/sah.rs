//! The surface area heuristic, for the cuts along all three axes at once: one axis in each lane.

use glam::{Mat3A, Vec3A};

use super::{Bounds, Item};

/// A leaf of a closed mesh holds about this many triangles before it runs out of vertices.
const TRIANGLES_PER_LEAF: f32 = 6.0;

/// 1.5 · 2²³. Adding it to a number leaves the nearest whole one, in the low bits.
pub(super) const ROUNDER: f32 = 12_582_912.0;

/// Items that stay on one side of a cut.
#[derive(Clone, Copy, Default)]
pub(super) struct Group {
    bounds: Bounds,
    count: f32,
}

impl Group {
    #[inline(always)]
    pub(super) fn of(item: &Item) -> Self {
        Self { bounds: Bounds::of_item(item), count: 1.0 }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, other: &Self) {
        *self = Self { bounds: self.bounds.merge(&other.bounds), count: self.count + other.count };
    }
}

/// One side of a cut along each axis.
#[derive(Default)]
struct Sides {
    bounds: [Bounds; 3],
    counts: Vec3A,
}

impl Sides {
    #[inline(always)]
    fn add(&mut self, group: impl Fn(usize) -> Group) {
        let (groups @ [x, y, z], bounds) = ([group(0), group(1), group(2)], &mut self.bounds);
        bounds.iter_mut().zip(groups).for_each(|(all, it)| *all = all.merge(&it.bounds));
        self.counts += Vec3A::new(x.count, y.count, z.count);
    }
}

/// How the work of a ray that enters a subtree is taken to grow.
#[derive(Clone, Copy)]
pub(super) enum Work {
    /// With one item to a leaf.
    PerItem,
    /// Near the bottom of a mesh's tree, where it matters most that the leaves are full.
    PerLeaf,
    /// Higher up, where a ray meets few of the leaves: as their number to the power of ¾.
    Sublinear,
}

pub(super) struct Sah {
    pub(super) work: Work,
    /// As for [`Bounds::area`].
    pub(super) scale: f32,
}

impl Sah {
    /// The axis and the place of the cheapest cut in three rows of `len` groups, which is at most
    /// `N`. Among equals along an axis, the most central.
    ///
    /// `fitting` may say how many items from the start of each row fit in a leaf, and from its end.
    #[inline(always)]
    pub(super) fn best_cut<const N: usize>(
        &self,
        len: usize,
        group: impl Fn(usize, usize) -> Group,
        fitting: Option<[[usize; 3]; 2]>,
    ) -> Option<(usize, usize)> {
        let fitting = |end: usize| fitting.map(|it| it[end % 2].map(|n| f32::from(n as u8)).into());
        let (mut from_here, mut after) = ([Vec3A::ZERO; N], Sides::default());
        for cut in (1..len).rev() {
            after.add(|axis| group(axis, cut));
            from_here[cut % N] = self.cost(&after, fitting(1));
        }
        let (mut least, mut best, mut before) = (Vec3A::INFINITY, Vec3A::ZERO, Sides::default());
        for cut in 1..len {
            before.add(|axis| group(axis, cut - 1));
            let costs = self.cost(&before, fitting(0)) + from_here[cut % N];
            let is_less = if 2 * cut <= len { costs.cmple(least) } else { costs.cmplt(least) };
            least = Vec3A::select(is_less, costs, least);
            best = Vec3A::select(is_less, Vec3A::splat(f32::from(cut as u8)), best);
        }
        let axis = least.min_position();
        best.to_array().get(axis).map(|cut| (axis, *cut as usize)).filter(|(_, cut)| *cut != 0)
    }

    /// The expected cost of a side: its area, times the work of a ray that enters it. That of an
    /// empty side is not finite.
    #[inline(always)]
    fn cost(&self, Sides { bounds, counts }: &Sides, fitting: Option<Vec3A>) -> Vec3A {
        let [x, y, z] = bounds.map(|it| (it.max - it.min) * self.scale);
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = Mat3A::from_cols(x, y, z).transpose();
        let areas = x * (y + z) + y * z;
        areas
            * match self.work {
                Work::PerItem => *counts,
                Work::PerLeaf => leaves_for(*counts, fitting),
                Work::Sublinear => to_three_quarters(leaves_for(*counts, fitting)),
            }
    }
}

#[inline(always)]
fn leaves_for(triangles: Vec3A, fitting: Option<Vec3A>) -> Vec3A {
    let leaves = triangles * (1.0 / TRIANGLES_PER_LEAF) + 0.4 + ROUNDER - ROUNDER;
    fitting.map_or(leaves, |fitting| {
        Vec3A::select(triangles.cmple(fitting), Vec3A::ONE, leaves.max(Vec3A::splat(2.0)))
    })
}

/// Roughly: the bits of a float stand in for its logarithm.
#[inline(always)]
fn to_three_quarters(numbers: Vec3A) -> Vec3A {
    let power = |it: f32| f32::from_bits(it.to_bits() - it.to_bits() / 4 + 1_f32.to_bits() / 4);
    Vec3A::from_vec4(numbers.extend(1.0).map(power))
}
