//! Baking: what goes in, what comes back out, and what is refused.

use raypick_core::glam::{Affine3, Vec3};
use raypick_core::{Baker, Error, Joint, Layout, MeshData, Model, NodeData, NodeId, PartId};
use raypick_testkit::{Mesh, Random, bake};

use crate::support::stage::Stage;
use crate::support::*;

const CORNERS: [[f32; 3]; 3] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

fn refusal(mesh: MeshData<'_>, nodes: &[NodeData<'_>], skin: &[Joint]) -> Error {
    bake(Baker::new(&[MeshData::new(&CORNERS), mesh]).nodes(nodes).skins(&[skin])).unwrap_err()
}

#[test]
fn every_form_of_input_gives_the_same_bytes() {
    let mesh = Mesh::icosphere(1);
    let arrays: Vec<[f32; 3]> = mesh.positions.iter().map(Vec3::to_array).collect();
    let short: Vec<u16> = mesh.indices.as_flattened().iter().map(|index| *index as u16).collect();
    let unindexed: Vec<Vec3> = mesh.triangles().flat_map(|triangle| triangle.corners).collect();
    let vertex =
        |p: &[f32; 3]| [&[7; 5][..], p.map(f32::to_ne_bytes).as_flattened(), &[7; 2]].concat();
    let buffer: Vec<u8> = arrays.iter().flat_map(vertex).collect();
    let function = |index: usize| arrays[index];
    let forms = [
        MeshData::new(&arrays).indices(&short),
        MeshData::new(arrays.as_flattened()).indices(mesh.indices.as_flattened()),
        MeshData::interleaved(&buffer[..buffer.len() - 2], 19, 5).indices(short.as_chunks::<3>().0),
        MeshData::from_fn(arrays.len(), &function).indices(&short),
    ];
    for (layout, form) in LAYOUTS.into_iter().flat_map(|layout| forms.map(|form| (layout, form))) {
        assert!(
            baked(Baker::new(&[form]).layout(layout)).as_bytes()
                == model_of(&mesh, layout).as_bytes()
        );
    }
    let (indexed, unindexed) =
        (model_of(&mesh, Layout::Fast), baked(Baker::new(&[MeshData::new(&unindexed)])));
    let triangles =
        |model: &Baked| model.parts().flat_map(|part| part.triangles()).collect::<Vec<_>>();
    assert_eq!(triangles(&unindexed), triangles(&indexed));
    assert_eq!(unindexed.as_bytes().len(), indexed.as_bytes().len(), "its vertices are welded");
}

#[test]
fn the_bytes_do_not_depend_on_old_memory_or_the_order_of_jobs() {
    let (blob, cube) = (Mesh::blob(effort(20_000)), Mesh::cube());
    let meshes = [blob.data(), cube.data()];
    for layout in LAYOUTS {
        let baker = Baker::new(&meshes).layout(layout);
        let backwards = baker.threads(|first, second| {
            second();
            first();
        });
        let mut scratch = vec![u32::MAX; baker.scratch_len().unwrap() + 3];
        let plan = backwards.plan(&mut scratch).unwrap();
        let mut out = vec![0xff; plan.max_len() + 5];
        let len = plan.write(&mut out).unwrap();
        assert!(out[..len] == *baked(baker).as_bytes());
    }
}

#[test]
fn a_scene_gives_back_every_triangle_inside_its_bounds() {
    for layout in LAYOUTS {
        let stage = Stage::random(&mut Random(1), layout);
        let (mut stored, mut source) = (stage.as_stored().faces, stage.reference.faces.clone());
        stored.sort_by_key(|face| (face.part, face.triangle));
        source.sort_by_key(|face| (face.part, face.triangle));
        assert_eq!(stored.len(), source.len());
        for (stored, source) in stored.iter().zip(&source) {
            assert_eq!(
                (stored.part, stored.triangle, stored.mirrored),
                (source.part, source.triangle, source.mirrored)
            );
            assert!((0..3).all(
                |nth| stored.corners[nth].distance(source.corners[nth]) < stage.reference.slack
            ));
        }
        for instance in stage.scene.instances() {
            for (part, (_, triangle)) in
                instance.parts().flat_map(|part| part.triangles().map(move |it| (part, it)))
            {
                for bounds in [part.bounds(), instance.bounds(), stage.scene.bounds()] {
                    assert!(
                        triangle
                            .corners
                            .iter()
                            .all(|corner| corner.clamp(bounds.min, bounds.max) == *corner)
                    );
                }
            }
        }
    }
}

#[test]
fn the_rounding_error_is_as_stated() {
    let mesh = Mesh::blob(500).map(|p| p * 40.0 + 25.0);
    let source: Vec<_> = mesh.triangles().collect();
    for (layout, most) in
        [(Layout::Fast, 0.0), (Layout::Compact, mesh.bounds().size().max_element() / 65535.0)]
    {
        let model = model_of(&mesh, layout);
        let part = model.part(PartId(0)).unwrap();
        let moves = part.triangles().flat_map(|(id, stored)| {
            stored.corners.into_iter().zip(source[id as usize].corners).map(|(a, b)| a.distance(b))
        });
        let farthest = moves.fold(0.0, f32::max);
        assert!(farthest <= part.rounding_error() && part.rounding_error() <= most, "{farthest}");
        assert_eq!(part.layout(), Some(layout));
    }
}

#[test]
fn nodes_and_parts_keep_their_names_and_numbers() {
    let meshes = [MeshData::new::<f32>(&[]), MeshData::new(&CORNERS).color([1, 2, 3, 4])];
    let nodes = [
        NodeData::new("Räder").parent(NodeId(1)).transform(shift(1.0, 0.0, 0.0)).meshes(0..2),
        NodeData::new("body").transform(scale(2.0, 2.0, 2.0)),
    ];
    let model = baked(Baker::new(&meshes).nodes(&nodes));
    let wheels = model.find_node("Räder").unwrap();
    assert_eq!((wheels.id(), wheels.parent()), (NodeId(0), Some(NodeId(1))));
    assert_eq!(wheels.local_transform(), shift(1.0, 0.0, 0.0));
    assert_eq!(wheels.model_transform(), scale(2.0, 2.0, 2.0) * shift(1.0, 0.0, 0.0));
    assert!(model.find_node("bod").is_none() && model.node(NodeId(2)).is_none());
    let parts: Vec<_> =
        model.parts().map(|part| (part.name(), part.primitive(), part.color())).collect();
    assert_eq!(parts, [("Räder", 1, Some([1, 2, 3, 4]))]);
}

#[test]
fn a_model_of_nothing_is_never_hit() {
    let model = baked(Baker::new(&[]));
    assert!(model.bounds().is_empty());
    assert_eq!(raypick_testkit::query_every_way(model), 0);
}

#[test]
fn a_bad_vertex_or_index_is_named() {
    for bad in [f32::NAN, f32::NEG_INFINITY, 2e18] {
        let corners = [CORNERS[0], CORNERS[1], CORNERS[2], [0.0, bad, 0.0]];
        let (mesh, offsets) = (MeshData::new(&corners), [&corners[1..]]);
        assert_eq!(
            refusal(mesh.indices(&[0_u16, 1, 3]), &[], &[]),
            Error::InvalidVertex { mesh: 1, vertex: 3 }
        );
        let morphed = MeshData::new(&CORNERS).morph_targets(&offsets);
        assert_eq!(refusal(morphed, &[], &[]), Error::InvalidVertex { mesh: 1, vertex: 2 });
        assert!(bake(Baker::new(&[mesh.indices(&[0_u16, 1, 2])])).is_ok(), "it is not used");
    }
    for index in [3, 31, u32::MAX] {
        let found = refusal(MeshData::new(&CORNERS).indices(&[0, 1, 2, 0, index, 2]), &[], &[]);
        assert_eq!(found, Error::IndexOutOfRange { mesh: 1, triangle: 1, index });
    }
}

#[test]
fn arrays_that_do_not_fit_together_are_refused() {
    let (mesh, short) = (MeshData::new(&CORNERS), [&CORNERS[1..]]);
    for (mesh, cause) in [
        (MeshData::new(&[0.0; 10]), "floats"),
        (mesh.indices(&[0_u16, 1]), "corners"),
        (MeshData::interleaved(&[0; 36], 0, 0), "stride"),
        (mesh.skin(&[0; 3], &[1.0; 6]), "weights"),
        (mesh.skin(&[0; 4], &[1.0; 4]), "as many joints"),
        (mesh.skin(&[0; 27], &[1.0; 27]), "at most eight"),
        (mesh.morph_targets(&short), "morph target"),
    ] {
        let found = refusal(mesh, &[], &[]);
        assert!(
            matches!(found, Error::InvalidMesh { mesh: 1, cause: given } if given.contains(cause)),
            "{found}"
        );
    }
}

#[test]
fn a_bad_node_is_named() {
    let (mesh, node) = (MeshData::new(&CORNERS), || NodeData::new(""));
    for (bad, cause) in [
        (node().parent(NodeId(2)), "parent"),
        (node().transform(Affine3::NAN), "transform"),
        (node().mesh(2), "meshes"),
        (node().mesh(u32::MAX), "meshes"),
        (node().skin(1), "skin"),
        (node().mesh(0).morph_weights(&[1.0]), "morph weight"),
    ] {
        let found = refusal(mesh, &[node(), bad], &[]);
        assert!(
            matches!(found, Error::InvalidNode { node: 1, cause: given } if given.contains(cause)),
            "{found}"
        );
    }
    let huge = node().transform(scale(1e30, 1.0, 1.0));
    let found = refusal(mesh, &[huge.clone(), huge.parent(NodeId(0)).mesh(0)], &[]);
    assert!(matches!(found, Error::InvalidNode { node: 1, .. }), "{found}");
}

#[test]
fn a_cycle_of_nodes_is_refused() {
    let cycle = |parents: &[u32]| {
        let nodes: Vec<_> =
            parents.iter().map(|parent| NodeData::new("").parent(NodeId(*parent))).collect();
        refusal(MeshData::new(&CORNERS), &nodes, &[])
    };
    assert_eq!(cycle(&[0]), Error::NodeCycle { node: 0 });
    assert!(matches!(cycle(&[1, 2, 3, 1]), Error::NodeCycle { node: 1..=3 }));
}

#[test]
fn a_bad_skin_is_named() {
    let (mesh, nodes) = (MeshData::new(&CORNERS), [NodeData::new("").mesh(1).skin(0)]);
    let skin = [Joint::new(NodeId(0), Affine3::IDENTITY)];
    for bad in [[0.0, 0.0], [2.0, -1.0], [f32::NAN, 1.0], [f32::INFINITY, 1.0]] {
        let weights = [[0.5; 2], bad, [0.5; 2]];
        let found = refusal(mesh.skin(&[0; 6], weights.as_flattened()), &nodes, &skin);
        assert_eq!(found, Error::InvalidWeights { mesh: 1, vertex: 1 });
    }
    assert_eq!(
        refusal(mesh.skin(&[0, 5, 0], &[1.0; 3]), &nodes, &skin),
        Error::JointOutOfRange { node: 0, joint: 5 }
    );
    let skinned = mesh.skin(&[0; 3], &[1.0; 3]);
    assert_eq!(
        refusal(skinned, &nodes, &[Joint::new(NodeId(4), Affine3::IDENTITY)]),
        Error::NoSuchNode(4)
    );
    assert!(
        refusal(skinned, &nodes, &[Joint::new(NodeId(0), Affine3::NAN)])
            .to_string()
            .contains("inverse bind")
    );
}

#[test]
fn short_buffers_are_refused_with_the_length_that_is_needed() {
    let meshes = [MeshData::new(&CORNERS)];
    let baker = Baker::new(&meshes);
    let needed = baker.scratch_len().unwrap();
    let mut scratch = vec![0; needed];
    assert_eq!(
        baker.plan(&mut scratch[1..]).err(),
        Some(Error::BufferSize { needed, given: needed - 1 })
    );
    let plan = baker.plan(&mut scratch).unwrap();
    let needed = plan.max_len();
    let mut out = vec![0; needed - 1];
    assert_eq!(plan.write(&mut out), Err(Error::BufferSize { needed, given: needed - 1 }));
    assert_eq!(Model::from_bytes(out).err(), Some(Error::NotBaked));
    for spheres in [0, Baker::MAX_SPHERES + 1] {
        assert_refused(bake(baker.spheres(spheres)), "spheres");
    }
}
