//! Drawing in colour.

use raypick_core::{InstanceId, Part, PartId, Raster, Shading};

use super::for_each_case;
use crate::support::eye::WIDTH;

fn color_of(instance: InstanceId, part: PartId) -> [u8; 3] {
    [instance.index() as u8, part.0 as u8, 255]
}

#[test]
fn pixels_have_the_colours_of_what_rays_hit() {
    for_each_case(|case, random| {
        let colors = |instance, part: &Part<'_>| Some(color_of(instance, part.id()));
        let (raster, shading) =
            (Raster::new(&case.eye.camera), Shading::new().flat().colors(&colors));
        let (mut picture, mut demands) = (Vec::new(), 0);
        let room = WIDTH as usize * (1 + random.below(40));
        let (mut pixels, mut depths) = (vec![[7; 3]; room], vec![7; room]);
        for strip in raster.strips(room).unwrap() {
            case.rules
                .ask(strip, |it| case.scene.draw(it, &shading, &mut pixels, &mut depths))
                .unwrap();
            picture.extend_from_slice(&pixels[..strip.pixel_count()]);
        }
        assert_eq!(picture.len(), raster.pixel_count());
        for center in (0..80).map(|_| case.cursor(random, 1.0).floor() + 0.5) {
            // Away from every edge, even a tie is broken as for a ray.
            let meetings = case.meetings(&case.eye.sight(center.as_dvec2()));
            if meetings.iter().all(|it| it.is_sure) {
                let hit = case.rules.ask(case.eye.camera.ray(center), |it| case.scene.pick(it));
                let shown = picture[(center.y as u32 * WIDTH + center.x as u32) as usize];
                let expected = hit.map_or([0; 3], |hit| color_of(hit.instance, hit.part));
                assert_eq!(shown, expected, "at {center}: {meetings:?}");
                demands += usize::from(hit.is_some());
            }
        }
        demands
    });
}
