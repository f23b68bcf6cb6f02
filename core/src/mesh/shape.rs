//! A mesh that is a simple shape. Its record holds all of it: the kind as its layout, and the sizes
//! where a tree's grid would have its origin.

use core::ops::RangeInclusive;

use super::record::{Mesh, MeshRecord};
use crate::geometry::Shape;

const SPHERE: u32 = 4;
const CUBOID: u32 = 5;
const CAPSULE: u32 = 6;

pub(super) const LAYOUTS: RangeInclusive<u32> = SPHERE..=CAPSULE;

impl MeshRecord {
    pub(crate) fn set_shape(&mut self, shape: &Shape) {
        self.layout = match shape {
            Shape::Sphere { .. } => SPHERE,
            Shape::Cuboid { .. } => CUBOID,
            Shape::Capsule { .. } => CAPSULE,
        };
        self.grid.origin = shape.sizes();
    }
}

impl Mesh<'_> {
    #[inline(always)]
    pub(crate) fn shape(self) -> Option<Shape> {
        let sizes = self.record().grid.origin;
        match self.record().layout {
            _ if !cfg!(feature = "shapes") => None,
            SPHERE => Some(Shape::Sphere { radius: sizes.x }),
            CUBOID => Some(Shape::Cuboid { half_size: sizes }),
            CAPSULE => Some(Shape::Capsule { half_height: sizes.x, radius: sizes.y }),
            _ => None,
        }
    }
}
