//! Many instances: picking among them, and changing them.

use criterion::{BenchmarkId, Criterion};
use raypick::{Layout, Scene};
use raypick_testkit::{Crowd, Random};

use crate::inputs::{blob, cycle, random_rays};

pub(crate) fn run(criterion: &mut Criterion) {
    let model = blob(6_000, Layout::Fast);
    let mut group = criterion.benchmark_group("scene");
    for copies in [10, 1_000, 100_000] {
        let (mut crowd, mut scene) =
            (Crowd::new(copies, &model.bounds(), &mut Random(3)), Scene::new());
        let mut ids: Vec<_> = scene.edit(|edit| {
            crowd.transforms.iter().map(|at| edit.insert(model.clone(), *at).unwrap()).collect()
        });
        let (rays, order): (_, Vec<_>) = (random_rays(&crowd.bounds), (0..copies).collect());
        let id = |work| BenchmarkId::new(work, copies);

        group.bench_function(id("pick"), |b| cycle(b, &rays, |ray| scene.pick(*ray)));
        group.bench_function(id("move one"), |b| {
            cycle(b, &order, |&copy| {
                crowd.step(copy);
                scene.set_transform(ids[copy], crowd.transforms[copy])
            });
        });
        group.bench_function(id("move all"), |b| {
            b.iter(|| {
                (0..copies).for_each(|copy| crowd.step(copy));
                let mut moves = ids.iter().zip(&crowd.transforms);
                scene.edit(|edit| moves.try_for_each(|(id, at)| edit.set_transform(*id, *at)))
            });
        });
        group.bench_function(id("remove and insert one"), |b| {
            cycle(b, &order, |&copy| {
                let model = scene.remove(ids[copy]).unwrap();
                ids[copy] = scene.insert(model, crowd.transforms[copy]).unwrap();
            });
        });
    }
}
