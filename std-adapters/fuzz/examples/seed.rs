//! Writes a first corpus for each target, under `corpus/`.

use std::path::Path;
use std::{fs, io};

use raypick_testkit::{Mesh, files, specimens};

const POLYGONS: &str = "mtllib a.mtl\no plate\nv 0 0 0\nv 2 0 0\nv 2 2 0 1\nv 1 0,5 0\nv 0 2e0 \\\n0\n\
    vt 0 0\nvn 0 0 1\ng top\nusemtl red\nf 1/1/1 2/1/1 3//1 -2/1 -1\nl 1 2\np 3\n";

const ASSEMBLY: &str = "<model unit='millimeter' requiredextensions='p' \
    xmlns:p='http://schemas.microsoft.com/3dmanufacturing/production/2015/06'><resources>\
    <basematerials id='3'><base name='red' displaycolor='#FF0000'/></basematerials>\
    <object id='2' name='a' pid='3' pindex='0'><components>\
    <component objectid='1' p:path='/3D/1.model' transform='1 0 0 0 1 0 0 0 1 2 0 0'/></components>\
    </object></resources><build><item objectid='2'/></build></model>";

fn main() -> io::Result<()> {
    let cube = Mesh::cube();
    let gltf = ["STEP", "LINEAR", "CUBICSPLINE"].map(|interpolation| {
        let (json, binary) = files::animated_gltf(interpolation);
        [[json.as_bytes(), &[0], &binary].concat(), files::glb(json.as_bytes(), &binary)]
    });
    let model = files::three_mf_model(&cube);
    let corpora = [
        ("obj", vec![files::obj(&[("cube", &cube)]).into(), POLYGONS.into()]),
        ("stl", vec![files::text_stl(&cube).into(), files::binary_stl(&cube)]),
        ("ply", vec![files::text_ply(&cube).into(), files::binary_ply(&cube)]),
        ("gltf", gltf.concat()),
        ("threemf", vec![files::three_mf(&[&model]), format!("{ASSEMBLY}\0{model}").into()]),
        ("rpk", specimens()),
    ];
    for (target, seeds) in corpora {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
        fs::create_dir_all(&folder)?;
        for (index, seed) in seeds.iter().enumerate() {
            fs::write(folder.join(format!("seed-{index}")), seed)?;
        }
    }
    Ok(())
}
