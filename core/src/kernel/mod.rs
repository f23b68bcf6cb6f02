//! Taking a ray through a tree, as fast as the processor allows.
//!
//! The kernels differ only in how they rule things out. What survives gets the sums of the one
//! watertight triangle test, so they all give the same answers.

mod grid_ray;
pub(crate) mod on_grid;
mod small;
#[cfg(lanes)]
pub(crate) mod wide;

use glam::Vec3;

use crate::bvh::{Layout, MeshTree};
use crate::geometry::float::{ROUNDING, TRANSFORM_ROUNDING, magnitude};
use crate::geometry::{Aabb, Intersection, LocalRay, Shear, Triangle};

/// Knows how much of the ray still matters.
pub(crate) trait Range {
    fn start(&self) -> f32;
    /// Shrinks as hits are found, and drops below the start when nothing more is wanted.
    fn end(&self) -> f32;
}

/// Is given the leaves whose boxes a ray meets, roughly nearest first.
#[cfg(lanes)]
pub(crate) trait Leaves: Range {
    fn visit(&mut self, address: u32);
}

/// Is given the triangles that a ray meets within range.
pub(crate) trait Triangles: Range {
    /// `normal` is that of the front, at any length.
    fn offer(&mut self, id: u32, crossing: &Intersection, normal: &Vec3);
}

/// One of the ways to run a ray query. All give identical results; the fastest is the default,
/// and the choice is for tests and benchmarks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    /// One child at a time, on a small stack.
    Small,
    #[cfg(lanes)]
    Wide(crate::simd::Backend),
}

impl Kernel {
    /// The fastest kernel that this processor can run.
    #[inline]
    pub fn best() -> Self {
        #[cfg(lanes)]
        return Self(Level::Wide(crate::simd::Backend::best()));
        #[cfg(not(lanes))]
        Self(Level::Small)
    }

    /// Every kernel that this processor can run.
    pub fn available() -> impl Iterator<Item = Self> {
        let levels = core::iter::once(Level::Small);
        #[cfg(lanes)]
        let levels = levels.chain(crate::simd::Backend::available().map(Level::Wide));
        levels.map(Self)
    }

    /// Such as `small`, `plain`, `sse2`, `avx2`, `neon` or `simd128`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Small => "small",
            #[cfg(lanes)]
            Level::Wide(backend) => backend.name(),
        }
    }

    /// Walks a rigid mesh, whose largest absolute coordinate is `size`.
    #[inline(always)]
    pub(crate) fn walk_mesh(
        self,
        tree: &MeshTree<'_>,
        size: f32,
        line: &LocalRay,
        mut triangles: impl Triangles,
    ) {
        match (tree, self.0) {
            (&MeshTree::Compact(tree), _) if Layout::Compact.is_enabled() => {
                on_grid::walk_apart(&tree, line, &mut triangles);
            }
            #[cfg(lanes)]
            (&MeshTree::Fast(tree), Level::Wide(backend)) if Layout::Fast.is_enabled() => {
                backend.run(wide::MeshWalk { tree, size, beam: wide::Beam::new(line), triangles });
            }
            (MeshTree::Fast(tree), _) if Layout::Fast.is_enabled() => {
                small::walk_fast(tree, line, margin(line, size), &mut triangles);
            }
            _ => {}
        }
    }

    /// `None` for the small kernel.
    #[cfg(lanes)]
    #[inline(always)]
    pub(crate) fn backend(self) -> Option<crate::simd::Backend> {
        match self.0 {
            Level::Small => None,
            Level::Wide(backend) => Some(backend),
        }
    }
}

pub(crate) use small::{BoxSteps, walk_moved};

/// How much to grow boxes by, so that no triangle that the ray hits is ruled out by its box.
#[inline(always)]
fn margin(line: &LocalRay, size: f32) -> f32 {
    ROUNDING * (magnitude(line.origin) + size)
}

/// The same for boxes within `bounds`, whose contents are reached through inverse transforms.
#[inline(never)]
fn margin_through_transforms(line: &LocalRay, bounds: &Aabb) -> f32 {
    let reach = magnitude((bounds.min - line.origin).abs().max((bounds.max - line.origin).abs()));
    margin(line, bounds.magnitude()) + TRANSFORM_ROUNDING * reach
}

/// Where every kernel ends: tests a triangle whose corners are turned as `shear` needs.
#[inline(always)]
fn test_triangle(shear: &Shear, corners: [Vec3; 3], id: u32, triangles: &mut impl Triangles) {
    if let Some(crossing) = shear.intersect(&corners)
        && (triangles.start()..=triangles.end()).contains(&crossing.distance)
    {
        triangles.offer(id, &crossing, &shear.axis.unpermute(Triangle { corners }.perpendicular()));
    }
}

/// The places of the bits that are set, lowest first.
#[inline(always)]
pub(crate) fn bits(mut mask: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(place)
    })
}
