//! Two scenes that have the same triangles in different trees.

use raypick_core::glam::Vec2;
use raypick_core::{Fingertip, FixedScene, Hit, IdPixel, Query, Raster, Region, Snap};
use raypick_testkit::Random;

use super::all_hits;
use super::eye::{Eye, HEIGHT, WIDTH};

/// That every kind of query on the screen gives the same answer in both, from one random camera.
/// Returns how many found something.
#[track_caller]
pub(crate) fn assert_same_on_screen<const N: usize>(
    scenes: [&FixedScene<'_, N>; 2],
    random: &mut Random,
) -> usize {
    let (camera, mut found) = (Eye::random(random).camera, 0);
    for snap in [None, Some(Snap::Vertex), Some(Snap::Edge)] {
        let cursor = Eye::cursor(random, 12.0);
        let finger = Fingertip::new(&camera, cursor, random.between(0.5, 9.0)).unwrap();
        let [a, b] =
            scenes.map(|scene| scene.touch(snap.into_iter().fold(finger, Fingertip::snap)));
        assert_eq!(a, b, "{snap:?}");
        found += usize::from(a.is_some());
        let [a, b] = scenes.map(|scene| scene.touch_all(finger, &mut [Hit::EMPTY; 64]).to_vec());
        assert_eq!(a, b);
        let [a, b] = scenes.map(|scene| all_hits(scene, camera.ray(cursor)));
        assert_eq!(a, b);
    }

    let corners = [(); 5].map(|()| Eye::cursor(random, 0.0).to_array());
    let rectangle = Region::rectangle(&camera, corners[0], corners[1]).unwrap();
    let lasso = Region::lasso(&camera, &corners).unwrap();
    for region in [rectangle, rectangle.crossing(), lasso, lasso.crossing()] {
        let [a, b] = scenes.map(|scene| {
            let mut parts = Vec::new();
            scene.select(region, |instance, part| parts.push((instance, part.id())));
            parts.sort();
            parts
        });
        assert_eq!(a, b);
        found += usize::from(!a.is_empty());
    }

    let [a, b] = scenes.map(|scene| {
        let mut pixels = vec![IdPixel::EMPTY; (WIDTH * HEIGHT) as usize];
        let ids = scene.draw_ids(Query::new(Raster::new(&camera)), &mut pixels).unwrap();
        let centers = (0..WIDTH * HEIGHT).step_by(7).map(|at| [at % WIDTH, at / WIDTH]);
        centers.map(|at| ids.pick(Vec2::from(at.map(|it| it as f32 + 0.5)))).collect::<Vec<_>>()
    });
    a.iter().zip(&b).for_each(|(a, b)| assert_eq!(a, b));
    found
}
