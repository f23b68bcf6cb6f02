//! The grids that a loader gives the parts of a compact model.

use raypick::glam::{Vec3, vec3};
use raypick::{Asset, Layout, Loader};
use raypick_testkit::{Mesh, files};

use crate::down;

fn triangle(corners: [Vec3; 3]) -> Mesh {
    Mesh { positions: corners.into(), indices: vec![[0, 1, 2]] }
}

fn field() -> Mesh {
    triangle([vec3(-500.0, -500.0, 0.0), vec3(500.0, -500.0, 0.0), vec3(0.0, 500.0, 0.0)])
}

fn screw() -> Mesh {
    triangle([vec3(0.998, 0.998, 0.5), vec3(1.002, 0.998, 0.5), vec3(1.0, 1.002, 0.5)])
}

fn compact(file: impl AsRef<[u8]>) -> Asset {
    Loader::new().layout(Layout::Compact).load_bytes(file.as_ref()).unwrap()
}

/// One mesh, with a primitive for each triangle.
fn glb(triangles: &[Mesh; 2]) -> Vec<u8> {
    let accessor = |offset| {
        format!(
            r#"{{"bufferView":0,"byteOffset":{offset},"componentType":5126,"type":"VEC3","count":3}}"#
        )
    };
    let json = format!(
        r#"{{"asset":{{"version":"2.0"}},"nodes":[{{"mesh":0}}],"accessors":[{},{}],
        "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}}}},{{"attributes":{{"POSITION":1}}}}]}}],
        "bufferViews":[{{"buffer":0,"byteLength":72}}],"buffers":[{{"byteLength":72}}]}}"#,
        accessor(0),
        accessor(36)
    );
    let numbers = triangles.iter().flat_map(|mesh| &mesh.positions).flat_map(Vec3::to_array);
    files::glb(json.as_bytes(), &numbers.flat_map(f32::to_le_bytes).collect::<Vec<_>>())
}

#[test]
fn a_screw_on_a_field_keeps_its_shape_in_every_format_with_parts() {
    let forms = [
        files::obj(&[("field", &field()), ("screw", &screw())]).into_bytes(),
        (files::text_stl(&field()) + &files::text_stl(&screw())).into_bytes(),
        glb(&[field(), screw()]),
    ];
    for Asset { model, warnings, .. } in forms.map(compact) {
        assert_eq!(warnings, [""; 0]);
        let hit = model.pick(down(1.0, 1.0)).unwrap();
        assert_eq!((hit.part.0, hit.point.z), (1, 0.5));
        assert!(model.part(hit.part).unwrap().rounding_error() < 1e-6);
    }
}

#[test]
fn parts_joined_by_vertices_round_them_alike_whatever_lies_between_in_the_file() {
    let (a, b) = (vec3(0.0, 3.21, 0.77), vec3(17.3, 1.234, 5.6));
    let first = triangle([vec3(-900.0, 0.0, 0.0), vec3(0.0, -700.0, -1.0), a]);
    let last = triangle([a.with_x(-0.0), b, Vec3::Y * 9.0]);
    let middle = triangle([b, Vec3::X * 40.0, Vec3::Z * 30.0]);
    let parts = [("a", &first), ("screw", &screw()), ("b", &middle), ("c", &last)];
    let model = compact(files::obj(&parts)).model;
    let corners: Vec<_> =
        model.parts().map(|part| part.triangles().next().unwrap().1.corners).collect();
    assert_eq!([corners[0][2], corners[2][0]], corners[3][..2]);
    assert!(corners[3][0] != a && corners[3][1] != b);
    assert!(corners[1][0].distance(screw().positions[0]) < 1e-6);
}

#[test]
fn triangles_that_rounding_destroys_are_counted() {
    let thin = triangle([vec3(0.0, 0.998, 0.5), vec3(20.0, 0.998, 0.5), vec3(10.0, 0.999, 0.5)]);
    let never_had_area = triangle([Vec3::ZERO, Vec3::X, Vec3::X * 2.0]);
    let positions = [field(), screw(), thin, never_had_area].map(|mesh| mesh.positions).concat();
    let mesh = Mesh { positions, indices: [0, 3, 6, 9].map(|at| [at, at + 1, at + 2]).into() };
    for file in [files::binary_ply(&mesh), files::binary_stl(&mesh)] {
        let [warning] = &compact(&file).warnings[..] else { panic!("not one warning") };
        assert!(warning.contains("compact layout") && warning.ends_with(": 2"), "{warning}");
        assert_eq!(Loader::new().load_bytes(&file).unwrap().warnings, [""; 0]);
    }
}
