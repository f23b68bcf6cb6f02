//! 3D picking for the desktop.

pub use raypick_core::*;

pub mod animation;
pub mod import;
