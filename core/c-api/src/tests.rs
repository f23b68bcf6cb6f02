//! The C functions give the core's answers to the bit, and refuse bad input. `tests/interface.c`
//! calls each of them through the header.
#![allow(clippy::undocumented_unsafe_blocks, reason = "each passes an array with its own length")]

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ptr::{from_mut, from_ref, null, null_mut};
use std::vec;
use std::vec::Vec;

use raypick_core::glam::{Affine3, Vec3};
use raypick_core::{Baker, MeshData, Raster, Snap, Viewport, look_at};
use raypick_core::{Camera, Fingertip, FixedScene, Hit, Layout, Matrix, NodeId, Plane, Query};
use raypick_testkit::{Limb, Random, bake};

use crate::{camera::*, hit::*, id_buffer::*, model::*, options::*, pick::*};
use crate::{pose::*, scene::*, select::*, shapes::*, status::*, triangles::*, visibility::*};

const BONES: u32 = 3;
const SKINNED: NodeId = NodeId(BONES);
const INSTANCES: usize = 20;

/// The result of a function, or the status that it gave instead.
fn get<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> i32) -> core::result::Result<T, i32> {
    let mut out = MaybeUninit::uninit();
    let status = call(Some(&mut out));
    if status == RAYPICK_OK { Ok(unsafe { out.assume_init() }) } else { Err(status) }
}

fn floats(matrix: Affine3) -> [f32; 16] {
    matrix.into_mat4().to_cols_array()
}

fn change(kind: u32, node: u32, values: &[f32]) -> RaypickPoseChange {
    RaypickPoseChange { kind, node, values: values.as_ptr(), value_count: values.len() }
}

fn leak(len: usize) -> &'static mut [u8] {
    vec![0xa5; len].leak()
}

/// One scene of posed limbs, made through both interfaces.
struct Twins {
    c: &'static mut RaypickScene,
    c_camera: RaypickCamera,
    rust: FixedScene<'static, INSTANCES>,
    camera: Camera,
    first: RaypickInstance,
    /// C's id for each index. The two scenes' ids differ in all else.
    ids: Vec<RaypickInstance>,
}

impl Twins {
    fn new(layout: Layout) -> Self {
        let limb = Limb::new(BONES, 8, 6);
        let swell: Vec<_> = limb.mesh.positions.iter().map(|at| [at.x, 0.0, at.z]).collect();
        let targets = [swell.as_slice()];
        let data = limb.data().morph_targets(&targets);
        let baked = limb.with_baker_of(data, |baker| bake(baker.layout(layout))).unwrap();
        let bytes: &[u8] = baked.as_bytes().to_vec().leak();
        let model = Model::from_bytes(bytes).unwrap();
        let c_model =
            get(|out| unsafe { raypick_model_open(bytes.as_ptr().cast(), bytes.len(), out) });

        let view = look_at([1.0, 2.0, 12.0], Vec3::ZERO, Vec3::Y).unwrap();
        let camera = Camera::perspective(Viewport::new(64.0, 48.0), view, 0.8, 0.5, 50.0).unwrap();
        let viewport = RaypickViewport { x: 0.0, y: 0.0, width: 64.0, height: 48.0 };
        let c_camera = get(|out| {
            raypick_camera_perspective(Some(&viewport), Some(&floats(view)), 0.8, 0.5, 50.0, out)
        });

        let size = RAYPICK_SCENE_BASE_BYTES + INSTANCES * RAYPICK_INSTANCE_BYTES;
        let memory = leak(size).as_mut_ptr().cast();
        let c = get(|out| unsafe { raypick_scene_init(memory, size, INSTANCES as u32, out) });
        let (c, c_camera) = (unsafe { &mut *c.unwrap() }, c_camera.unwrap());
        let mut twins =
            Self { c, c_camera, rust: FixedScene::new(), camera, first: 0, ids: vec![] };
        let mut random = Random(1);
        (0..INSTANCES).for_each(|_| twins.add(&limb, model, &c_model.unwrap(), &mut random));
        twins.first = twins.ids[0];
        twins
    }

    fn add(&mut self, limb: &Limb, model: Model, c_model: &RaypickModel, random: &mut Random) {
        let place = Affine3::from_mat3_translation(random.rotation(), random.in_cube(3.0));
        let (bones, weight) = (limb.bent(random, 1.0), [random.between(-0.5, 1.0)]);
        let (tip, len) = (Affine3::from_translation(Vec3::Y * 2.0), model.pose_len());

        let id = self.rust.insert(model, place).unwrap();
        self.rust.set_pose_buffer(id, leak(len)).unwrap();
        let posed = self.rust.pose(id, |pose| {
            (0..).zip(&bones).try_for_each(|(bone, to)| pose.set_local(NodeId(bone), *to))?;
            pose.set_in_model(NodeId(2), tip)?;
            pose.set_morph_weights(SKINNED, &weight)
        });
        posed.unwrap();

        let c = &mut *self.c;
        let c_id =
            get(|out| raypick_scene_insert(Some(c), Some(c_model), Some(&floats(place)), out));
        let c_id = c_id.unwrap();
        assert_eq!(c_id as u32 as usize, id.index());
        self.ids.push(c_id);
        let buffer = leak(len).as_mut_ptr().cast();
        assert_eq!(unsafe { raypick_scene_set_pose_buffer(Some(c), c_id, buffer, len) }, 0);
        let (bones, tip): (Vec<_>, _) = (bones.into_iter().flat_map(floats).collect(), floats(tip));
        let changes = [
            change(RAYPICK_POSE_LOCAL, 0, &bones),
            change(RAYPICK_POSE_IN_MODEL, 2, &tip),
            change(RAYPICK_POSE_MORPH_WEIGHTS, SKINNED.0, &weight),
        ];
        assert_eq!(unsafe { raypick_scene_pose(Some(c), c_id, changes.as_ptr(), 3) }, 0);
    }

    /// What C should give for a hit in the Rust scene.
    fn c_hit(&self, hit: &Hit) -> RaypickHit {
        let mut converted = RaypickHit::new(hit);
        converted.instance = self.ids[hit.instance.index()];
        converted
    }

    fn ray(&self, [x, y]: [f32; 2]) -> RaypickRay {
        get(|out| raypick_camera_ray(Some(&self.c_camera), x, y, out)).unwrap()
    }

    fn pose(&mut self, change: RaypickPoseChange) -> i32 {
        unsafe { raypick_scene_pose(Some(self.c), self.first, &change, 1) }
    }
}

/// Compares a query at many cursors, a fair share of which must hit.
fn agree(
    c: impl Fn(&Twins, [f32; 2]) -> core::result::Result<RaypickHit, i32>,
    rust: impl Fn(&Twins, [f32; 2]) -> Option<Hit>,
) {
    for layout in [Layout::Fast, Layout::Compact] {
        let (twins, mut random, mut hits) = (Twins::new(layout), Random(2), 0);
        for _ in 0..200 {
            let cursor = [random.between(12.0, 52.0), random.between(4.0, 44.0)];
            let expected = rust(&twins, cursor).map(|hit| twins.c_hit(&hit));
            assert_eq!(c(&twins, cursor), expected.ok_or(RAYPICK_NOTHING));
            hits += usize::from(expected.is_some());
        }
        assert!(hits > 20, "only {hits} hits");
    }
}

#[test]
fn a_pick_has_the_cores_bits() {
    agree(
        |it, at| get(|out| unsafe { raypick_pick(Some(it.c), Some(&it.ray(at)), None, out) }),
        |it, at| it.rust.pick(it.camera.ray(at)),
    );
}

#[test]
fn clip_planes_of_any_number_and_any_length_of_normal_have_the_cores_bits() {
    let lengths = [7.0, 1e-44, 3e38, 1e-3];
    for (count, length) in [1, 4, 5, 16, 17, 65, 257, 1025].into_iter().zip(lengths.repeat(2)) {
        // Only the last one cuts anything.
        let mut c_planes =
            vec![RaypickPlane { normal: [length, 0.0, 0.0], point: [-99.0; 3] }; count];
        c_planes[count - 1] =
            RaypickPlane { normal: [0.0, length, -length], point: [1.0, 0.0, 0.5] };
        let planes: Vec<_> =
            c_planes.iter().map(|it| Plane::new(it.point, it.normal).unwrap()).collect();
        let (clip_planes, clip_plane_count) = (c_planes.as_ptr(), count);
        let options =
            Some(&RaypickOptions { clip_planes, clip_plane_count, ..RaypickOptions::DEFAULT });
        agree(
            |it, [x, y]| {
                get(|out| unsafe {
                    raypick_touch(Some(it.c), Some(&it.c_camera), x, y, 2.0, options, out)
                })
            },
            |it, at| {
                let finger = Fingertip::new(&it.camera, at, 2.0).unwrap();
                it.rust.touch(Query::new(finger).clip_planes(&planes))
            },
        );
    }
}

#[test]
fn clip_planes_past_the_limit_are_refused() {
    let twins = Twins::new(Layout::Fast);
    let planes = vec![RaypickPlane { normal: [1.0; 3], point: [99.0; 3] }; 4097];
    let statuses = [4096, 4097].map(|clip_plane_count| {
        let clip_planes = planes.as_ptr();
        let options = RaypickOptions { clip_planes, clip_plane_count, ..RaypickOptions::DEFAULT };
        unsafe { raypick_pick_any(Some(twins.c), Some(&twins.ray([32.0, 24.0])), Some(&options)) }
    });
    assert_eq!(statuses, [RAYPICK_NOTHING, RAYPICK_ERROR_SIZE]);
}

#[test]
fn each_way_of_snapping_has_the_cores_bits() {
    let (vertex, edge) = (RAYPICK_SNAP_VERTEX, RAYPICK_SNAP_EDGE);
    for (flags, snap) in
        [(vertex, Snap::Vertex), (edge, Snap::Edge), (vertex | edge, Snap::VertexOrEdge)]
    {
        let options = Some(&RaypickOptions { flags, ..RaypickOptions::DEFAULT });
        agree(
            |it, [x, y]| {
                get(|out| unsafe {
                    raypick_touch(Some(it.c), Some(&it.c_camera), x, y, 1.0, options, out)
                })
            },
            |it, at| it.rust.touch(Fingertip::new(&it.camera, at, 1.0).unwrap().snap(snap)),
        );
    }
}

#[test]
fn an_id_buffer_fits_its_stated_size_at_any_alignment() {
    const SIZE: usize = RAYPICK_ID_BUFFER_BASE_BYTES + RAYPICK_ID_PIXEL_BYTES;
    agree(
        |it, [x, y]| {
            let window = RaypickWindow { x: x as u32, y: y as u32, width: 1, height: 1 };
            let mut memory = [0_u8; SIZE + 64];
            let memory = memory[x as usize..].as_mut_ptr().cast();
            let (scene, camera) = (from_ref(&*it.c), Some(&it.c_camera));
            let draw = |size| {
                get(|out| unsafe {
                    raypick_draw_ids(scene, camera, Some(&window), None, memory, size, out)
                })
            };
            assert_eq!(draw(SIZE - 1), Err(RAYPICK_ERROR_SIZE));
            let buffer = unsafe { draw(SIZE)?.as_ref() };
            get(|out| unsafe { raypick_id_buffer_pick(buffer, x, y, out) })
        },
        |it, [x, y]| {
            let raster = Raster::new(&it.camera).window(x as u32, y as u32, 1, 1);
            it.rust.draw_ids(raster, &mut [Default::default()]).unwrap().pick([x, y])
        },
    );
}

#[test]
fn an_id_buffer_is_stale_once_its_scene_changes_or_starts_again() {
    const SCENE: usize = RAYPICK_SCENE_BASE_BYTES + RAYPICK_INSTANCE_BYTES;
    const IDS: usize = RAYPICK_ID_BUFFER_BASE_BYTES + RAYPICK_ID_PIXEL_BYTES;
    let meshes = [MeshData::new(&[[-9.0, -9.0, -2.0], [9.0, -9.0, -2.0], [0.0, 9.0, -2.0]])];
    let baked = bake(Baker::new(&meshes)).unwrap();
    let (bytes, identity) = (baked.as_bytes(), Some(&floats(Affine3::IDENTITY)));
    let model = get(|out| unsafe { raypick_model_open(bytes.as_ptr().cast(), bytes.len(), out) });
    let viewport = Some(&RaypickViewport { x: 0.0, y: 0.0, width: 1.0, height: 1.0 });
    let camera = get(|out| raypick_camera_perspective(viewport, identity, 1.0, 1.0, 9.0, out));
    let (model, camera) = (Some(&model.unwrap()), Some(&camera.unwrap()));
    let window = Some(&RaypickWindow { x: 0, y: 0, width: 1, height: 1 });
    let mut memory = ([0_u8; SCENE], [0_u8; IDS]);
    let (for_scene, for_ids) = (memory.0.as_mut_ptr().cast(), memory.1.as_mut_ptr().cast());

    let start = || {
        let scene = get(|out| unsafe { raypick_scene_init(for_scene, SCENE, 1, out) }).unwrap();
        let id = get(|out| raypick_scene_insert(unsafe { scene.as_mut() }, model, identity, out));
        (scene, id.unwrap())
    };
    let draw = |scene| {
        get(|out| unsafe { raypick_draw_ids(scene, camera, window, None, for_ids, IDS, out) })
    };
    let seen = |buffer: *const RaypickIdBuffer| {
        let hit = get(|out| unsafe { raypick_id_buffer_pick(buffer.as_ref(), 0.5, 0.5, out) });
        hit.map(|hit| hit.instance)
    };
    let (scene, id) = start();
    let buffer = draw(scene).unwrap();
    assert_eq!(seen(buffer), Ok(id));
    assert_eq!(raypick_scene_set_visible(unsafe { scene.as_mut() }, id, true), RAYPICK_OK);
    assert_eq!(seen(buffer), Err(RAYPICK_ERROR_STALE));

    // The new scene has had as many changes as the old one.
    let buffer = draw(start().0).unwrap();
    start();
    assert_eq!(seen(buffer), Err(RAYPICK_ERROR_STALE));
}

#[test]
fn lists_of_hits_are_converted_in_place() {
    let (twins, mut statuses) = (Twins::new(Layout::Fast), Vec::new());
    for (x, capacity) in (0..64).flat_map(|x| (0..8).map(move |capacity| (x as f32, capacity))) {
        let mut buffer = vec![Hit::EMPTY; capacity];
        let expected = twins.rust.pick_all(twins.camera.ray([x, 22.0]), &mut buffer);

        let guard = RaypickHit::new(&Hit::EMPTY);
        let (mut hits, mut count) = (vec![guard; capacity + 1], MaybeUninit::new(99));
        let (ray, first) = (twins.ray([x, 22.0]), hits.as_mut_ptr());
        let status = unsafe {
            raypick_pick_all(Some(twins.c), Some(&ray), None, first, capacity, Some(&mut count))
        };
        let listed = &hits[..unsafe { count.assume_init() }];
        assert_eq!(listed, expected.iter().map(|hit| twins.c_hit(hit)).collect::<Vec<_>>());
        assert_eq!((status == RAYPICK_MORE, hits[capacity]), (expected.overflowed(), guard));
        statuses.push(status);
    }
    assert!([RAYPICK_OK, RAYPICK_NOTHING, RAYPICK_MORE].iter().all(|it| statuses.contains(it)));
}

#[test]
fn a_scene_fits_its_stated_size_at_any_alignment() {
    for (capacity, offset) in [0, 1, 9, 1000].into_iter().flat_map(|n| (0..16).map(move |o| (n, o)))
    {
        let size = RAYPICK_SCENE_BASE_BYTES + capacity as usize * RAYPICK_INSTANCE_BYTES;
        let mut memory = vec![0xa5_u8; offset + size + 1];
        let start = memory[offset..].as_mut_ptr().cast();
        let init = |size| get(|out| unsafe { raypick_scene_init(start, size, capacity, out) });
        assert_eq!(init(size - 1), Err(RAYPICK_ERROR_SIZE));
        assert!(init(size).is_ok());
        assert_eq!(memory.last(), Some(&0xa5));
    }
    let huge =
        get(|out| unsafe { raypick_scene_init(leak(9).as_mut_ptr().cast(), 9, u32::MAX, out) });
    assert_eq!(huge, Err(RAYPICK_ERROR_SIZE));
    assert_eq!(
        get(|out| unsafe { raypick_scene_init(null_mut(), 999, 1, out) }),
        Err(RAYPICK_ERROR_NULL)
    );
}

#[test]
fn a_small_scene_answers_as_any_other_through_its_edits() {
    let model = open(baked(MeshData::new(&CORNERS)));
    let capacity = RAYPICK_SMALL_SCENE_CAPACITY;
    let size = RAYPICK_SCENE_BASE_BYTES + capacity as usize * RAYPICK_INSTANCE_BYTES;
    let [small, other] = [raypick_scene_init_small, raypick_scene_init].map(|init| {
        let memory = leak(size).as_mut_ptr().cast();
        let scene = unsafe { &mut *get(|out| init(memory, size, capacity, out)).unwrap() };
        let (mut random, mut ids, mut answers) = (Random(3), vec![], vec![]);
        for _ in 0..300 {
            let place = floats(Affine3::from_translation(random.in_cube(2.0)));
            let inserted =
                get(|out| raypick_scene_insert(Some(scene), Some(&model), Some(&place), out));
            assert_eq!(inserted.err(), (ids.len() == 8).then_some(RAYPICK_ERROR_FULL));
            ids.extend(inserted);
            let (nth, place) =
                (random.below(ids.len()), Affine3::from_translation(random.in_cube(2.0)));
            let status = match random.below(2) {
                0 => raypick_scene_remove(Some(scene), ids.swap_remove(nth)),
                _ => raypick_scene_set_transform(Some(scene), ids[nth], Some(&floats(place))),
            };
            assert_eq!(status, RAYPICK_OK);
            let origin = (random.in_cube(1.0) + Vec3::Z * 9.0).into();
            let ray = RaypickRay { origin, direction: [0.0, 0.0, -1.0], start: 0.0, end: 99.0 };
            let hit = get(|out| unsafe { raypick_pick(Some(scene), Some(&ray), None, out) });
            answers.push(hit.map(|hit| (hit.instance as u32, hit.point)));
        }
        answers
    });
    assert_eq!(small, other);
    assert!(small.iter().flatten().count() > 100);
}

const CORNERS: [[f32; 3]; 3] = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]];

fn baked(mesh: MeshData<'_>) -> &'static [u8] {
    bake(Baker::new(&[mesh])).unwrap().as_bytes().to_vec().leak()
}

fn open(bytes: &'static [u8]) -> RaypickModel {
    get(|out| unsafe { raypick_model_open(bytes.as_ptr().cast(), bytes.len(), out) }).unwrap()
}

/// The status, and the triangles of an instance's first part until there are `most`.
fn triangles(twins: &Twins, id: RaypickInstance, most: usize) -> (i32, Vec<RaypickTriangle>) {
    type List = (usize, Vec<RaypickTriangle>);
    unsafe extern "C" fn add(triangle: *const RaypickTriangle, list: *mut c_void) -> bool {
        let (most, list) = unsafe { &mut *list.cast::<List>() };
        list.push(unsafe { *triangle });
        list.len() < *most
    }
    let mut list: List = (most, vec![]);
    let context = from_mut(&mut list).cast();
    (unsafe { raypick_scene_triangles(Some(twins.c), id, 0, Some(add), context) }, list.1)
}

#[test]
fn posed_triangles_have_the_cores_bits_and_can_be_stopped() {
    for layout in [Layout::Fast, Layout::Compact] {
        let twins = Twins::new(layout);
        let part = twins.rust.instances().next().unwrap().parts().next().unwrap();
        let expected: Vec<_> = part.triangles().map(|(index, it)| (index, it.corners)).collect();
        for (most, status) in [(5, RAYPICK_MORE), (expected.len(), RAYPICK_OK)] {
            let (got, list) = triangles(&twins, twins.first, most);
            let list: Vec<_> =
                list.iter().map(|it| (it.index, it.corners.map(Vec3::from))).collect();
            assert_eq!((got, list.as_slice()), (status, &expected[..most]));
        }
    }
}

#[test]
fn triangles_say_when_they_are_mirrored() {
    let twins = Twins::new(Layout::Fast);
    for (x, flags) in [(1.0, 0), (-1.0, RAYPICK_TRIANGLE_MIRRORED)] {
        let place = floats(Affine3::from_scale(Vec3::new(x, 1.0, 1.0)));
        assert_eq!(raypick_scene_set_transform(Some(twins.c), twins.first, Some(&place)), 0);
        assert_eq!(triangles(&twins, twins.first, 1).1[0].flags, flags);
    }
    assert_eq!(triangles(&twins, 0, 1), (RAYPICK_ERROR_STALE, vec![]));
}

#[test]
fn a_part_has_the_colour_that_it_was_baked_with() {
    let color = |mesh| get(|out| raypick_model_part_color(Some(&open(baked(mesh))), 0, out));
    assert_eq!(color(MeshData::new(&CORNERS).color([1, 2, 3, 4])), Ok([1, 2, 3, 4]));
    assert_eq!(color(MeshData::new(&CORNERS)), Err(RAYPICK_NOTHING));
}

#[test]
fn bad_changes_to_a_pose_are_refused() {
    let mut twins = Twins::new(Layout::Compact);
    let two = [floats(Affine3::IDENTITY); 2].concat();
    let without_values =
        RaypickPoseChange { values: null(), ..change(RAYPICK_POSE_LOCAL, 0, &two) };
    for (change, status) in [
        (change(0, 0, &two), RAYPICK_ERROR_ARGUMENT),
        (change(RAYPICK_POSE_LOCAL, 0, &[f32::NAN; 16]), RAYPICK_ERROR_ARGUMENT),
        (change(RAYPICK_POSE_LOCAL, 0, &two[..17]), RAYPICK_ERROR_SIZE),
        (change(RAYPICK_POSE_LOCAL, 0, &[]), RAYPICK_ERROR_SIZE),
        (change(RAYPICK_POSE_IN_MODEL, SKINNED.0, &two), RAYPICK_ERROR_NOT_FOUND),
        (change(RAYPICK_POSE_IN_MODEL, u32::MAX, &two), RAYPICK_ERROR_NOT_FOUND),
        (change(RAYPICK_POSE_MORPH_WEIGHTS, SKINNED.0, &[0.0; 2]), RAYPICK_ERROR_SIZE),
        (without_values, RAYPICK_ERROR_NULL),
    ] {
        assert_eq!(twins.pose(change), status, "{change:?}");
    }
}

#[test]
fn a_reset_goes_back_to_rest() {
    let mut twins = Twins::new(Layout::Compact);
    let bone = |twins: &Twins, node| {
        get(|out| raypick_scene_node_transform(Some(twins.c), twins.first, node, out)).unwrap()
    };
    let place = floats(twins.rust.instances().next().unwrap().transform());
    assert_ne!(bone(&twins, 0), place);
    assert_eq!(twins.pose(change(RAYPICK_POSE_RESET, 0, &[])), RAYPICK_OK);
    assert_eq!(bone(&twins, 0), place);
}

#[test]
fn bad_queries_are_errors_and_not_misses() {
    let twins = Twins::new(Layout::Fast);
    let (scene, camera, ray) = (Some(&*twins.c), Some(&twins.c_camera), twins.ray([32.0, 24.0]));
    let any = |ray, options| unsafe { raypick_pick_any(scene, Some(&ray), Some(&options)) };
    let plain = RaypickOptions::DEFAULT;
    let flat = [RaypickPlane { normal: [0.0; 3], point: [0.0; 3] }];
    let lasso = |points: &[f32]| {
        let (first, len) = (points.as_ptr(), points.len() / 2);
        get(|out| unsafe {
            raypick_select_lasso(scene, camera, first, len, None, null_mut(), 0, out)
        })
    };
    let arguments = [
        any(RaypickRay { end: 0.0, ..ray }, plain),
        any(RaypickRay { start: f32::NAN, ..ray }, plain),
        any(RaypickRay { direction: [0.0; 3], ..ray }, plain),
        any(ray, RaypickOptions { flags: 1 << 31, ..plain }),
        any(ray, RaypickOptions { reserved: [0, 0, 0, 0, 0, 1], ..plain }),
        any(ray, RaypickOptions { clip_planes: flat.as_ptr(), clip_plane_count: 1, ..plain }),
        get(|out| raypick_camera_ray(camera, f32::NAN, 0.0, out)).unwrap_err(),
        get(|out| unsafe { raypick_touch(scene, camera, 1.0, 1.0, -1.0, None, out) }).unwrap_err(),
        lasso(&[0.0, 0.0, 9.0, 9.0]).unwrap_err(),
        raypick_camera_set_panel(Some(&mut twins.c_camera.clone()), 9.0, 9.0, 45, false),
    ];
    assert_eq!(arguments, [RAYPICK_ERROR_ARGUMENT; 10]);

    let all = |out: Option<&mut _>| unsafe {
        raypick_pick_all(scene, Some(&ray), None, null_mut(), 1, out)
    };
    let nulls = [
        unsafe { raypick_pick_any(None, Some(&ray), None) },
        unsafe { raypick_pick_any(scene, None, None) },
        unsafe { raypick_pick(scene, Some(&ray), None, None) },
        any(ray, RaypickOptions { clip_plane_count: 1, ..plain }),
        get(all).unwrap_err(),
    ];
    assert_eq!(nulls, [RAYPICK_ERROR_NULL; 5]);

    let unset: RaypickCamera = unsafe { core::mem::zeroed() };
    let status = get(|out| raypick_camera_ray(Some(&unset), 0.0, 0.0, out)).unwrap_err();
    assert_eq!(status, RAYPICK_ERROR_UNINITIALIZED);
}

#[test]
fn each_status_has_its_own_text() {
    let statuses = RAYPICK_ERROR_NO_POSE_BUFFER - 1..=RAYPICK_MORE;
    let text = |status| unsafe { core::ffi::CStr::from_ptr(raypick_status_text(status)) };
    let texts: std::collections::HashSet<_> = statuses.clone().map(text).collect();
    assert_eq!(texts.len(), statuses.count());
}
