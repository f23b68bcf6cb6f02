//! Hundreds of hits, in any order and in buffers of any length.

use std::cell::RefCell;

use raypick_core::glam::{Affine3, Vec3};
use raypick_core::{
    Baker, Camera, Fingertip, Hit, Kernel, Layout, NodeData, Query, Viewport, look_at,
};
use raypick_testkit::Random;

use crate::support::*;

/// Parts that are each a pile of squares, many in the same places. A ray down the middle meets
/// some on their diagonals and some inside a triangle.
fn piles(random: &mut Random, parts: usize) -> Baked {
    let pile = soup((0..12).flat_map(|_| {
        let offset = Vec3::new(random.below(2) as f32 / 4.0, 0.0, random.below(6) as f32);
        square().map(|at| at + offset).triangles().map(|it| it.corners).collect::<Vec<_>>()
    }));
    let mut place = |_| shift(random.below(3) as f32 * 0.75, 0.0, random.below(4) as f32);
    let nodes: Vec<_> =
        (0..parts).map(|nth| NodeData::new("").mesh(0).transform(place(nth))).collect();
    baked(Baker::new(&[pile.data()]).nodes(&nodes).layout(Layout::Fast))
}

#[test]
fn a_buffer_of_any_length_gets_the_first_hits_of_a_sorted_list_without_repeats() {
    let mut random = Random(1);
    for parts in [1, 2, 5, 9] {
        let scene = scene_of(piles(&mut random, parts), &[Affine3::IDENTITY; 3]);
        let seen = RefCell::new(Vec::new());
        scene.pick(Query::new(down(0.0, 0.0)).filter(&|hit| {
            seen.borrow_mut().push(*hit);
            false
        }));
        let (mut seen, mut expected) = (seen.into_inner(), Vec::<Hit>::new());
        seen.sort_by_key(|hit| {
            (hit.distance.to_bits(), hit.instance.index(), hit.part, hit.triangle)
        });
        let rim = |hit: &Hit| {
            (hit.barycentric.min_element() == 0.0).then_some((hit.instance, hit.part, hit.distance))
        };
        for hit in &seen {
            if rim(hit).is_none() || expected.iter().all(|other| rim(other) != rim(hit)) {
                expected.push(*hit);
            }
        }
        assert!(parts < 5 || (50..seen.len()).contains(&expected.len()));
        for (len, kernel) in
            (0..expected.len() + 3).flat_map(|len| Kernel::available().map(move |it| (len, it)))
        {
            let mut buffer = vec![Hit::EMPTY; len];
            let hits = scene.pick_all(Query::new(down(0.0, 0.0)).kernel(kernel), &mut buffer);
            assert_eq!(*hits, expected[..len.min(expected.len())]);
            assert_eq!(hits.overflowed(), len < expected.len());
        }
    }
}

#[test]
fn a_buffer_of_any_length_gets_the_first_touches() {
    let scene = scene_of(piles(&mut Random(2), 40), &[Affine3::IDENTITY; 2]);
    let view = look_at([0.0, 0.0, 20.0], Vec3::ZERO, Vec3::Y).unwrap();
    let camera = Camera::orthographic(Viewport::new(40.0, 40.0), view, 4.0, 0.0, 30.0).unwrap();
    let finger = Fingertip::new(&camera, [20.0, 20.0], 12.0).unwrap();
    let all = scene.touch_all(finger, &mut [Hit::EMPTY; 90]).to_vec();
    assert!(all.len() == 80 && all[0].offset < all[79].offset);
    assert!(all.is_sorted_by_key(|hit| (
        hit.offset.round(),
        hit.distance,
        hit.instance.index(),
        hit.part
    )));
    for len in 0..=80 {
        let mut buffer = vec![Hit::EMPTY; len];
        let hits = scene.touch_all(finger, &mut buffer);
        assert_eq!((&*hits, hits.overflowed()), (&all[..len], len < 80));
    }
}
