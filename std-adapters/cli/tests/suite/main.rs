//! The `raypick` command, run as a user would run it.

mod bake;
mod desk;
mod details;
mod exclusions;
mod failures;
mod info;
mod nearest;
mod pick;
mod reading;
mod select;
mod streams;
