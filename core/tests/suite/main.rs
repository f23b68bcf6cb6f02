//! The core through its public API: one module a topic, each test named for its property.

mod rays;
#[allow(dead_code)]
mod support;
mod watertight;
