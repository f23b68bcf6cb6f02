//! 3D picking with no heap and no panic.
#![no_std]

pub use glam;
