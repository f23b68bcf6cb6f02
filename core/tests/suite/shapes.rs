//! Simple shapes answer every query as a fine mesh of them does, and exactly.

use glam::{Affine3, DVec3, Vec2, Vec3};
use raypick_core::{Aabb, Baker, Fingertip, FixedScene, Flow, Hit, IdPixel, MeshData};
use raypick_core::{Camera, Shading, Viewport, look_at};
use raypick_core::{NodeData, NodeId, Plane, Primitive, Query, Raster, Ray, Region};
use raypick_core::{Shape, ThickRay, Volume};
use raypick_testkit::{Mesh, Random};

use crate::support::rig::solid_transform;
use crate::support::*;

const SHAPES: [Shape; 3] = [
    Shape::Sphere { radius: 0.9 },
    Shape::Cuboid { half_size: Vec3::new(0.4, 1.0, 0.7) },
    Shape::Capsule { half_height: 0.6, radius: 0.5 },
];

/// How far inside a shape its mesh may be.
const FACETS: f32 = 4e-3;

/// A shape on a posed bone, and a mesh of it in the same place.
struct Twins {
    shape: Shape,
    transform: Affine3,
    is_flat: bool,
    exact: FixedScene<'static, 8>,
    meshed: FixedScene<'static, 8>,
    planes: Vec<Plane>,
}

fn mesh_of(shape: Shape) -> Mesh {
    let ball = Mesh::uv_sphere(61, 120);
    match shape {
        Shape::Sphere { radius } => ball.map(|it| it * radius),
        Shape::Cuboid { half_size } => Mesh::cube().map(|it| it * half_size),
        Shape::Capsule { half_height, radius } => {
            ball.map(|it| it * radius + Vec3::Y * half_height.copysign(it.y))
        }
        _ => unreachable!(),
    }
}

/// Turned, stretched, mirrored, sheared and flattened, with up to two clip planes.
fn for_each_twins(check: impl Fn(&Twins, &mut Random)) {
    let mut random = Random(11);
    for shape in SHAPES {
        let mesh = model_of(&mesh_of(shape), LAYOUTS[0]);
        let far = Mesh::cube().map(|it| it + 90.0);
        let meshes = [far.data(), MeshData::shape(shape)];
        let nodes = [
            NodeData::new("body").mesh(0),
            NodeData::new("bone"),
            NodeData::new("hit box").parent(NodeId(1)).mesh(1),
        ];
        for round in 0..effort(45) {
            let model = baked(Baker::new(&meshes).nodes(&nodes).layout(LAYOUTS[round % 2]));
            let squeeze =
                [[1.0; 3], [1.3, 1.0, 0.4], [-1.0, 1.0, 1.0], [1.0, 0.02, 1.0], [1.0, 1.0, 0.0]];
            let turn = |random: &mut Random| Affine3::from_mat3(random.rotation());
            let place = turn(&mut random) * Affine3::from_scale(squeeze[round % 5].into());
            let bone = Affine3::from_translation(random.in_cube(0.3)) * turn(&mut random);
            let mut exact = FixedScene::new();
            let id = exact.insert(model, place).unwrap();
            exact.set_pose_buffer(id, pose_buffer(model)).unwrap();
            exact.pose(id, |pose| pose.set_local(NodeId(1), bone)).unwrap();
            exact.set_node_visible(id, NodeId(0), false).unwrap();
            let plane = |_| Plane::new(random.in_cube(0.3), random.direction()).unwrap();
            let (planes, transform) = ((0..round % 3).map(plane).collect(), place * bone);
            let (meshed, is_flat) = (scene_of(mesh, &[transform]), round % 5 == 4);
            check(&Twins { shape, transform, is_flat, exact, meshed, planes }, &mut random);
        }
    }
}

impl Twins {
    fn query<S>(&self, shape: S) -> Query<'_, S> {
        Query::new(shape).clip_planes(&self.planes)
    }

    /// How far a point is outside the shape, in the shape's own space.
    fn height(&self, point: Vec3) -> f64 {
        let point = self.transform.as_daffine3().inverse().transform_point3(point.as_dvec3());
        match self.shape {
            Shape::Sphere { radius } => point.length() - f64::from(radius),
            Shape::Cuboid { half_size } => (point.abs() - half_size.as_dvec3()).max_element(),
            Shape::Capsule { half_height, radius } => {
                let along = point.y.clamp((-half_height).into(), half_height.into());
                point.distance(DVec3::Y * along) - f64::from(radius)
            }
            _ => unreachable!(),
        }
    }

    /// How far the shape reaches along a direction.
    fn support(&self, direction: Vec3) -> f32 {
        let local = self.transform.matrix3.transpose() * direction;
        direction.dot(self.transform.translation)
            + match self.shape {
                Shape::Sphere { radius } => radius * local.length(),
                Shape::Cuboid { half_size } => half_size.dot(local.abs()),
                Shape::Capsule { half_height, radius } => {
                    radius * local.length() + half_height * local.y.abs()
                }
                _ => unreachable!(),
            }
    }

    /// That a hit is on what is left of the shape.
    #[track_caller]
    fn assert_real(&self, hit: &Hit) {
        assert_eq!((hit.node, hit.triangle), (NodeId(2), None));
        assert_close(hit.normal.length(), 1.0, 1e-5);
        assert!(self.planes.iter().all(|plane| plane.distance_to(hit.point) > -1e-4), "{hit:?}");
        let gap = self.meshed.nearest(Volume::around(hit.point).unwrap()).unwrap().distance;
        assert!(gap < FACETS || (!self.is_flat && self.height(hit.point) < 0.0), "{hit:?}");
    }

    /// Points that are surely in what is left of it.
    fn samples(&self, random: &mut Random) -> Vec<Vec3> {
        let part = self.meshed.instances().flat_map(|it| it.parts()).next().unwrap();
        let corners: Vec<_> = part.triangles().map(|(_, it)| it.corners[0]).collect();
        let sample = |_| {
            let [a, b] = [(); 2].map(|()| corners[random.below(corners.len())]);
            a.lerp(b, random.between(0.0, 1.0)).lerp(self.transform.translation, 0.01)
        };
        let is_kept = |point: &Vec3| self.planes.iter().all(|it| it.distance_to(*point) > 1e-3);
        (0..300).map(sample).filter(is_kept).collect()
    }
}

#[test]
fn a_ray_enters_a_shape_on_its_true_surface() {
    for_each_twins(|twins, random| {
        for target in twins.samples(random).into_iter().take(30) {
            let origin = random.direction() * [0.3, 4.0, 40.0][random.below(3)];
            let ray = Ray::new(origin, target - origin).unwrap();
            let hits = all_hits(&twins.exact, twins.query(ray).cull_back());
            let [hit] = hits[..] else {
                panic!("{hits:?} for {ray:?} at {:?} under {}", twins.shape, twins.transform)
            };
            twins.assert_real(&hit);
            assert!(hit.distance <= origin.distance(target) + 1e-4, "{hit:?}");
            let is_cut = twins.planes.iter().any(|it| it.distance_to(hit.point) < 1e-4);
            if hit.distance > 0.0 && !is_cut && !twins.is_flat {
                assert_close(twins.support(hit.normal), hit.normal.dot(hit.point), 1e-4);
                assert!(hit.normal.dot(ray.direction()) < 1e-3, "{hit:?}");
            }
            let wide = Ray::new(origin, random.in_cube(2.0) - origin).unwrap();
            twins.exact.pick(twins.query(wide)).inspect(|hit| twins.assert_real(hit));
        }
    });
}

#[test]
fn no_point_of_a_shape_is_nearer_than_the_nearest() {
    for_each_twins(|twins, random| {
        let samples = twins.samples(random);
        for _ in 0..6 {
            let point = random.in_cube(1.0) * [0.5, 2.0, 9.0][random.below(3)];
            let query = twins.query(Volume::around(point).unwrap());
            let least = samples.iter().map(|it| it.distance(point));
            let least = least.chain(twins.meshed.nearest(query).map(|it| it.distance));
            let (hit, least) = (twins.exact.nearest(query), least.fold(f32::INFINITY, f32::min));
            assert!(hit.map_or(f32::INFINITY, |it| it.distance) <= least + 1e-4, "{hit:?} {least}");
            let Some(hit) = hit else { continue };
            twins.assert_real(&hit);
            assert_close(hit.distance, hit.point.distance(point), 1e-5);
            if twins.planes.is_empty() && hit.distance > 0.1 {
                let outwards = (point - hit.point).normalize();
                assert_close(twins.support(outwards), outwards.dot(hit.point), 3e-5);
            }
        }
        for sample in samples.iter().take(3) {
            let bounds = Aabb::new(*sample - 1e-3, *sample + random.in_cube(3.0).abs());
            let mut found = 0;
            twins.exact.overlap(twins.query(Volume::cuboid(bounds).unwrap()), |hit| {
                twins.assert_real(hit);
                assert_near(hit.point.clamp(bounds.min, bounds.max), hit.point, 1e-4);
                found += 1;
                Flow::Continue
            });
            assert_eq!(found, 1, "{bounds:?}");
        }
    });
}

#[test]
fn a_ball_stops_where_it_first_touches_a_shape() {
    for_each_twins(|twins, random| {
        let samples = twins.samples(random);
        for _ in 0..6 {
            let (origin, radius) = (random.direction() * 3.0, [0.01, 0.3, 2.0][random.below(3)]);
            let ray = Ray::new(origin, random.in_cube(1.2) - origin).unwrap();
            let query = twins.query(ThickRay::new(ray, radius).unwrap());
            let balls = samples.iter().map(|it| raypick_core::Sphere::new(*it, radius));
            let least = balls.filter_map(|it| it.intersect(&ray));
            let least = least.chain(twins.meshed.sweep(query).map(|it| it.distance));
            let (hit, least) = (twins.exact.sweep(query), least.fold(f32::INFINITY, f32::min));
            assert!(hit.map_or(f32::INFINITY, |it| it.distance) <= least + 1e-3, "{hit:?} {least}");
            let Some(hit) = hit else { continue };
            twins.assert_real(&hit);
            let gap = ray.at(hit.distance).distance(hit.point) - radius;
            assert!(gap < 1e-4 && (gap > -1e-4 || hit.distance == 0.0), "{hit:?} {gap}");
        }
    });
}

fn camera(random: &mut Random) -> Camera {
    let view = look_at(random.direction() * 5.0, Vec3::ZERO, Vec3::Y).unwrap();
    match random.below(2) {
        0 => Camera::perspective(Viewport::new(40.0, 30.0), view, 0.7, 0.1, 20.0).unwrap(),
        _ => Camera::orthographic(Viewport::new(40.0, 30.0), view, 3.6, 0.1, 20.0).unwrap(),
    }
}

#[test]
fn fingers_and_regions_find_the_outline_of_a_shape() {
    for_each_twins(|twins, random| {
        let (camera, samples) = (camera(random), twins.samples(random));
        let seen: Vec<_> = samples.iter().map(|it| camera.project(*it).unwrap()).collect();
        for _ in 0..4 {
            let cursor = Vec2::new(random.between(0.0, 40.0), random.between(0.0, 30.0));
            let query = twins.query(Fingertip::new(&camera, cursor, 60.0).unwrap());
            let least = seen.iter().map(|it| it.distance(cursor));
            let least = least.chain(twins.meshed.touch(query).map(|it| it.offset));
            let (hit, least) = (twins.exact.touch(query), least.fold(f32::INFINITY, f32::min));
            assert!(hit.map_or(f32::INFINITY, |it| it.offset) <= least + 0.02, "{hit:?} {least}");
            let Some(hit) = hit else { continue };
            twins.assert_real(&hit);
            assert_close(hit.offset, camera.project(hit.point).unwrap().distance(cursor), 0.02);

            let selects = |region: Region<'_>| {
                let mut found = false;
                twins.exact.select(twins.query(region), |_, _| found = true);
                found
            };
            let around =
                |half: f32| Region::rectangle(&camera, cursor - half, cursor + half).unwrap();
            assert!(selects(around(hit.offset + 0.05).crossing()) && selects(around(70.0)));
            assert!(hit.offset < 0.5 || !selects(around(0.65 * hit.offset).crossing()));
            let reach =
                seen.iter().map(|it| (*it - cursor).abs().max_element()).fold(0.0, f32::max);
            assert!(reach < 0.1 || !selects(around(reach - 0.05)));
        }
    });
}

#[test]
fn each_pixel_of_ids_and_pictures_shows_what_its_ray_hits() {
    for_each_twins(|twins, random| {
        let camera = camera(random);
        let (raster, mut ids) = (twins.query(Raster::new(&camera)), [IdPixel::EMPTY; 1200]);
        let (ids, mut colors) = (twins.exact.draw_ids(raster, &mut ids).unwrap(), [0_u32; 1200]);
        let shading = Shading::new().background([0; 3]);
        twins.exact.draw(raster, &shading, &mut colors, &mut [0; 1200]).unwrap();
        for (nth, color) in colors.into_iter().enumerate() {
            let cursor = [(nth % 40) as f32 + 0.5, (nth / 40) as f32 + 0.5];
            let hit = twins.exact.pick(twins.query(camera.ray(cursor)));
            assert_eq!((ids.pick(cursor), color & 0xff_ffff != 0), (hit, hit.is_some()));
        }
    });
}

#[test]
fn a_baked_shape_is_read_back_visited_capped_and_bounded() {
    let planes = [Plane::new(Vec3::ZERO, Vec3::NEG_Z).unwrap()];
    for shape in SHAPES {
        let (meshes, place) = ([MeshData::shape(shape)], solid_transform(&mut Random(1), 0.0));
        let model = baked(Baker::new(&meshes).spheres(4).quick());
        let part = model.parts().next().unwrap();
        assert_eq!((part.shape(), part.layout(), part.triangles().count()), (Some(shape), None, 0));
        assert_near(model.bounds().max, mesh_of(shape).bounds().max, 1e-3);

        let (scene, mut shown) = (scene_of(model, &[place]), Shown(Vec::new()));
        scene.visit(&mut shown);
        assert_eq!(shown.0, [Primitive::Shape(shape, place)]);
        let ray = Query::new(down(0.0, 0.0));
        assert_eq!(scene.pick_cap(ray.clip_planes(&planes)).map(|it| it.distance), Some(10.0));
        assert!(scene.pick(ray.spheres()).unwrap().distance <= scene.pick(ray).unwrap().distance);
        assert_eq!(scene_of(model, &[scale(0.0, 0.0, 0.0)]).pick(ray), None);
        let rough = baked(Baker::new(&meshes).spheres_only());
        assert!(rough.parts().all(|it| it.shape().is_none()) && rough.pick(ray).is_some());
    }
}

#[test]
fn a_handle_with_no_thickness_can_be_picked() {
    let plate = Shape::Cuboid { half_size: Vec3::new(1.0, 1.0, 0.0) };
    let model = baked(Baker::new(&[MeshData::shape(plate)]));
    assert_close(model.pick(down(0.99, -0.99)).unwrap().distance, 10.0, 1e-5);
    assert_eq!(model.pick(down(1.01, 0.0)), None);
}

#[test]
fn sizes_that_are_negative_or_not_finite_are_refused() {
    let bake = |mesh: MeshData<'_>| raypick_testkit::bake(Baker::new(&[mesh]));
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        let half_size = Vec3::ONE.with_z(bad);
        let capsule = Shape::Capsule { half_height: bad, radius: 1.0 };
        for shape in [Shape::Sphere { radius: bad }, Shape::Cuboid { half_size }, capsule] {
            assert_refused(bake(MeshData::shape(shape)), "negative");
        }
    }
    assert_refused(bake(MeshData::shape(SHAPES[0]).dynamic()), "a shape");
}
