//! A ray against one mesh.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput};
use raypick::glam::Affine3;
use raypick::{Baker, Hit, Kernel, Layout, Query, Ray, Scene};
use raypick_testkit::Mesh;

use crate::inputs::{blob, camera_on, cycle, random_rays};

pub(crate) fn run(criterion: &mut Criterion) {
    by_size(criterion);
    by_kernel(criterion);
    by_query(criterion);
}

fn by_size(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("mesh");
    for triangles in [1_000, 70_000, 1_000_000] {
        for layout in [Layout::Fast, Layout::Compact] {
            let model = blob(triangles, layout);
            let rays = random_rays(&model.bounds());
            let id = BenchmarkId::new(format!("{layout:?}"), triangles);
            group.bench_function(id, |b| cycle(b, &rays, |ray| model.pick(*ray)));
        }
    }
}

fn by_kernel(criterion: &mut Criterion) {
    let model = blob(70_000, Layout::Fast);
    let rays = random_rays(&model.bounds());
    let mut group = criterion.benchmark_group("kernel");
    for kernel in Kernel::available() {
        let pick = |ray: &_| model.pick(Query::new(*ray).kernel(kernel));
        group.bench_function(kernel.name(), |b| cycle(b, &rays, pick));
    }
}

fn by_query(criterion: &mut Criterion) {
    let mesh = Mesh::blob(70_000);
    let scene_with = |spheres| {
        let mut scene = Scene::new();
        let model = raypick::bake(Baker::new(&[mesh.data()]).spheres(spheres)).unwrap();
        scene.insert(model, Affine3::IDENTITY).unwrap();
        scene
    };
    let (scene, rays, mut hits) = (scene_with(1), random_rays(&mesh.bounds()), [Hit::EMPTY; 16]);
    let mut group = criterion.benchmark_group("query");
    group.bench_function("closest", |b| cycle(b, &rays, |ray| scene.pick(*ray)));
    group.bench_function("any", |b| cycle(b, &rays, |ray| scene.pick_any(*ray)));
    group.bench_function("all", |b| cycle(b, &rays, |ray| scene.pick_all(*ray, &mut hits).len()));
    for spheres in [1, 16, 64] {
        let scene = scene_with(spheres);
        let pick = |ray: &_| scene.pick(Query::new(*ray).spheres());
        group.bench_function(BenchmarkId::new("spheres", spheres), |b| cycle(b, &rays, pick));
    }
    group.throughput(Throughput::Elements(rays.len() as u64));
    group.bench_function("batch", |b| b.iter(|| raypick::pick_many(&scene, &rays)));

    let (camera, one_thread) = (
        camera_on(&mesh.bounds()),
        rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap(),
    );
    let pixels =
        (0..600_u16).flat_map(|y| (0..960_u16).map(move |x| [x, y].map(|it| f32::from(it) + 0.5)));
    let rows: Vec<_> = pixels.map(|pixel| camera.ray(pixel)).collect();
    group.throughput(Throughput::Elements(rows.len() as u64));
    // A row at a time, so that the system's cost of fresh pages stays out of it.
    let by_row = |cast: &(dyn Fn(&[Ray]) -> Vec<Option<Hit>> + Sync)| {
        one_thread.install(|| rows.chunks(960).for_each(|row| drop(black_box(cast(row)))));
    };
    group.bench_function("rows of pixels, one by one", |b| {
        b.iter(|| by_row(&|rays| rays.iter().map(|ray| scene.pick(*ray)).collect()));
    });
    group.bench_function("rows of pixels, as batches on one thread", |b| {
        b.iter(|| by_row(&|rays| raypick::pick_many(&scene, rays)));
    });
}
