use crate::import::testing::{TRIANGLE, read, refusal, triangles};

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
fn faults_name_their_place() {
    for (from, to, said) in [
        ("vertex 3", "vertex 4000000000", "4000000000 rows of \"vertex\""),
        ("face 1", "face 2", "face 1: the file is truncated"),
        ("face 1", "face 0", "line 13: there are more rows"),
        ("3 0 1 2", "3 0 1 3", "line 13, face 0: vertex 3 is out of range"),
        ("1.5 0 0", "1.5 0", "line 11, vertex 1: the row has too few values"),
        ("1.5", "nan", "line 11, vertex 1"),
        ("float z", "float w", "no property \"z\""),
        ("float z", "real z", "line 6"),
    ] {
        let message = refusal(TEXT.replace(from, to));
        assert!(message.contains(said), "{message}");
    }
    let whole = binary("little");
    assert!(refusal(&whole[..whole.len() - 1]).contains("vertex 2: the file is truncated"));
}
