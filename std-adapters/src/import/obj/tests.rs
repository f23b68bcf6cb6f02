use crate::FileErrorKind;
use crate::import::document::Topology::{Lines, Points, Triangles};
use crate::import::read_bytes;
use crate::import::testing::read_file;
use crate::import::testing::{Scratch, TRIANGLE, names, read, read_all, refusal, triangles};

const VERTICES: &str = "v 0 0 0\nv 1.5 0 0\nv 0 1 0\n";

fn with_vertices(rest: &str) -> String {
    format!("{VERTICES}{rest}")
}

#[test]
fn every_spelling_gives_the_same_triangle() {
    let plain = with_vertices("f 1 2 3");
    for form in [
        with_vertices("f 1/1 2//1 3/1/1"),
        with_vertices("f -3 -2 -1 # note"),
        with_vertices("# C:\\models\\\nf 1 \\\n2 3\n\x1a"),
        format!("f 1 2 3\n{VERTICES}"),
        format!("\u{feff}{plain}"),
        plain.replace('\n', "\r"),
        plain.replace('\n', "\r\n").replace(' ', "\t"),
        plain.replace('.', ","),
        plain.replace("1.5 0 0", "+15E-1 0 0 0.2 0.4 0.6"),
    ] {
        assert_eq!(triangles(&form), [TRIANGLE], "{form}");
    }
}

#[test]
fn names_survive_every_encoding() {
    let text = with_vertices("o Tür #2 # note\nf 1 2 3");
    let marked = format!("\u{feff}{text}");
    for bytes in [
        text.chars().map(|c| c as u8).collect::<Vec<_>>(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ] {
        assert_eq!(names(&read(bytes)), ["Tür #2"]);
    }
}

#[test]
fn objects_and_groups_are_parts_with_their_own_vertices() {
    let parts = "v 9 9 9\ng a\nF\ng b\nF\ng a\nF\no car\nF\ng wheel\nF\ng unused";
    let imported = read(with_vertices(&parts.replace('F', "f 1 2 3")));
    assert_eq!(names(&imported), ["a", "b", "car", "car/wheel"]);
    let first = &imported.document.meshes[0];
    assert_eq!((first.triangle_count(), first.positions.len()), (2, 3));
}

#[test]
fn colours_come_from_a_library_that_exists() {
    let folder = Scratch::new();
    let model = folder.write("a.obj", with_vertices("mtllib my a.mtl\nusemtl Red #1\nf 1 2 3"));
    assert!(read_file(&model).unwrap().warnings[0].contains("my a.mtl"));
    folder.write("my a.mtl", "newmtl Red #0\nKd 0.5\nnewmtl Red #1\nKd 1 0.2 0");
    let imported = read_file(&model).unwrap();
    assert_eq!(imported.document.meshes[0].color, Some([255, 51, 0, 255]));
}

#[test]
fn what_cannot_be_picked_is_reported() {
    let imported = read(with_vertices("l 1 2\nl 2 3\np 1 2 3\nf 1 2 3"));
    assert_eq!(
        imported.warnings,
        ["skipped lines (--lines keeps them): 2", "skipped points (--lines keeps them): 3"]
    );
    let error = read_bytes(VERTICES.as_bytes(), None, Default::default(), &|_| {}).unwrap_err();
    assert_eq!(error.kind(), FileErrorKind::NoTriangles);
}

#[test]
fn lines_and_points_are_further_meshes_of_their_part_if_asked() {
    let meshes = |text: &str| {
        let meshes = read_all(text).document.meshes.into_iter();
        Vec::from_iter(
            meshes.map(|mesh| (mesh.topology, mesh.element_count(), mesh.source_vertices)),
        )
    };
    assert_eq!(
        meshes(&with_vertices("v nan 0 0\np 3 4\nl 2 -2 1/1 4\nf 1 2 3")),
        [(Triangles, 1, vec![0, 1, 2]), (Lines, 2, vec![1, 2, 0, 3]), (Points, 1, vec![2, 3])]
    );
    assert_eq!(meshes(VERTICES), [(Points, 3, vec![0, 1, 2])]);
}

#[test]
fn corners_keep_their_own_details() {
    let faces = "v 1 1 0\nvt 0.5\nvt 1 2\nvn 0 0 1\nusemtl oak\nf 1 2\nf 1/1/1 2/1/1 4/1/1 3/1/1\nf 4/-1 2/2 1/2/7";
    let imported = read_all(with_vertices(faces));
    let mesh = &imported.document.meshes[0];
    assert_eq!((&mesh.polygons[..], mesh.material.as_str()), (&[1, 1, 2][..], "oak"));
    assert_eq!(mesh.source_vertices, [0, 1, 3, 2, 3, 1, 0]);
    assert_eq!([mesh.uvs[2], mesh.uvs[4]], [[0.5, 0.0], [1.0, 2.0]]);
    assert_eq!([mesh.normals[2], mesh.normals[4]], [[0.0, 0.0, 1.0], [0.0; 3]]);
    assert!(
        imported.warnings[1].contains("broken normals") && imported.warnings[1].contains("line 11")
    );
}

#[test]
fn a_polygon_goes_whole_if_a_corner_is_not_a_number() {
    let text = with_vertices("v 1 1 nan\nf 2 3 1 4\nf 1 2 3");
    assert_eq!(triangles(text), [[TRIANGLE[0]; 3], [TRIANGLE[0]; 3], TRIANGLE]);
}

#[test]
fn faults_name_their_line_and_value() {
    for (line, said) in [
        ("f 1 2 99", "vertex 99"),
        ("f 0 1 2", "vertex 0"),
        ("f -4 1 2", "vertex -4"),
        ("v one 0 0", "one"),
        ("v 2e18 0 0", "2.00e18"),
        ("v 1,234 0 0", "points and commas"),
        ("v 1 2", "three coordinates"),
        ("v1 2 3", "\"v1\""),
    ] {
        let message = refusal(with_vertices(line));
        assert!(message.starts_with("line 4: ") && message.contains(said), "{message}");
    }
}
