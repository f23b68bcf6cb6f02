//! Bounding spheres, and sets of them.

use raypick_core::glam::Affine3;
use raypick_core::{Baker, Layout, Query, Ray, Sphere};
use raypick_testkit::{Mesh, Random};

use crate::support::stage::Stage;
use crate::support::*;

#[test]
fn each_triangle_is_inside_a_sphere_and_no_ray_misses_them() {
    let mut random = Random(1);
    for (layout, count) in
        [(Layout::Fast, 1), (Layout::Compact, 1), (Layout::Fast, 3), (Layout::Compact, effort(16))]
    {
        let stage = Stage::random_with(&mut random, layout, |baker| baker.spheres(count));
        let parts =
            || stage.scene.instances().flat_map(|it| it.parts().map(move |part| (it.id(), part)));
        for (_, part) in parts() {
            let spheres: Vec<_> = part.spheres().collect();
            assert!((1..=count).contains(&spheres.len()));
            for (_, triangle) in part.triangles() {
                let holds = |it: &Sphere| {
                    triangle.corners.iter().all(|p| p.distance(it.center) <= it.radius)
                };
                assert!(spheres.iter().any(holds), "{triangle:?} is in none of {spheres:?}");
            }
        }

        let mut exact_hits = 0;
        for _ in 0..effort(300) {
            let ray =
                stage.aim(&mut random).within(random.between(0.0, 2.0), random.between(5.0, 30.0));
            let rough = all_hits(&stage.scene, Query::new(ray).spheres().cull_back());
            let met = |key| {
                rough.iter().find(|hit| (hit.instance, hit.part) == key).map(|hit| hit.distance)
            };
            for exact in all_hits(&stage.scene, ray) {
                assert!(
                    met((exact.instance, exact.part)).is_some_and(|rough| rough <= exact.distance),
                    "{exact:?}"
                );
                exact_hits += 1;
            }
            // Each part once, as trying all its spheres would find it.
            let mut expected = 0;
            for (id, part) in parts() {
                let nearest = |margin: f32| {
                    let grown = part.spheres().map(|it| Sphere::new(it.center, it.radius + margin));
                    grown.filter_map(|sphere| sphere.intersect(&ray)).fold(f32::INFINITY, f32::min)
                };
                let found = met((id, part.id())).unwrap_or(f32::INFINITY);
                assert!((nearest(1e-4)..=nearest(0.0)).contains(&found), "{part:?} at {found}");
                expected += usize::from(found.is_finite());
            }
            assert!(rough.len() == expected && rough.iter().all(|hit| hit.triangle.is_none()));
        }
        assert!(exact_hits > effort(300));
    }
}

#[test]
fn a_model_of_spheres_alone_is_small_and_never_misses_its_source() {
    let mut random = Random(2);
    let mut stage =
        Stage::random_with(&mut random, Layout::Fast, |baker| baker.spheres(2).spheres_only());
    stage.reference.faces.retain(|face| face.width() > 0.0);
    for face in stage.reference.faces.iter().step_by(400 / effort(100)) {
        let (corner, direction) = (face.corners[0].as_vec3(), random.direction());
        let hits = all_hits(&stage.scene, Ray::new(corner - direction * 20.0, direction).unwrap());
        assert!(
            hits.iter().any(|hit| reference::part_of(hit) == face.part && hit.distance <= 20.0),
            "{face:?}"
        );
    }
    for ray in (0..effort(400)).map(|_| stage.aim(&mut random)) {
        assert_eq!(all_hits(&stage.scene, ray), all_hits(&stage.scene, Query::new(ray).spheres()));
    }
    let model = baked(Baker::new(&[Mesh::blob(300).data()]).spheres(4).spheres_only());
    assert!(model.as_bytes().len() < 1200 && model.sphere_count() == 4, "{model:?}");
    assert!(model.parts().all(|part| part.layout().is_none() && part.triangles().count() == 0));
}

#[test]
fn a_set_gives_fewer_false_hits_than_one_sphere() {
    let (mut random, rod) = (Random(3), Mesh::blob(200).map(|p| p.with_x(p.x * 5.0)));
    let around = Mesh::cube().map(|p| p * 5.0).bounds();
    let rays: Vec<_> = (0..2000).map(|_| random.ray_at(&around)).collect();
    let [one, set] = [1, 8].map(|count| {
        let scene = scene_of(baked(Baker::new(&[rod.data()]).spheres(count)), &[Affine3::IDENTITY]);
        rays.iter()
            .filter(|ray| scene.pick_any(Query::new(**ray).spheres()) && !scene.pick_any(**ray))
            .count()
    });
    assert!(3 * set < one, "{set} false hits against {one}");
}
