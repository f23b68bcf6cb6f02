//! Makes the workload: baked models, rays, and the answers that this machine gives to them.

use std::fmt::Write;
use std::{env, error::Error, fs};

use raypick_core::glam::{Affine3, Vec3};
use raypick_core::{Baker, Layout, NodeData, NodeId, Ray};
use raypick_testkit::{Limb, Mesh, Random, bake};

const RAYS: usize = 256;
const BONES: u32 = 8;

fn main() -> Result<(), Box<dyn Error>> {
    let (mut random, sphere) = (Random(1), Mesh::uv_sphere(16, 32));
    let moon = |name, mesh, at: [f32; 3], size| {
        let place = Affine3::from_translation(at.into()) * Affine3::from_scale(Vec3::splat(size));
        NodeData::new(name).parent(NodeId(0)).mesh(mesh).transform(place)
    };
    let nodes = [
        NodeData::new("planet").mesh(0),
        moon("round moon", 0, [1.4, 0.0, 0.0], 0.5),
        moon("square moon", 1, [0.0, 0.0, 1.25], 0.25),
    ];
    let cube = Mesh::cube();
    let meshes = [sphere.data(), cube.data()];
    let planet = bake(Baker::new(&meshes).nodes(&nodes).layout(Layout::Compact))?;

    let limb = Limb::new(BONES, 32, 16);
    let skinned = limb.with_baker(|baker| bake(baker.layout(Layout::Compact)))?;
    let bent: Vec<_> = limb.bent(&mut Random(2), 0.5).iter().map(Affine3::to_cols_array).collect();

    let ray = |_| {
        let origin = random.direction() * 3.0;
        [origin, random.in_cube(1.0) - origin].map(|vector| vector.to_array())
    };
    let rays: Vec<_> = (0..RAYS).map(ray).collect();
    let cursors: Vec<_> =
        (0..RAYS).map(|_| [random.between(0.0, 320.0), random.between(0.0, 240.0)]).collect();

    let mut code = String::new();
    let mut table = |name: &str, element: &str, values: &dyn std::fmt::Debug| {
        writeln!(code, "pub static {name}: &[{element}] = &{values:?};")
    };
    table("PLANET", "u8", &planet.as_bytes())?;
    table("LIMB", "u8", &skinned.as_bytes())?;
    table("BENT_BONES", "[f32; 12]", &bent)?;
    table("RAYS", "[[f32; 3]; 2]", &rays)?;
    table("CURSORS", "[f32; 2]", &cursors)?;
    code += &target("SPHERE", &sphere, &rays)?;
    code += &target("LUMPY", &Mesh::blob(1024), &rays)?;
    writeln!(code, "pub const LIMB_POSE_LEN: usize = {};", skinned.pose_len())?;
    fs::write(env::var("OUT_DIR")? + "/workload.rs", code)?;
    let model = env::var("BOARD_MODEL").ok();
    model.iter().for_each(|path| println!("cargo::rerun-if-changed={path}"));
    let model = model.map_or(Ok(planet.as_bytes().to_vec()), fs::read)?;
    fs::write(env::var("OUT_DIR")? + "/model.rpk", model)?;
    println!("cargo::rerun-if-env-changed=BOARD_MODEL");
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}

/// A `Target` and its `Arrays`, as Rust.
fn target(name: &str, mesh: &Mesh, rays: &[[[f32; 3]; 2]]) -> Result<String, Box<dyn Error>> {
    let model = bake(Baker::new(&[mesh.data()]).layout(Layout::Compact))?;
    let (baked, indices, mut distances) = (model.as_bytes(), &mesh.indices, Vec::new());
    let vertices: Vec<_> = mesh.positions.iter().map(Vec3::to_array).collect();
    for &[origin, direction] in rays {
        distances.push(model.pick(Ray::new(origin, direction)?).map(|hit| hit.distance));
    }
    Ok(format!(
        "pub static {name}: Target = Target {{ baked: &{baked:?}, distances: &{distances:?} }};
         pub static {name}_ARRAYS: Arrays = Arrays {{ vertices: &{vertices:?}, indices: &{indices:?} }};"
    ))
}
