//! Queries on the picture, each beside the baseline that it is judged by.

use std::collections::HashSet;

use criterion::Criterion;
use raypick::glam::{Affine3, Mat4, Vec2, Vec3};
use raypick::{
    Baker, Camera, Fingertip, IdPixel, Layout, Model, NodeData, Raster, Region, Scene, Snap,
};
use raypick_testkit::{Mesh, Random};

use crate::inputs::{blob, camera_on, cycle};

pub(crate) fn run(criterion: &mut Criterion) {
    let own = std::env::var_os("RAYPICK_MODEL").map(|file| raypick::load(file).unwrap());
    let show = |model: Model| {
        let mut scene = Scene::new();
        scene.insert(model, Affine3::IDENTITY).unwrap();
        (camera_on(&scene.bounds()), scene)
    };
    let (camera, scene) = show(own.clone().unwrap_or_else(|| blob(70_000, Layout::Fast)));
    fingertip(criterion, &scene, &camera);
    id_buffer(criterion, &scene, &camera);
    let (camera, scene) = show(own.unwrap_or_else(assembly));
    select(criterion, &scene, &camera);
}

/// 115 parts of 1,000 triangles.
fn assembly() -> Model {
    let mut random = Random(5);
    let mut part = |_| {
        let place = Affine3::from_mat3_translation(random.rotation(), random.in_cube(5.0));
        NodeData::new("part").mesh(0).transform(place)
    };
    let nodes: Vec<_> = (0..115).map(&mut part).collect();
    raypick::bake(Baker::new(&[Mesh::blob(1_000).data()]).nodes(&nodes)).unwrap()
}

/// Random cursors for which `wanted` holds.
fn cursors(camera: &Camera, wanted: impl Fn(Vec2) -> bool) -> Vec<Vec2> {
    let (mut random, size) = (Random(6), camera.viewport().size());
    let anywhere = (0..1 << 22).map(|_| (random.in_cube(0.5).truncate() + 0.5) * size);
    anywhere.filter(|cursor| wanted(*cursor)).take(1 << 14).collect()
}

fn fingertip(criterion: &mut Criterion, scene: &Scene, camera: &Camera) {
    let finger = |cursor: Vec2| Fingertip::new(camera, cursor, 12.0).unwrap();
    let direct = cursors(camera, |cursor| scene.pick_any(camera.ray(cursor)));
    let near =
        cursors(camera, |cursor| scene.touch(finger(cursor)).is_some_and(|hit| hit.offset > 0.0));

    let mut group = criterion.benchmark_group("screen/fingertip");
    group.bench_function("baseline: pick", |b| cycle(b, &direct, |at| scene.pick(camera.ray(*at))));
    group.bench_function("direct hit", |b| cycle(b, &direct, |at| scene.touch(finger(*at))));
    group.bench_function("near miss", |b| cycle(b, &near, |at| scene.touch(finger(*at))));
    group.bench_function("snap to a vertex", |b| {
        cycle(b, &direct, |at| scene.touch(finger(*at).snap(Snap::Vertex)));
    });
}

fn id_buffer(criterion: &mut Criterion, scene: &Scene, camera: &Camera) {
    let (raster, cursors) =
        (Raster::new(camera), cursors(camera, |at| scene.pick_any(camera.ray(at))));
    let mut pixels = vec![IdPixel::EMPTY; raster.pixel_count()];

    let mut group = criterion.benchmark_group("screen/id buffer");
    group.bench_function("draw", |b| {
        b.iter(|| scene.draw_ids(raster, &mut pixels).unwrap().ids(480, 300));
    });
    let buffer = scene.draw_ids(raster, &mut pixels).unwrap();
    group.bench_function("read", |b| cycle(b, &cursors, |at| buffer.pick(*at)));
    group.bench_function("draw and read one pixel", |b| {
        cycle(b, &cursors, |at| {
            let (window, mut pixel) =
                (raster.window(at.x as u32, at.y as u32, 1, 1), [IdPixel::EMPTY]);
            scene.draw_ids(window, &mut pixel).unwrap().pick(*at)
        });
    });
}

fn select(criterion: &mut Criterion, scene: &Scene, camera: &Camera) {
    // Dragged from one point of the model to another, so that they cut through many parts.
    let corners = cursors(camera, |cursor| scene.pick_any(camera.ray(cursor)));
    let drags = corners.as_chunks::<2>().0;
    let count = |region: Region<'_>| {
        let mut parts = 0;
        scene.select(region, |_, _| parts += 1);
        parts
    };
    let rectangle = |[from, to]: &[Vec2; 2]| Region::rectangle(camera, *from, *to).unwrap();
    let stars: Vec<_> = drags.iter().map(star).collect();

    let mut group = criterion.benchmark_group("screen/select");
    group.bench_function("rectangle, window", |b| cycle(b, drags, |drag| count(rectangle(drag))));
    group.bench_function("rectangle, crossing", |b| {
        cycle(b, drags, |drag| count(rectangle(drag).crossing()));
    });
    group.bench_function("lasso, window", |b| {
        cycle(b, &stars, |star| count(Region::lasso(camera, star).unwrap()));
    });

    let (vertices, matrix) =
        (vertices(scene), Mat4::from_cols_array(&std::array::from_fn(|n| n as f32)));
    let mut projected = Vec::new();
    group.bench_function("baseline: project every vertex", |b| {
        b.iter(|| {
            let matrix = std::hint::black_box(matrix);
            projected.clear();
            projected
                .extend(vertices.iter().map(|vertex| matrix.project_point3(*vertex).truncate()));
            std::hint::black_box(&projected);
        });
    });
}

/// A concave lasso of 32 points, between two corners.
fn star([from, to]: &[Vec2; 2]) -> [[f32; 2]; 32] {
    std::array::from_fn(|nth| {
        let way = Vec2::from_angle(std::f32::consts::TAU * nth as f32 / 32.0);
        (from.midpoint(*to) + way * (to - from) * [0.5, 0.35][nth % 2]).to_array()
    })
}

/// Each part's distinct vertices, in the world.
fn vertices(scene: &Scene) -> Vec<Vec3> {
    let parts = scene.instances().flat_map(|instance| instance.parts());
    let distinct = parts.flat_map(|part| {
        let mut seen = HashSet::new();
        let corners = part.triangles().flat_map(|(_, triangle)| triangle.corners);
        corners.filter(move |corner| seen.insert(corner.to_array().map(f32::to_bits)))
    });
    distinct.collect()
}
