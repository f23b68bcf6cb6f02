use crate::import::document::Topology;
use crate::import::testing::{TRIANGLE, read, read_all, refusal, triangles};

const TEXT: &str = "ply\nformat ascii 1.0\n\
    element vertex 3\nproperty float x\nproperty float y\nproperty float z\n\
    element face 1\nproperty list uchar int vertex_indices\nend_header\n\
    0 0 0\n1.5 0 0\n0 1 0\n3 0 1 2\n";

/// Faces first, coordinates of three types in reverse, and things to skip in between.
fn binary(order: &str) -> Vec<u8> {
    let mut bytes = format!(
        "ply\r\nformat binary_{order}_endian 1.0\r\n\
         element face 1\nproperty list uint8 float uv\nproperty list ushort uint vertex_index\n\
         element marker 4000000000\nelement note 1\nproperty char letter\n\
         element vertex 3\nproperty short z\nproperty float y\nproperty double x\nend_header\r\n"
    )
    .into_bytes();
    let mut push = |little_endian: &[u8]| match order {
        "big" => bytes.extend(little_endian.iter().rev()),
        _ => bytes.extend(little_endian),
    };
    push(&[1]);
    push(&f32::NAN.to_le_bytes());
    push(&3u16.to_le_bytes());
    (0..3u32).for_each(|index| push(&index.to_le_bytes()));
    push(b"\n");
    for [x, y, z] in TRIANGLE {
        push(&(z as i16).to_le_bytes());
        push(&y.to_le_bytes());
        push(&f64::from(x).to_le_bytes());
    }
    bytes
}

#[test]
fn every_encoding_gives_the_same_triangle() {
    assert_eq!(triangles(TEXT), [TRIANGLE]);
    assert_eq!(triangles(TEXT.replace('\n', " \r\n\r\n")), [TRIANGLE]);
    assert_eq!(triangles(TEXT.replace("1.5", "1,5")), [TRIANGLE]);
    assert_eq!(triangles(binary("little")), [TRIANGLE]);
    assert_eq!(triangles(binary("big")), [TRIANGLE]);
}

#[test]
fn polygons_and_strips_are_cut_into_triangles() {
    let square = TEXT.replace("vertex 3", "vertex 4").replace("3 0 1 2", "1 1 0\nROW");
    let indices = |text: String| read(text).document.meshes.remove(0).indices.unwrap();
    assert_eq!(indices(square.replace("ROW", "4 0 1 3 2")), [0, 1, 3, 0, 3, 2]);
    let strips = square.replace("face", "tristrips").replace("ROW", "8 0 1 2 3 -1 1 3 0");
    assert_eq!(indices(strips), [0, 1, 2, 2, 1, 3, 1, 3, 0]);
}

#[test]
fn extra_values_at_the_ends_of_rows_get_one_warning() {
    let text = TEXT.replace("1.5 0 0", "1.5 0 0 9").replace("3 0 1 2", "3 0 1 2 x y");
    assert_eq!(triangles(&text), [TRIANGLE]);
    assert!(
        matches!(&read(text).warnings[..], [only] if only.ends_with("2, the first at line 11"))
    );
}

#[test]
fn edges_and_bare_vertices_are_kept_if_asked() {
    let faces = "face 1\nproperty list uchar int vertex_indices";
    let edges = TEXT.replace(faces, "edge 1\nproperty int vertex1\nproperty int vertex2");
    let cloud = TEXT.replace("face 1", "face 0").replace("3 0 1 2", "");
    for (text, topology, vertices) in [
        (edges.replace("3 0 1 2", "2 0"), Topology::Lines, &[2, 0][..]),
        (cloud, Topology::Points, &[0, 1, 2]),
    ] {
        let mesh = read_all(&text).document.meshes.remove(0);
        assert_eq!((mesh.topology, &mesh.source_vertices[..]), (topology, vertices));
        assert!(refusal(text).contains("--lines"));
    }
}

#[test]
fn details_come_from_vertices_or_from_faces() {
    let properties =
        ["z", "nx", "ny", "nz", "s", "t"].map(|name| format!("property float {name}\n"));
    let text = TEXT.replace("property float z\n", &properties.concat());
    let text = text.replace(" 0\n", " 0 0 0 1 0.25 0.5\n");
    let mesh = read_all(&text).document.meshes.remove(0);
    assert_eq!((mesh.normals, mesh.uvs), (vec![[0.0, 0.0, 1.0]; 3], vec![[0.25, 0.5]; 3]));

    let text = text.replace("end_header", "property list uchar float texcoord\nend_header");
    let mesh = read_all(text.replace("3 0 1 2", "3 2 0 1 6 1 2 3 4 5 6")).document.meshes.remove(0);
    assert_eq!((mesh.source_vertices, mesh.normals.len()), (vec![2, 0, 1], 3));
    assert_eq!(mesh.uvs, [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]);
}

#[test]
fn faults_name_their_place() {
    for (from, to, said) in [
        ("vertex 3", "vertex 4000000000", "4000000000 rows of \"vertex\""),
        ("face 1", "face 2", "face 1: the file is truncated"),
        ("face 1", "face 0", "line 13: there are more rows"),
        ("3 0 1 2", "3 0 1 3", "line 13, face 0: vertex 3 is out of range"),
        ("1.5 0 0", "1.5 0", "line 11, vertex 1: the row has too few values"),
        ("1.5", "one", "line 11, vertex 1"),
        ("float z", "float w", "no property \"z\""),
        ("property float z", "property\u{a0}float z", "no-break spaces"),
        ("property float z", "\x1b[1mproperty float z", "line 6"),
        ("float z", "real z", "line 6"),
    ] {
        let message = refusal(TEXT.replace(from, to));
        assert!(message.contains(said), "{message}");
    }
    let whole = binary("little");
    assert!(refusal(&whole[..whole.len() - 1]).contains("vertex 2: the file is truncated"));
}
