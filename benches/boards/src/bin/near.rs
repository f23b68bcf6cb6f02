//! Measures raypick's nearest points and thick rays. It is apart from the other queries, so that it
//! has no say in how those are compiled.
#![no_std]
#![no_main]

use core::hint::black_box;

use raypick_boards::Meter;
use raypick_boards::workload::*;
use raypick_core::glam::Affine3;
use raypick_core::{FixedScene, Model, Ray, Result, ThickRay, Volume};

board::entry!(main);

fn main() {
    measure(&Meter::calibrated()).expect("the workload is valid");
}

fn measure(meter: &Meter) -> Result<()> {
    let mut scene = FixedScene::<1>::new();
    scene.insert(Model::from_bytes(black_box(SPHERE.baked))?, Affine3::IDENTITY)?;
    let rays = || RAYS.iter().flat_map(|&[origin, direction]| Ray::new(origin, direction));
    let points = rays().map(|ray| ray.at(POINT_DISTANCE));
    meter.measure("nearest", points, |point| scene.nearest(Volume::around(*point).ok()?));
    meter.measure("thick", rays(), |ray| scene.sweep(ThickRay::new(*ray, BALL_RADIUS).ok()?));
    Ok(())
}
