//! Generations: what tells an instance from others that have had its index, here or in another scene.

use crate::format::{File, Section};
use crate::mesh::Mesh;

/// That of a slot's first instance. It follows from the model, so that scenes which are filled alike
/// give the same ids, and others do not.
///
/// The layout and the spheres have no say, so that one source can be baked in two ways. Nor has the
/// transform: a twin of a scene may be filled after the instances have moved.
pub(super) fn first(seed: u32, model: File<'_>) -> u32 {
    let len = |section| model.span(section).len;
    let triangles = Mesh::new(model, 0).map_or(0, |mesh| mesh.record().triangles);
    let facts = [len(Section::Nodes), len(Section::Parts), len(Section::Names), triangles];
    // About 2³² over the golden ratio, whose multiples lie far from each other.
    let mix = |hash: u32, fact: u32| (hash.rotate_left(15) ^ fact).wrapping_mul(0x9e37_79b9);
    next(facts.into_iter().fold(seed, mix))
}

/// That of each later instance. A slot goes through every number but zero before it repeats one.
pub(super) fn next(generation: u32) -> u32 {
    generation.wrapping_add(1).max(1)
}
