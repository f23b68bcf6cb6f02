//! Baking a mesh, and opening what was baked.

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use raypick::{Baker, Layout, Model};
use raypick_testkit::Mesh;

pub(crate) fn run(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("bake");
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    for triangles in [1_000, 70_000, 1_000_000] {
        let mesh = Mesh::blob(triangles);
        let meshes = [mesh.data()];
        group.throughput(Throughput::Elements(triangles as u64));
        for layout in [Layout::Fast, Layout::Compact] {
            let baker = Baker::new(&meshes).layout(layout);
            let (id, baked) = (
                |work| BenchmarkId::new(format!("{work}{layout:?}"), triangles),
                raypick::bake(baker).unwrap(),
            );
            group.bench_function(id(""), |b| b.iter(|| raypick::bake(baker)));
            group.bench_function(id("open "), |b| b.iter(|| Model::from_bytes(baked.as_bytes())));
        }
        if triangles == 70_000 {
            let baker = Baker::new(&meshes).spheres(16);
            group.bench_function(BenchmarkId::new("16 spheres", triangles), |b| {
                b.iter(|| raypick::bake(baker));
            });
        }
    }
}
