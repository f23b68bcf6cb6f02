//! Queries that return as much as there is.

use std::cell::Cell;

use rayon::prelude::*;
use raypick_core::{Hit, PACKET, Query, Ray, Scene, Storage};

/// The closest hit of each ray, found on the threads of the current rayon pool.
///
/// In a scene of one mesh, neighbouring rays that run close together, as those of a row of pixels do,
/// are cast as packets. The hits are the same.
///
/// For rules, or another kind of query, map over the rays with rayon yourself: queries take
/// `&Scene`.
pub fn pick_many<S: Storage + Sync>(scene: &Scene<S>, rays: &[Ray]) -> Vec<Option<Hit>> {
    let mut hits: Vec<_> = rayon::iter::repeat_n(None, rays.len()).collect();
    let ((packets, rest), (places, last)) = (rays.as_chunks::<PACKET>(), hits.as_chunks_mut());
    let packets = packets.par_iter().zip(places).with_min_len(16);
    packets.for_each(|(rays, hits)| scene.pick_packet(rays, hits));
    last.iter_mut().zip(rest).for_each(|(hit, ray)| *hit = scene.pick(*ray));
    hits
}

/// Every hit along a ray, nearest first: [`Scene::pick_all`] with a buffer that is always enough.
pub fn pick_all<'q, S: Storage>(scene: &Scene<S>, query: impl Into<Query<'q>>) -> Vec<Hit> {
    let (query, mut buffer) = (query.into(), vec![Hit::EMPTY; 16]);
    loop {
        let hits = scene.pick_all(query, &mut buffer);
        if !hits.overflowed() {
            return hits.to_vec();
        }
        buffer = vec![Hit::EMPTY; candidates(scene, query).max(2 * buffer.len())];
    }
}

/// The number of hits before the query's filter, and before those on shared edges are merged.
fn candidates<S: Storage>(scene: &Scene<S>, query: Query<'_>) -> usize {
    let count = Cell::new(0);
    scene.pick_any(query.filter(&|_| {
        count.set(count.get() + 1);
        false
    }));
    count.get()
}
