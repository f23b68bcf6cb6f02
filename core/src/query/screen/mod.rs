//! Queries that work on the picture, where a ray is not enough.

mod bounds;
mod fingertip;
mod id_buffer;
pub mod id_color;
mod nearest;
mod occluded_edges;
mod outline;
mod polygon;
mod raster;
mod samples;
mod section;
mod select;
mod sight;
mod spheres;
mod triangles;
mod view;
mod visitor;

pub use fingertip::{Fingertip, Snap};
pub(super) use fingertip::{touch, touch_all};
pub use id_buffer::{IdBuffer, IdPixel};
pub use raster::{Fragment, Raster};
pub use select::Region;
pub(super) use select::select;

use super::options::Query;

macro_rules! queries_from_shapes {
    ($($shape:ident),*) => {$(
        impl<'a> From<$shape<'a>> for Query<'_, $shape<'a>> {
            fn from(shape: $shape<'a>) -> Self {
                Self::new(shape)
            }
        }
    )*};
}
queries_from_shapes!(Fingertip, Region, Raster);
