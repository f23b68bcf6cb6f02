use raypick_core::glam::Vec3;
use raypick_testkit::files::{three_mf, three_mf_model, zip};

use crate::import::testing::{TRIANGLE, names, read, read_all, refusal, triangles};
use crate::{FileErrorKind, Loader};

const MESH: &str = r#"<mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1.5" y="0" z="0"/>
    <vertex z="0" y="1" x="0"></vertex></vertices>
    <triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh>"#;
const ITEM: &str = r#"<item objectid="1"/>"#;

fn model(resources: &str, build: &str) -> String {
    format!(
        r#"<?xml version="1.0"?><model xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
        xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06" xmlns:x="urn:other"
        requiredextensions="p"><resources>{resources}</resources><build>{build}</build></model>"#
    )
}

fn plain() -> String {
    model(&format!(r#"<object id="1">{MESH}</object>"#), ITEM)
}

/// The corners of the first triangle of each part.
fn placed(file: &[u8]) -> Vec<[Vec3; 3]> {
    let model = Loader::new().load_bytes(file).unwrap().model;
    model.parts().map(|part| part.triangles().next().unwrap().1.corners).collect()
}

#[test]
fn every_spelling_gives_the_same_triangle() {
    for form in [
        plain(),
        format!("\u{feff}{}", plain()),
        plain().replace('"', "'").replace("1.5", " +15E-1 "),
        plain().replace("<vertices>", r#"<vertices><!-- a --><x:vertex x="9" y="9" z="9"/>"#),
        plain()
            .replace("<", "<c:")
            .replace("<c:/", "</c:")
            .replace("<c:?", "<?")
            .replace("xmlns=", "xmlns:c="),
    ] {
        assert_eq!(triangles(three_mf(&[&form])), [TRIANGLE], "{form}");
    }
}

#[test]
fn components_are_placed_within_their_items_across_model_parts() {
    let assembly = r#"<object id="1" name="Nut &amp; bolt"><components>
        <component objectid="1" p:path="/3d/%31.MODEL" transform="0 1 0 -1 0 0 0 0 1 0 0 5"/>
        <component objectid="2"/></components></object>"#;
    let bolt = format!(r#"<object id="2" name="Bolt">{MESH}</object>"#);
    let item = r#"<item objectid="1" transform="2 0 0 0 2 0 0 0 2 100 0 0"/>"#;
    let file = three_mf(&[&model(&(bolt + assembly), item), &plain()]);
    let turned = [[100.0, 0.0, 10.0], [100.0, 3.0, 10.0], [98.0, 0.0, 10.0]].map(Vec3::from);
    assert_eq!(placed(&file), [turned, TRIANGLE.map(|it| 2.0 * Vec3::from(it) + 100.0 * Vec3::X)]);
    assert_eq!(names(&read(&file)), ["Nut & bolt", "Nut & bolt", "Bolt"]);
}

#[test]
fn units_and_base_colours_are_kept() {
    assert_eq!(read(three_mf(&[&plain()])).document.unit, Some("millimeter"));
    let colors = r##"<basematerials id="7"><base name="Ash" displaycolor="#102030"/>
        <base name="Amber" displaycolor="#FF800040"/></basematerials><object pid="7" pindex="0""##;
    let text = plain().replace("<object", colors).replace("<model", r#"<model unit="inch""#);
    let document = read_all(three_mf(&[&text])).document;
    assert_eq!((document.unit, document.meshes[0].color), (Some("inch"), Some([16, 32, 48, 255])));
    let text = text.replace("<triangle v1", r#"<triangle pid="7" p1="1" v1"#);
    let mesh = read_all(three_mf(&[&text])).document.meshes.remove(0);
    assert_eq!((mesh.material.as_str(), mesh.color), ("Amber", Some([255, 128, 0, 64])));
}

#[test]
fn faults_name_their_place_and_cause() {
    for (from, to, said) in [
        (r#"v3="2""#, r#"v3="3""#, "vertex 3 is out of range"),
        (r#"v3="2""#, r#"v3="2" v3="1""#, "v3 comes twice"),
        ("1.5", "1,5", "\"1,5\" is not a number"),
        (r#"objectid="1""#, r#"objectid="4""#, "has no object 4"),
        ("<item", r#"<item transform="1 0 0""#, "twelve"),
        ("<model", r#"<model unit="cubit""#, "cubit"),
        (r#"extensions="p""#, r#"extensions="p x""#, "\"urn:other\" is not supported"),
        ("</resources>", r#"<object id="1"/></resources>"#, "two objects"),
        ("</model>", "", "truncated"),
        ("</mesh>", "</mash>", "XML"),
        ("<model", "<!DOCTYPE model><model", "DTD"),
    ] {
        let message = refusal(three_mf(&[&plain().replace(from, to)]));
        assert!(message.starts_with("\"/3D/0.model\"") && message.contains(said), "{message}");
    }
    let file = three_mf(&[&plain()]);
    assert!(refusal(&file[..file.len() - 30]).contains("truncated"));
    assert!(refusal(zip(&[("a.model", "")])).contains("no part \"/_rels/.rels\""));
    assert!(refusal(three_mf(&[&model("", "")])).contains("no triangles"));
    let far = model("", r#"<item objectid="1" p:path="/3D/1.model"/>"#);
    assert!(refusal(three_mf(&[&far])).contains("no part \"/3D/1.model\""));
    let inches = plain().replace("<model", r#"<model unit="inch""#);
    assert!(refusal(three_mf(&[&far, &inches])).contains("its unit is inch"));
}

#[test]
fn a_broken_object_that_is_not_built_is_a_warning() {
    let broken = format!(r#"<object id="2">{}</object></resources>"#, MESH.replace("1.5", "?"));
    let imported = read(three_mf(&[&plain().replace("</resources>", &broken)]));
    assert!(imported.warnings[1].contains("never read: 1"), "{:?}", imported.warnings);
}

#[test]
fn components_may_nest_deeply_but_not_multiply_or_contain_themselves() {
    let tower = |levels: usize, copies: usize, last: &str| {
        let level = |id| {
            let components = format!(r#"<component objectid="{}"/>"#, id + 1).repeat(copies);
            format!(r#"<object id="{id}"><components>{components}</components></object>"#)
        };
        let objects: String = (1..levels).map(level).collect();
        three_mf(&[&model(&format!(r#"{objects}<object id="{levels}">{last}</object>"#), ITEM)])
    };
    assert_eq!(read(tower(20_000, 1, MESH)).document.nodes[19_999].parent, Some(19_998));
    assert_eq!(placed(&tower(4, 3, MESH)).len(), 27);
    assert!(refusal(tower(200, 2, MESH)).contains("nodes are more than the limit"));
    assert!(refusal(tower(22, 2, MESH)).contains("exceed the limit"));
    let back = r#"<components><component objectid="2"/></components>"#;
    assert!(refusal(tower(3, 1, back)).contains("object 2 contains itself"));
}

#[test]
fn depth_and_unpacked_size_are_limited() {
    let deep = plain().replace("<build>", &format!("<build>{}", "<a>".repeat(100)));
    assert!(refusal(three_mf(&[&deep])).contains("limit of 64"));

    // The last entry of the directory has the model's unpacked size, 24 bytes in.
    let stating = |size: u32| {
        let mut file = three_mf(&[&plain()]);
        let entry = memchr::memmem::rfind(&file, b"PK\x01\x02").unwrap();
        file[entry + 24..][..4].copy_from_slice(&size.to_le_bytes());
        Loader::new().load_bytes(&file).unwrap_err()
    };
    assert_eq!(stating(1 << 30).kind(), FileErrorKind::TooLarge);
    assert_eq!(stating(100).kind(), FileErrorKind::Malformed);
}

#[test]
fn progress_rises_as_a_part_is_unpacked() {
    let (mesh, shares) = (raypick_testkit::Mesh::blob(3000), std::sync::Mutex::new(Vec::new()));
    let note = |share| shares.lock().unwrap().push(share);
    let file = three_mf(&[&three_mf_model(&mesh)]);
    let imported = crate::import::read_bytes(&file, None, Default::default(), &note).unwrap();
    assert_eq!(imported.document.meshes[0].triangle_count(), mesh.indices.len());
    let shares = shares.into_inner().unwrap();
    assert!(shares.len() > 50 && shares.is_sorted(), "{shares:?}");
}
