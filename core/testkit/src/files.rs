//! Small model files in each format.

use crate::Mesh;

/// An OBJ file of named objects.
pub fn obj(objects: &[(&str, &Mesh)]) -> String {
    let (mut text, mut first) = (String::new(), 1);
    for (name, mesh) in objects {
        text += &format!("o {name}\n");
        text.extend(mesh.positions.iter().map(|p| format!("v {} {} {}\n", p.x, p.y, p.z)));
        let faces = mesh.indices.iter().map(|three| three.map(|index| index + first));
        text.extend(faces.map(|[a, b, c]| format!("f {a} {b} {c}\n")));
        first += mesh.positions.len() as u32;
    }
    text
}

/// A text STL file.
pub fn text_stl(mesh: &Mesh) -> String {
    let facets = mesh.triangles().map(|triangle| {
        let corners = triangle.corners.map(|p| format!("vertex {} {} {}\n", p.x, p.y, p.z));
        format!("facet normal 0 0 0\nouter loop\n{}endloop\nendfacet\n", corners.concat())
    });
    format!("solid mesh\n{}endsolid mesh\n", facets.collect::<String>())
}

/// A binary STL file.
pub fn binary_stl(mesh: &Mesh) -> Vec<u8> {
    let mut file = vec![0; 80];
    file.extend((mesh.indices.len() as u32).to_le_bytes());
    for triangle in mesh.triangles() {
        file.extend([0; 12]);
        file.extend(floats(triangle.corners.map(|p| p.to_array()).as_flattened()));
        file.extend([0; 2]);
    }
    file
}

/// A text PLY file.
pub fn text_ply(mesh: &Mesh) -> String {
    let mut text = ply_header(mesh, "ascii");
    text.extend(mesh.positions.iter().map(|p| format!("{} {} {}\n", p.x, p.y, p.z)));
    text.extend(mesh.indices.iter().map(|[a, b, c]| format!("3 {a} {b} {c}\n")));
    text
}

/// A little-endian PLY file.
pub fn binary_ply(mesh: &Mesh) -> Vec<u8> {
    let mut file = ply_header(mesh, "binary_little_endian").into_bytes();
    file.extend(mesh.positions.iter().flat_map(|p| floats(&p.to_array())));
    for three in &mesh.indices {
        file.push(3);
        file.extend(three.iter().flat_map(|index| index.to_le_bytes()));
    }
    file
}

fn ply_header(mesh: &Mesh, format: &str) -> String {
    let (vertices, faces) = (mesh.positions.len(), mesh.indices.len());
    format!(
        "ply\nformat {format} 1.0\nelement vertex {vertices}\nproperty float x\nproperty float y\n\
         property float z\nelement face {faces}\nproperty list uchar uint vertex_indices\nend_header\n"
    )
}

/// The XML of a 3MF model part that builds one mesh.
pub fn three_mf_model(mesh: &Mesh) -> String {
    let vertex =
        |p: &raypick_core::glam::Vec3| format!("<vertex x='{}' y='{}' z='{}'/>\n", p.x, p.y, p.z);
    let triangle = |[a, b, c]: &[u32; 3]| format!("<triangle v1='{a}' v2='{b}' v3='{c}'/>\n");
    format!(
        "<model xmlns='http://schemas.microsoft.com/3dmanufacturing/core/2015/02'><resources>\
         <object id='1'><mesh><vertices>{}</vertices><triangles>{}</triangles></mesh></object>\
         </resources><build><item objectid='1'/></build></model>",
        mesh.positions.iter().map(vertex).collect::<String>(),
        mesh.indices.iter().map(triangle).collect::<String>()
    )
}

/// A 3MF file of these model parts. They are called `/3D/0.model` and so on, and the first is the root.
#[cfg(feature = "zip")]
pub fn three_mf<T: AsRef<[u8]>>(models: &[T]) -> Vec<u8> {
    let root = "<Relationships><Relationship Target='/3D/0.model' \
        Type='http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel'/></Relationships>";
    let names = Vec::from_iter((0..models.len()).map(|nth| format!("3D/{nth}.model")));
    let models = names.iter().map(String::as_str).zip(models.iter().map(T::as_ref));
    zip(&Vec::from_iter([("_rels/.rels", root.as_bytes())].into_iter().chain(models)))
}

/// A zip archive of these names and contents, deflated.
#[cfg(feature = "zip")]
pub fn zip(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = ::zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(name, ::zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, content.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A GLB file of this JSON and this buffer.
pub fn glb(json: &[u8], buffer: &[u8]) -> Vec<u8> {
    let chunk = |kind: &[u8], data: &[u8], padding: u8| {
        let len = data.len().next_multiple_of(4);
        [&(len as u32).to_le_bytes(), kind, data, &vec![padding; len - data.len()]].concat()
    };
    let chunks = [chunk(b"JSON", json, b' '), chunk(b"BIN\0", buffer, 0)].concat();
    [&b"glTF\x02\0\0\0"[..], &(12 + chunks.len() as u32).to_le_bytes(), &chunks].concat()
}

/// The JSON and the buffer of a GLB. It has one triangle around the z axis, at z = 0, skinned to
/// the node `bone`. Over two seconds, the clip `slide` takes that bone to z = 4, and `swell` takes
/// a morph target to z = −8. Cubic splines have flat tangents.
pub fn animated_gltf(interpolation: &str) -> (String, Vec<u8>) {
    let keys = |values: &[&[f32]]| {
        let tangent = vec![0.0; if interpolation == "CUBICSPLINE" { values[0].len() } else { 0 }];
        floats(
            &values
                .iter()
                .flat_map(|value| [&tangent, *value, &tangent].concat())
                .collect::<Vec<_>>(),
        )
    };
    let arrays = [
        ("VEC3", 5126, 12, floats(&[-1., -1., 0., 1., -1., 0., 0., 1., 0.])),
        ("SCALAR", 5121, 1, vec![0, 1, 2]),
        ("VEC4", 5121, 4, vec![0; 12]),
        ("VEC4", 5126, 16, floats(&[1., 0., 0., 0.].repeat(3))),
        ("VEC3", 5126, 12, floats(&[0., 0., -8.].repeat(3))),
        ("SCALAR", 5126, 4, floats(&[0., 2.])),
        ("VEC3", 5126, 12, keys(&[&[0., 0., 0.], &[0., 0., 4.]])),
        ("SCALAR", 5126, 4, keys(&[&[0.], &[1.]])),
    ];
    let (mut buffer, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    for (view, (kind, component, size, data)) in arrays.into_iter().enumerate() {
        let (offset, len, count) = (buffer.len(), data.len(), data.len() / size);
        views.push(format!(r#"{{"buffer":0,"byteOffset":{offset},"byteLength":{len}}}"#));
        accessors.push(format!(
            r#"{{"bufferView":{view},"type":"{kind}","componentType":{component},"count":{count}}}"#
        ));
        buffer.extend(data);
        buffer.resize(buffer.len().next_multiple_of(4), 0);
    }
    let clip = |name: &str, output: u32, node: u32, path: &str| {
        format!(
            r#"{{"name":"{name}","samplers":[{{"input":5,"output":{output},"interpolation":"{interpolation}"}}],
            "channels":[{{"sampler":0,"target":{{"node":{node},"path":"{path}"}}}}]}}"#
        )
    };
    let (slide, swell) = (clip("slide", 6, 0, "translation"), clip("swell", 7, 1, "weights"));
    let (views, accessors, len) = (views.join(","), accessors.join(","), buffer.len());
    let json = format!(
        r#"{{"asset":{{"version":"2.0"}},"scene":0,"scenes":[{{"nodes":[0,1]}}],
        "nodes":[{{"name":"bone","rotation":[0,0,0,1]}},{{"name":"sail","mesh":0,"skin":0}}],
        "skins":[{{"joints":[0]}}],"animations":[{slide},{swell}],
        "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0,"JOINTS_0":2,"WEIGHTS_0":3}},
        "indices":1,"mode":4,"targets":[{{"POSITION":4}}]}}]}}],
        "accessors":[{accessors}],"bufferViews":[{views}],"buffers":[{{"byteLength":{len}}}]}}"#
    );
    (json, buffer)
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}
