//! For showing that baked bytes are refused or safe, however they are changed.

use std::hint::black_box;

use raypick_core::glam::{Affine3, Vec3};
use raypick_core::{
    Aabb, Baker, Camera, Error, Fingertip, FixedScene, Hit, IdPixel, Kernel, Layout,
};
use raypick_core::{Element, MeshData, Topology};
use raypick_core::{Model, NodeData, NodeId, Query, Raster, Region, Snap, Viewport, look_at};
use raypick_core::{Plane, Ray, Shape, ThickRay, Volume};

use crate::{Limb, Mesh, Random, bake};

/// Small baked models that between them use every part of the format.
pub fn specimens() -> Vec<Vec<u8>> {
    let (ball, cube, limb) = (Mesh::icosphere(1), Mesh::cube(), Limb::new(3, 4, 4));
    let meshes = [ball.data(), cube.data()];
    let nodes = [
        NodeData::new("flat")
            .mesh(1)
            .parent(NodeId(1))
            .transform(Affine3::from_scale(Vec3::ONE.with_z(0.0))),
        NodeData::new("both").meshes(0..2).transform(Affine3::from_translation(Vec3::X)),
    ];
    let bulge: Vec<_> = limb.mesh.positions.iter().map(|p| [p.x, 0.0, p.z]).collect();
    let targets = [&bulge[..]];
    let styles: [fn(Baker<'_>) -> Baker<'_>; 3] = [
        |baker| baker.layout(Layout::Fast),
        |baker| baker.layout(Layout::Compact),
        |baker| baker.spheres(2).spheres_only(),
    ];
    let models = styles.into_iter().flat_map(|style| {
        [
            bake(style(Baker::new(&meshes[1..]))),
            bake(style(Baker::new(&meshes).nodes(&nodes))),
            limb.with_baker_of(limb.data().morph_targets(&targets), |baker| bake(style(baker))),
        ]
    });
    let dynamic = [cube.data(), ball.data().dynamic(), cube.data().dynamic()];
    let models =
        models.chain([bake(Baker::new(&dynamic[2..])), bake(Baker::new(&dynamic).quick())]);
    let tangled = Limb::new(12, 9, 4).tangled(&mut Random(1));
    let models = models.chain([tangled.with_baker(|baker| bake(baker.layout(Layout::Compact)))]);
    let shapes =
        [Shape::Capsule { half_height: 0.5, radius: 0.2 }, Shape::Cuboid { half_size: Vec3::ONE }];
    let models = models.chain([bake(Baker::new(&shapes.map(MeshData::shape)).nodes(&nodes))]);
    let (arc, uvs) = (Mesh::washer(9), [[0.5; 2]; 8]);
    let detailed = [
        arc.data().name("arc"),
        cube.data().uvs(&uvs).topology(Topology::Lines),
        MeshData::new(&cube.positions).topology(Topology::Points),
    ];
    let skinned = limb.data().morph_targets(&targets).normals(&bulge);
    let models = models.chain([
        bake(Baker::new(&detailed).details().layout(Layout::Compact)),
        limb.with_baker_of(skinned, |baker| bake(baker.details())),
    ]);
    models.map(|model| model.expect("the input is sound").as_bytes().to_vec()).collect()
}

/// Gives changed bytes the length and the checksums that get them past the header. The last word is
/// taken for the CRC.
pub fn reseal(file: &mut [u8]) {
    let whole_words = file.len() / 4 * 4;
    if let Some((body, crc)) = file.get_mut(20..whole_words).and_then(<[u8]>::split_last_chunk_mut)
    {
        let step = |rest: u32, _| if rest & 1 == 1 { rest >> 1 ^ 0xedb8_8320 } else { rest >> 1 };
        let rest = body.iter().fold(!0, |rest, byte| (0..8).fold(rest ^ u32::from(*byte), step));
        *crc = (!rest).to_le_bytes();
    }
    mend_sums(file);
}

/// The same for the length and the sums in the header alone.
pub fn mend_sums(file: &mut [u8]) {
    let length = (file.len() / 4) as u32;
    let [_magic, _version, stated_length, sum, sum_of_sums, rest @ ..] = file.as_chunks_mut().0
    else {
        return;
    };
    let sums = rest.iter().fold((0_u32, 0_u32), |(sum, sum_of_sums), word| {
        let sum = sum.wrapping_add(u32::from_le_bytes(*word));
        (sum, sum_of_sums.wrapping_add(sum))
    });
    [*stated_length, *sum, *sum_of_sums] = [length, sums.0, sums.1].map(u32::to_le_bytes);
}

/// Reads all of a model, and runs every kind of query on it: at rest, then posed, moved and
/// with new vertices.
/// Returns the number of answers that found something.
pub fn query_every_way(model: Model<&[u8]>) -> usize {
    for node in model.nodes() {
        black_box((node.name(), node.parent(), node.local_transform(), node.model_transform()));
    }
    let mut random = Random(1);
    // A damaged model may ask for any length.
    let buffer_len = model.dynamic_len().min(model.pose_len() + (1 << 16));
    let (mut pose, mut scene) = (vec![0; buffer_len], FixedScene::<2>::new());
    let id = scene.insert(model, Affine3::IDENTITY).expect("there is room");
    let at_rest = query_scene(&scene, &mut random);

    scene.set_pose_buffer(id, &mut pose).expect("the buffer is long enough");
    let posed = scene.pose(id, |pose| {
        model.nodes().try_for_each(|node| {
            pose.set_local(node.id(), Affine3::from_mat3(random.rotation()))?;
            pose.set_morph_weights(node.id(), &vec![-0.5; node.morph_weight_count()])
        })
    });
    posed.expect("the nodes are the model's own");
    for part in model.parts().map(|part| part.id()).take(4) {
        // Most meshes are not dynamic, and the number of vertices is found from the error.
        let _ = scene.move_vertices(id, part, &[0, 5], &[random.in_cube(1.0); 2]);
        if let Err(Error::BufferSize { needed: count @ ..1000, .. }) =
            scene.set_vertices::<Vec3>(id, part, &[])
        {
            let positions: Vec<_> = (0..count).map(|_| random.in_cube(1.0)).collect();
            let _ = scene.set_vertices(id, part, &positions);
        }
    }
    scene.set_transform(id, Affine3::from_mat3(random.rotation())).expect("the id is fresh");
    scene.insert(model, Affine3::from_scale(Vec3::ONE.with_x(0.0))).expect("there is room");
    at_rest + query_scene(&scene, &mut random)
}

fn query_scene(scene: &FixedScene<'_, 2>, random: &mut Random) -> usize {
    for part in scene.instances().flat_map(|instance| instance.parts()) {
        black_box((part.name(), part.bounds(), part.triangles().last(), part.spheres().last()));
        black_box((part.mesh_name(), part.lines().last(), part.creases().map(Iterator::last)));
        let faces = part.faces().into_iter().flatten().take(8);
        black_box(faces.map(|face| (face.area(), face.outline().last())).collect::<Vec<_>>());
    }
    let (bounds, mut hits, mut found) = (Aabb::new([-1.0; 3], [1.0; 3]), [Hit::EMPTY; 3], 0);
    for kernel in Kernel::available() {
        let query = Query::new(random.ray_at(&bounds)).kernel(kernel);
        found += usize::from(scene.pick(query).is_some()) + usize::from(scene.pick_any(query));
        found += scene.pick_all(query.cull_back(), &mut hits).len();
        found += scene.pick_all(query.spheres(), &mut hits).len();
    }
    found += query_near(scene, &random.ray_at(&bounds));

    let view = look_at([1.0, 2.0, 4.0], [0.0; 3], Vec3::Y).expect("the eye is not the target");
    let camera = Camera::perspective(Viewport::new(6.0, 6.0), view, 1.0, 3.0, 50.0).expect("sound");
    let finger = Fingertip::new(&camera, [1.0, 2.0], 1.5).expect("finite");
    found += usize::from(scene.touch(finger.snap(Snap::VertexOrEdge)).is_some());
    found += scene.touch_all(finger, &mut hits).len();
    for details in hits.iter().filter_map(|hit| scene.details(hit)) {
        black_box((details.corners(), details.vertices(), details.polygon(), details.uv()));
        black_box((details.smooth_normal(), details.joint(), details.face()));
    }
    for kind in [Snap::Crease, Snap::Corner, Snap::Midpoint, Snap::Center] {
        found += usize::from(scene.snap(finger, &[kind]).is_some());
    }
    found += usize::from(
        scene.touch(finger.point_size(2.0).expect("finite").prefer_layers(1)).is_some(),
    );
    let rectangle = Region::rectangle(&camera, [0.0; 2], [5.0; 2]).expect("finite");
    let lasso = Region::lasso(&camera, &[[0., 0.], [6., 1.], [3., 3.], [1., 6.]]).expect("finite");
    scene.select(rectangle, |_, _| found += 1);
    scene.select(lasso.crossing(), |_, _| found += 1);
    let mut pixels = [IdPixel::EMPTY; 36];
    let ids = scene.draw_ids(Raster::new(&camera), &mut pixels).expect("one for each pixel");
    let brush =
        Region::circle(&camera, [3.0; 2], 1.0).and_then(|it| it.visible(&ids)).expect("sound");
    for element in [Element::Triangle, Element::Vertex, Element::Face] {
        // Most models have no details.
        let _ = scene.select_elements(brush, element, |_, _, _| found += 1);
    }
    found + (0..6).filter_map(|along| ids.pick([along as f32; 2])).count()
}

fn query_near(scene: &FixedScene<'_, 2>, ray: &Ray) -> usize {
    let planes = [Plane::new(Vec3::ZERO, ray.direction()).expect("finite")];
    let ball = Query::new(ThickRay::new(*ray, 0.1).expect("finite"));
    let around = Query::new(Volume::around(ray.origin()).expect("finite"));
    let cap = scene.pick_cap(Query::new(*ray).clip_planes(&planes));
    let hits = [scene.nearest(around), scene.sweep(ball), cap];
    hits.iter().flatten().count() + usize::from(scene.sweep_any(ball.clip_planes(&planes)))
}
