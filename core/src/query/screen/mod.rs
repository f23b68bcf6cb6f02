//! Queries that work on the picture, where a ray is not enough.

mod block;
mod bounds;
mod brush;
mod centers;
mod clipping;
mod coverage;
#[cfg(feature = "embedded-graphics")]
mod display;
mod drawing;
mod elements;
mod filtering;
mod fingertip;
mod front_point;
mod grid_view;
mod id_buffer;
pub mod id_color;
mod nearest;
mod occluded_edges;
mod occluder;
mod offsets;
mod outline;
#[cfg(feature = "draw")]
mod picture;
mod polygon;
mod raster;
mod region;
mod rounding;
mod samples;
mod scan;
mod section;
mod select;
#[cfg(feature = "draw")]
mod shading;
mod sight;
mod sighted;
mod snap;
mod solids;
mod spheres;
mod trial;
mod triangles;
mod view;
mod visible;
mod visitor;
mod window;

#[cfg(feature = "embedded-graphics")]
pub use display::DrawError;
#[cfg(feature = "embedded-graphics")]
pub(super) use display::draw_to;
pub(super) use elements::select_elements;
pub use elements::{Element, Selected};
pub use fingertip::Fingertip;
pub(super) use fingertip::{snap, touch, touch_all};
pub use id_buffer::{IdBuffer, IdPixel};
#[cfg(feature = "draw")]
pub(super) use picture::draw;
pub use raster::Raster;
pub use region::Region;
pub use scan::Fragment;
pub(super) use select::select;
#[cfg(feature = "draw")]
pub use shading::{Pixel, Shading};
pub use snap::{Snap, Snapped};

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
