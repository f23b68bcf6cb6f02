//! The races.

pub(crate) mod build;
mod calls;
mod heat;
pub(crate) mod instances;
pub(crate) mod leaks;
pub(crate) mod meshes;
pub(crate) mod near;
pub(crate) mod parts;
pub(crate) mod quick;
pub(crate) mod refit;
pub(crate) mod skinned;
