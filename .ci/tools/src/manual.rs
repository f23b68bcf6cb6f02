//! Compiles and runs the Rust code in the manual.

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/methods.md")]
mod methods {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/details.md")]
mod details {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/scenes.md")]
mod scenes {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/deforming.md")]
mod deforming {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/conventions.md")]
mod conventions {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/firmware.md")]
mod firmware {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/baking.md")]
mod baking {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/formats.md")]
mod formats {}
