//! A part's triangles and solids, in the world.

use glam::{Affine3, Vec3};

use crate::geometry::float::normalize;
use crate::geometry::{Sphere, Triangle};
use crate::mesh::Leaf;
use crate::model::Part;
use crate::query::scope::{Space, Target};

/// A part that a query has come to.
pub(super) struct Placed<'a, 'w> {
    pub(super) target: Target<'a, 'w>,
    pub(super) part: Part<'w>,
    /// From the space in which its triangles are given.
    to_world: &'a Affine3,
    /// Whether nothing can have made its triangles degenerate since they were baked. Lines and
    /// points have no area to lose.
    pub(super) is_rigid: bool,
}

/// A triangle of a leaf.
pub(super) struct Piece {
    pub(super) id: u32,
    local: Triangle,
    pub(super) in_world: Triangle,
    /// By a skin.
    is_mirrored: bool,
}

impl<'a, 'w> Placed<'a, 'w> {
    #[inline(always)]
    pub(super) fn new(target: Target<'a, 'w>, to_world: &'a Affine3) -> Option<Self> {
        let part = target.part()?;
        let is_rigid = part.mesh().is_thin()
            || !(part.deforms()
                || part.transform_in_model().is_singular()
                || part.model.to_world.is_singular());
        Some(Self { target, part, to_world, is_rigid })
    }

    /// `None` for one that has been moved into a line, which a ray would not hit either.
    #[inline(always)]
    pub(super) fn piece(&self, leaf: &impl Leaf, lane: usize) -> Option<Piece> {
        let local = leaf.triangle(lane);
        let in_world = local.transformed(self.to_world);
        (self.is_rigid || !in_world.is_degenerate() || leaf.seals(lane)).then(|| Piece {
            id: leaf.id(lane),
            local,
            in_world,
            is_mirrored: leaf.is_mirrored(lane),
        })
    }

    /// The unit normal of a triangle's front. Lines and points have none.
    pub(super) fn normal(&self, piece: &Piece) -> Option<Vec3> {
        let Target { model, index, space, .. } =
            Some(self.target).filter(|_| !self.part.mesh().is_thin())?;
        normalize(if self.is_rigid {
            space.normal_in_world(model, index, piece.local.perpendicular())
        } else {
            let is_mirrored = Space::World.mirrors(&self.part) != piece.is_mirrored;
            piece.in_world.perpendicular() * if is_mirrored { -1.0 } else { 1.0 }
        })
    }
}

pub(super) fn spheres<'w>(part: &Part<'w>) -> impl Iterator<Item = Sphere> + use<'w> {
    part.spheres().take(if part.has_vanished() { 0 } else { usize::MAX })
}
