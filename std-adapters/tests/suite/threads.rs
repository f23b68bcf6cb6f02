//! Threads change no answer.

use rayon::ThreadPoolBuilder;
use raypick::glam::Affine3;
use raypick::{Baker, Layout, Scene};
use raypick_testkit::{Limb, Mesh, Random};

use crate::model_of;

#[test]
fn baking_gives_the_same_bytes_on_any_number_of_threads() {
    let check = |baker: Baker<'_>| {
        let alone = raypick_testkit::bake(baker).unwrap();
        for threads in [2, 5] {
            let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert!(pool.install(|| raypick::bake(baker)).unwrap().as_bytes() == alone.as_bytes());
        }
    };
    let blobs = [40_000, 10, 3000, 300, 9000].map(Mesh::blob);
    let meshes = blobs.each_ref().map(Mesh::data);
    check(Baker::new(&meshes));
    check(Baker::new(&meshes).layout(Layout::Compact));
    check(Baker::new(&meshes[1..4]).spheres(3));
    Limb::new(5, 100, 50).with_baker(check);
}

#[test]
fn a_batch_gives_each_rays_own_hit_in_order() {
    let (mesh, mut scene, mut random) = (Mesh::blob(1000), Scene::new(), Random(1));
    scene.insert(model_of(&mesh), Affine3::IDENTITY).unwrap();
    let bounds = mesh.bounds();
    let rays: Vec<_> = (0..3001).map(|_| random.ray_at(&bounds)).collect();
    let hits = raypick::pick_many(&scene, &rays);
    assert!(rays.iter().map(|ray| scene.pick(*ray)).eq(hits.iter().copied()));
    assert!((1000..2900).contains(&hits.iter().flatten().count()));
    assert_eq!(raypick::pick_many(&scene, &[]), []);
}
