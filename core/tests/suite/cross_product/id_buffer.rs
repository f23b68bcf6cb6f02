//! The ID buffer.

use raypick_core::{Hit, IdPixel, Raster};

use super::for_each_case;

#[test]
fn pixels_show_what_rays_hit() {
    for_each_case(|case, random| {
        let raster = Raster::new(&case.eye.camera);
        let (mut pixels, mut demands) = (vec![IdPixel::EMPTY; raster.pixel_count()], 0);
        let ids = case.rules.ask(raster, |it| case.scene.draw_ids(it, &mut pixels)).unwrap();
        for center in (0..80).map(|_| case.cursor(random, 1.0).floor() + 0.5) {
            let (hit, line) = (ids.pick(center), case.eye.sight(center.as_dvec2()));
            let shown = ids.ids(center.x as u32, center.y as u32);
            assert_eq!(shown, hit.map(|hit| (hit.instance, hit.part)));
            hit.iter().for_each(|hit| case.assert_real(hit, &line, &case.balls));
            let meetings = case.meetings(&line);
            case.assert_first(hit.as_ref(), &meetings);
            case.assert_no_twin(hit.as_ref());
            // Away from every edge, even a tie is broken as for a ray.
            if meetings.iter().all(|it| it.is_sure) {
                let by_ray = case.rules.ask(case.eye.camera.ray(center), |it| case.scene.pick(it));
                let ids = |hit: Hit| (hit.instance, hit.part, hit.triangle);
                assert_eq!(hit.map(ids), by_ray.map(ids), "{meetings:?}");
                demands += usize::from(hit.is_some());
            }
        }
        demands
    });
}
