use crate::FileErrorKind;
use crate::import::read_bytes;
use crate::import::testing::read_file;
use crate::import::testing::{Scratch, TRIANGLE, names, read, refusal, triangles};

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
    let folder = Scratch::new("obj-colours");
    let model = folder.write("a.obj", with_vertices("mtllib my a.mtl\nusemtl Red #1\nf 1 2 3"));
    assert!(read_file(&model).unwrap().warnings[0].contains("my a.mtl"));
    folder.write("my a.mtl", "newmtl Red #0\nKd 0.5\nnewmtl Red #1\nKd 1 0.2 0");
    let imported = read_file(&model).unwrap();
    assert_eq!(imported.document.meshes[0].color, Some([255, 51, 0, 255]));
}

#[test]
fn what_cannot_be_picked_is_reported() {
    let imported = read(with_vertices("l 1 2\nl 2 3\np 1 2 3\nf 1 2 3"));
    assert_eq!(imported.warnings, ["skipped lines: 2", "skipped points: 3"]);
    let error =
        read_bytes(VERTICES.as_bytes(), None, crate::import::Keyframes::All, &|_| {}).unwrap_err();
    assert_eq!(error.kind(), FileErrorKind::NoTriangles);
}

#[test]
fn faults_name_their_line_and_value() {
    for (line, said) in [
        ("f 1 2 99", "vertex 99"),
        ("f 0 1 2", "vertex 0"),
        ("f -4 1 2", "vertex -4"),
        ("v nan 0 0", "NaN"),
        ("v 1.#QNAN 0 0", "1.#QNAN"),
        ("v 2e18 0 0", "2e18"),
        ("v 1,234 0 0", "points and commas"),
        ("v 1 2", "three coordinates"),
        ("v1 2 3", "\"v1\""),
    ] {
        let message = refusal(with_vertices(line));
        assert!(message.starts_with("line 4: ") && message.contains(said), "{message}");
    }
}
