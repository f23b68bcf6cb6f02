//! Small flaws and map coordinates, in each format that spells out its vertices.

use raypick::glam::Vec3;
use raypick::{Loader, Ray};
use raypick_testkit::{Mesh, files};

/// A cube as OBJ, STL, PLY and 3MF, after an edit of the text.
fn text_files(cube: &Mesh, edit: impl Fn(String) -> String) -> [Vec<u8>; 4] {
    let [obj, stl, ply, xml] = [
        files::obj(&[("a", cube)]),
        files::text_stl(cube),
        files::text_ply(cube),
        files::three_mf_model(cube),
    ]
    .map(edit);
    [obj.into(), stl.into(), ply.into(), files::three_mf(&[&xml])]
}

#[test]
fn a_vertex_that_is_not_a_number_costs_only_its_faces() {
    let mut cube = Mesh::cube();
    cube.positions[0].x = f32::NAN;
    let sound = (0..).zip(&cube.indices).filter(|(_, corners)| !corners.contains(&0));
    let sound = Vec::from_iter(sound.map(|(id, _)| id));
    let spellings = ["nan", "-inf", "1.#QNAN", "-1.#IND00", "-nan(ind)"];
    let texts = spellings.map(|word| text_files(&cube, |text| text.replace("NaN", word)));
    for file in
        texts.concat().into_iter().chain([files::binary_stl(&cube), files::binary_ply(&cube)])
    {
        let asset = Loader::new().load_bytes(&file).unwrap();
        let part = asset.model.parts().next().unwrap();
        let mut kept = Vec::from_iter(part.triangles().map(|(id, _)| id));
        kept.sort_unstable();
        assert_eq!(kept, sound);
        assert!(matches!(&asset.warnings[..], [only] if only.contains("the first at ")));
        assert!(Loader::new().strict().load_bytes(&file).is_err());
    }
}

#[test]
fn map_coordinates_keep_their_centimetres_if_asked() {
    let cube = Mesh::cube().map(|point| Vec3::new(point.x, 3.0 * point.y.max(0.0) + 4.5, point.z));
    let on_map = |text: String| text.replace("4.5", "5400000.31").replace("7.5", "5400000.42");
    for file in text_files(&cube, on_map) {
        let model = Loader::new().recenter().strict().load_bytes(&file).unwrap().model;
        let ray = Ray::new(model.point_from_source([0.1, 5_400_001.0, 0.2]), Vec3::NEG_Y).unwrap();
        let [_, northing, _] = model.point_to_source(model.pick(ray).unwrap().point);
        assert!((northing - 5_400_000.42).abs() < 1e-5, "{northing}");

        let plain = Loader::new().load_bytes(&file).unwrap();
        assert!(plain.model.origin() == [0.0; 3] && plain.warnings[0].contains("--recenter"));
    }
}

#[test]
fn a_model_that_is_not_far_for_its_size_is_left_alone() {
    for (size, away) in [(1.0, 5000.0), (1e6, 1e6)] {
        for file in text_files(&Mesh::cube().map(|point| size * point + away), |text| text) {
            let load = |loader: Loader<'_>| loader.strict().load_bytes(&file).unwrap().model;
            assert_eq!(load(Loader::new().recenter()).as_bytes(), load(Loader::new()).as_bytes());
        }
    }
}
