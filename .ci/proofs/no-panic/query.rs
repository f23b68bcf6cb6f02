//! What queries take and give. The queries themselves are with the scenes.

use core::ops::Deref;

use raypick_core::glam::Vec2;
use raypick_core::id_color::{from_rgb565, from_rgb888, rgb565_channels, to_rgb565, to_rgb888};
use raypick_core::{
    Fingertip, Fragment, Hits, IdBuffer, Kernel, Query, Raster, Ray, Region, Shading,
};

use crate::opaque::step;

pub fn prove() {
    prove! {
        Query::new(Ray);
        Query::layers(Query, _);
        Query::cull_back(Query);
        Query::clip_planes(Query, _);
        Query::filter(Query, _);
        Query::within(_, _, _);
        Query::spheres(_);
        Query::kernel(_, _);

        Kernel::best();
        Kernel::available() => step;
        Kernel::name(_);

        Hits::overflowed(_);
        Deref::deref(&Hits);
        IntoIterator::into_iter(Hits) => step;
        IntoIterator::into_iter(&Hits) => step;

        Fingertip::new(_, Vec2, _);
        Fingertip::snap(_, _);
        Fingertip::prefer_layers(_, _);
        Fingertip::point_size(_, _);

        Region::rectangle(_, Vec2, Vec2);
        Region::lasso(_, _);
        Region::circle(_, Vec2, _);
        Region::raster(_);
        Region::visible(_, _);
        Region::crossing(_);

        Raster::new(_);
        Raster::window(_, _, _, _, _);
        Raster::pixel_count(_);
        Raster::origin(_);
        Raster::size(_);
        Raster::strips(_, _) => |strips: Result<_, _>| strips.map(step);
        Raster::draw(_, _, fn(Fragment));
        IdBuffer::ids(_, _, _);
        IdBuffer::pick(_, Vec2);

        Shading::new();
        Shading::background(_, _);
        Shading::flat(_);
        Shading::highlight(_, _, _, _);
        Shading::colors(_, _);

        to_rgb888(_);
        from_rgb888(_);
        to_rgb565(_);
        from_rgb565(_);
        rgb565_channels(_);
    }
}
