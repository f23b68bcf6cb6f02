//! The core through its public API: one module a topic, each test named for its property.

mod agreement;
mod baking;
mod calibration;
mod camera;
mod cross_product;
mod damage;
mod deform;
mod drawing;
mod dynamic;
mod editing;
mod fingertip;
mod geometry;
mod golden;
mod hard;
mod id_buffer;
mod many_hits;
mod margins;
mod mirrored_skins;
mod quick;
mod rays;
mod scene;
mod sections;
mod select;
mod spheres;
mod support;
mod watertight;
