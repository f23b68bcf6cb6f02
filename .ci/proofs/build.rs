//! Bakes the programs' models, so that every target is given the same bytes, and says how each program
//! is linked.

use std::{env, error::Error, fs};

use raypick_core::glam::{Affine3, Vec3};
use raypick_core::{Baker, Layout, MeshData, NodeData, NodeId, Shape, Topology};
use raypick_testkit::{Mesh, bake};

fn main() -> Result<(), Box<dyn Error>> {
    let out = env::var("OUT_DIR")?;
    let child = |name, at: [f32; 3], size: [f32; 3]| {
        let place = Affine3::from_translation(at.into()) * Affine3::from_scale(size.into());
        NodeData::new(name).parent(NodeId(0)).mesh(1).transform(place)
    };
    let (arc, cube, dots) = (Mesh::washer(9), Mesh::cube(), Mesh::icosphere(1));
    let normals: Vec<_> = arc.positions.iter().map(Vec3::to_array).collect();
    let uvs: Vec<_> = arc.positions.iter().map(|p| [p.x, p.y]).collect();
    let detailed = [
        arc.data().normals(&normals).uvs(&uvs),
        MeshData::new(&cube.positions).topology(Topology::Lines),
        MeshData::new(&dots.positions).topology(Topology::Points),
    ];

    for (name, layout) in [("fast", Layout::Fast), ("compact", Layout::Compact)] {
        let detailed = bake(Baker::new(&detailed).layout(layout).details())?;
        fs::write(format!("{out}/detailed-{name}.rpk"), detailed.as_bytes())?;
    }
    let shapes = [
        Shape::Sphere { radius: 1.5 },
        Shape::Cuboid { half_size: Vec3::new(3.0, 2.0, 1.0) },
        Shape::Capsule { half_height: 3.0, radius: 1.0 },
    ];
    let nodes = [
        NodeData::new("ball").mesh(0),
        child("mirrored", [1.3, 0.0, 0.0], [-0.4, 0.3, 0.5]),
        child("flat", [0.0, 1.3, 0.0], [0.6, 0.4, 0.0]).mesh(2),
    ];
    let shapes = bake(Baker::new(&shapes.map(MeshData::shape)).nodes(&nodes))?;
    fs::write(format!("{out}/shapes.rpk"), shapes.as_bytes())?;
    fs::write(format!("{out}/blob.rpk"), bake(Baker::new(&[Mesh::blob(5000).data()]))?.as_bytes())?;
    match env::var("CARGO_CFG_TARGET_OS")?.as_str() {
        "none" => println!("cargo::rustc-link-arg-bin=same-bits=-Tboard.x"),
        "linux" => {
            // `memcpy` and its kin come from the C library, and nothing else.
            println!("cargo::rustc-link-arg-bin=no-panic=-nostartfiles");
            println!("cargo::rustc-link-arg-bin=no-panic=-lc");
        }
        _ => {}
    }
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
