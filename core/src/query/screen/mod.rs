//! Queries that work on the picture, where a ray is not enough.

mod bounds;
mod coverage;
#[cfg(feature = "embedded-graphics")]
mod display;
mod drawing;
mod filtering;
mod fingertip;
mod grid_view;
mod id_buffer;
pub mod id_color;
mod nearest;
mod occluded_edges;
mod occluder;
mod outline;
#[cfg(feature = "draw")]
mod picture;
mod polygon;
mod raster;
mod samples;
mod scan;
mod section;
mod select;
#[cfg(feature = "draw")]
mod shading;
mod sight;
mod spheres;
mod triangles;
mod view;
mod visitor;
mod window;

#[cfg(feature = "embedded-graphics")]
pub use display::DrawError;
#[cfg(feature = "embedded-graphics")]
pub(super) use display::draw_to;
pub use fingertip::{Fingertip, Snap};
pub(super) use fingertip::{touch, touch_all};
pub use id_buffer::{IdBuffer, IdPixel};
#[cfg(feature = "draw")]
pub(super) use picture::draw;
pub use raster::Raster;
pub use scan::Fragment;
pub use select::Region;
pub(super) use select::select;
#[cfg(feature = "draw")]
pub use shading::{Pixel, Shading};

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
