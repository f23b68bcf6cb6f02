//! What a model keeps of its source: an origin, two-sided meshes and invisible nodes.

use raypick_core::glam::{Affine3, Vec3};
use raypick_core::{Baker, FixedScene, Hit, MeshData, NodeData, Query, Ray};
use raypick_testkit::{Mesh, bake};

#[test]
fn points_go_between_the_model_and_its_source() {
    let (cube, origin) = (Mesh::cube(), [500_000.0, 5_400_000.0, -0.1]);
    let meshes = [cube.data()];
    let plain = bake(Baker::new(&meshes)).unwrap();
    let moved = bake(Baker::new(&meshes).origin(origin)).unwrap();
    assert_eq!((plain.origin(), moved.origin()), ([0.0; 3], origin));
    assert_eq!(moved.point_to_source([0.125, 0.0, 0.0]), [500_000.125, 5_400_000.0, -0.1]);
    assert_eq!(moved.point_from_source([500_000.0, 5_400_000.37, -0.1]), Vec3::Y * 0.37);
    assert!(bake(Baker::new(&meshes).origin([f64::NAN; 3])).is_err());
}

#[test]
fn each_mesh_and_node_keeps_its_own_mark() {
    let cube = Mesh::cube();
    for marked in 0..11 {
        let mut meshes = [cube.data(); 11];
        let mut nodes = Vec::from_iter((0..11).map(|mesh| NodeData::new("").mesh(mesh)));
        meshes[marked] = meshes[marked].double_sided();
        nodes[10 - marked] = nodes[10 - marked].clone().invisible_in_source();
        let model = bake(Baker::new(&meshes).nodes(&nodes)).unwrap();
        assert!(model.parts().enumerate().all(|(n, it)| it.is_double_sided() == (n == marked)));
        let mut nodes = model.nodes().enumerate();
        assert!(nodes.all(|(n, node)| node.is_visible_in_source() == (n != 10 - marked)));
    }
}

#[test]
fn only_the_backs_of_single_sided_meshes_are_not_drawn() {
    let sheets = [1.0, 0.0].map(|z| [[-1.0, -1.0, z], [1.0, -1.0, z], [0.0, 1.0, z]]);
    let meshes = [MeshData::new(&sheets[0]).double_sided(), MeshData::new(&sheets[1])];
    let model = bake(Baker::new(&meshes)).unwrap();
    let mut scene = FixedScene::<1>::new();
    scene.insert(model.borrowed(), Affine3::IDENTITY).unwrap();
    let is_drawn = |hit: &Hit| scene.is_side_drawn(hit);
    let height = |from: f32, way: f32| {
        let ray = Ray::new(Vec3::Z * from, Vec3::Z * way).unwrap();
        scene.pick(Query::new(ray).filter(&is_drawn)).map(|hit| hit.point.z)
    };
    assert_eq!([height(-5.0, 1.0), height(0.5, -1.0)], [Some(1.0), Some(0.0)]);
}
