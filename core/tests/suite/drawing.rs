//! Drawing in colour, and in strips. `cross_product` holds each pixel to a ray.

use glam::{Affine3, Vec3};
use raypick_core::{Baker, Camera, Error, FixedScene, IdPixel, NodeData, Part, PartId, Pixel};
use raypick_core::{Query, Raster, Shading, Viewport, look_at};
use raypick_testkit::{Mesh, Random};

use crate::support::eye::Eye;
use crate::support::stage::Stage;
use crate::support::*;

fn picture<'q, P: Pixel, const N: usize>(
    scene: &FixedScene<'_, N>,
    raster: Raster<'q>,
    shading: &Shading<'_>,
) -> Vec<P> {
    let mut pixels = vec![P::from_rgb([1, 2, 3]); raster.pixel_count()];
    scene.draw(raster, shading, &mut pixels, &mut vec![0; raster.pixel_count()]).unwrap();
    pixels
}

/// Three squares in a row, a pixel apart and each three across: red, blue and of no colour.
fn three_squares() -> (FixedScene<'static, 8>, Camera) {
    let square = square();
    let meshes = [[255, 0, 0, 255], [0, 0, 255, 128], [0; 4]].map(|it| square.data().color(it));
    let nodes = [0, 1, 2].map(|nth| {
        let place = shift(4.0 * nth as f32 - 4.0, 0.0, 0.0) * scale(1.5, 1.5, 1.0);
        NodeData::new("").mesh(nth).transform(place)
    });
    let camera =
        Camera::orthographic(Viewport::new(11.0, 5.0), shift(0.0, 0.0, -5.0), 5.0, 1.0, 9.0);
    (scene_of(baked(Baker::new(&meshes).nodes(&nodes)), &[Affine3::IDENTITY]), camera.unwrap())
}

#[test]
fn a_highlight_comes_before_the_callers_colours_and_those_before_the_models() {
    let (scene, camera) = three_squares();
    let (row, id) =
        (Raster::new(&camera).window(2, 2, 7, 1), scene.instances().next().unwrap().id());
    let shown = |shading: Shading<'_>| {
        let pixels: Vec<[u8; 3]> = picture(&scene, row, &shading.flat());
        [pixels[0], pixels[1], pixels[3], pixels[6]]
    };
    assert_eq!(shown(Shading::new()), [[255, 0, 0], [0; 3], [0, 0, 255], [200; 3]]);
    let green = |_, part: &Part<'_>| (part.id() != PartId(0)).then_some([0, 255, 0]);
    let shading = Shading::new().background([9; 3]).colors(&green).highlight(id, PartId(2), [1; 3]);
    assert_eq!(shown(shading), [[255, 0, 0], [9; 3], [0, 255, 0], [1; 3]]);
}

#[test]
fn each_format_holds_the_same_colour() {
    let orange = [0xff, 0x80, 0x08];
    assert_eq!(u16::from_rgb(orange), 0xfc01);
    assert_eq!(<[u8; 2]>::from_rgb(orange), [0xfc, 0x01]);
    assert_eq!(u32::from_rgb(orange), 0xffff_8008);
}

#[test]
fn a_face_is_as_bright_as_it_is_turned_to_the_light() {
    let (mut random, mut shades) = (Random(1), Vec::new());
    for layout in LAYOUTS.repeat(4) {
        let place = Affine3::from_mat3(random.rotation()) * scale(1.0, -0.5, 1.5);
        let scene = scene_of(model_of(&Mesh::cube(), layout), &[place]);
        let view = look_at(random.direction() * 6.0, Vec3::ZERO, Vec3::Y).unwrap();
        let camera = Camera::perspective(Viewport::new(16.0, 16.0), view, 0.7, 1.0, 20.0).unwrap();
        let pixels: Vec<[u8; 3]> = picture(&scene, Raster::new(&camera), &Shading::new());
        for (index, pixel) in pixels.iter().enumerate() {
            let center = [(index % 16) as f32 + 0.5, (index / 16) as f32 + 0.5];
            let Some(hit) = scene.pick(camera.ray(center)) else { continue };
            let cosine = view.transform_vector3(hit.normal).dot(Vec3::new(-0.36, 0.48, 0.8));
            assert_close(pixel[0], 200.0 * (0.35 + 0.65 * cosine.abs()), 2.0);
            shades.push(pixel[0]);
        }
    }
    assert!(shades.iter().any(|it| *it < 110) && shades.iter().any(|it| *it > 180));
}

#[test]
fn strips_of_any_height_make_the_same_picture() {
    let mut random = Random(2);
    for layout in LAYOUTS.repeat(effort(4)) {
        let (stage, eye) = (Stage::random(&mut random, layout), Eye::random(&mut random));
        let raster = Raster::new(&eye.camera).window(3, 5, 90, 61);
        let colors = |_, part: &Part<'_>| Some([255, (19 * part.id().0) as u8, 0]);
        let shading = Shading::new().colors(&colors).flat();
        let whole: Vec<u16> = picture(&stage.scene, raster, &shading);
        assert!(whole.iter().any(|pixel| *pixel != 0));
        for room in [90, 500, 90 * 61, usize::MAX] {
            let strips =
                raster.strips(room).unwrap().inspect(|it| assert!(it.pixel_count() <= room));
            let strips = strips.flat_map(|strip| picture::<u16, _>(&stage.scene, strip, &shading));
            assert!(strips.eq(whole.iter().copied()));
        }
    }
}

#[test]
fn a_short_buffer_is_refused_with_what_is_needed_and_left_as_it_was() {
    let (scene, camera) = three_squares();
    let (raster, mut pixels) = (Raster::new(&camera), [7_u16; 55]);
    let refused = scene.draw(Query::new(raster), &Shading::new(), &mut pixels, &mut [0; 54]);
    assert_eq!((refused, pixels), (Err(Error::BufferSize { needed: 55, given: 54 }), [7; 55]));
    assert_eq!(raster.strips(10).err(), Some(Error::BufferSize { needed: 11, given: 10 }));
    assert_eq!(raster.window(0, 0, 5, 0).strips(5).unwrap().count(), 0);
}

#[test]
fn an_empty_id_pixel_comes_after_every_other() {
    let ((scene, camera), mut pixels) = (three_squares(), [IdPixel::EMPTY; 2]);
    scene.draw_ids(Raster::new(&camera).window(2, 2, 2, 1), &mut pixels).unwrap();
    assert!(pixels[0] < pixels[1] && pixels[1] == IdPixel::EMPTY);
}

#[cfg(feature = "embedded-graphics")]
#[test]
fn a_display_is_given_the_picture_and_its_failure_is_reported() {
    use embedded_graphics_core::pixelcolor::{IntoStorage, Rgb565};
    use embedded_graphics_core::prelude::*;
    use raypick_core::DrawError;

    struct Display(Vec<u16>);
    impl OriginDimensions for Display {
        fn size(&self) -> Size {
            Size::new(11, 5)
        }
    }
    impl DrawTarget for Display {
        type Color = Rgb565;
        type Error = Point;

        fn draw_iter<I>(&mut self, pixels: I) -> Result<(), Point>
        where
            I: IntoIterator<Item = Pixel<Rgb565>>,
        {
            pixels.into_iter().try_for_each(|Pixel(at, color)| {
                *self.0.get_mut((at.y * 11 + at.x) as usize).ok_or(at)? = color.into_storage();
                Ok(())
            })
        }
    }

    let ((scene, camera), shading) = (three_squares(), Shading::new().flat());
    let (raster, mut display) = (Raster::new(&camera), Display(vec![1; 55]));
    let mut draw = |raster, room| {
        scene.draw_to(&mut display, raster, &shading, &mut vec![Rgb565::RED; room], &mut [0; 25])
    };
    assert_eq!(draw(raster.window(0, 5, 11, 1), 25), Err(DrawError::Display(Point::new(0, 5))));
    assert_eq!(draw(raster, 9), Err(DrawError::Scene(Error::BufferSize { needed: 11, given: 9 })));
    assert_eq!(draw(raster, 25), Ok(()));
    // The grey differs, since embedded-graphics rounds its colours.
    let expected: Vec<u16> = picture(&scene, raster, &shading);
    assert!(display.0.iter().zip(expected).all(|(shown, it)| shown.abs_diff(it) <= 0x0821));
    assert_eq!([display.0[0], display.0[23], display.0[27]], [0, 0xf800, 0x001f]);
}
