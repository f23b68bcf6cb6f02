//! A sculpting brush: each dab picks the clay under the cursor, and raises the vertices around that
//! point. When the triangles have been stretched, they are divided and baked again.

use raypick::glam::{Affine3, Vec2, Vec3};
use raypick::{Baker, Camera, InstanceId, MeshData, Model, Result, Scene, Viewport, look_at};

const BRUSH_RADIUS: f32 = 0.25;
const STRENGTH: f32 = 0.02;

fn main() -> Result<()> {
    let [flat, sculpted, refined] = heights_under_cursor()?;
    println!(
        "the clay under the cursor was at {flat:.3}, and after the stroke is at {sculpted:.3}"
    );
    println!("with four times the triangles, it is at {refined:.3}");
    Ok(())
}

fn heights_under_cursor() -> Result<[f32; 3]> {
    let view = look_at([0.0, -1.0, 3.0], Vec3::ZERO, Vec3::Z)?;
    let camera = Camera::perspective(Viewport::new(800.0, 600.0), view, 0.8, 0.1, 10.0)?;
    let height =
        |scene: &Scene| scene.pick(camera.ray([400.0, 300.0])).map_or(0.0, |it| it.point.z);

    let (mut clay, mut scene) = (Clay::sheet(64), Scene::new());
    let id = scene.insert(clay.bake()?, Affine3::IDENTITY)?;
    let flat = height(&scene);

    for step in 0..40 {
        let cursor = Vec2::new(300.0 + 5.0 * step as f32, 300.0);
        clay.dab(&mut scene, id, &camera, cursor)?;
    }
    let sculpted = height(&scene);

    clay.divide();
    scene.replace_model(id, clay.bake()?)?;
    Ok([flat, sculpted, height(&scene)])
}

/// The program's own mesh, which it would also draw.
struct Clay {
    positions: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl Clay {
    /// The square from −1 to 1, with this many cells a side.
    fn sheet(cells: u32) -> Self {
        let side = cells + 1;
        let along = |nth: u32| 2.0 * nth as f32 / cells as f32 - 1.0;
        let positions =
            (0..side * side).map(|at| Vec3::new(along(at % side), along(at / side), 0.0));
        let corners = (0..side * cells).filter(|at| at % side < cells);
        let halves = |at| [[at, at + 1, at + side + 1], [at, at + side + 1, at + side]];
        Self { positions: positions.collect(), triangles: corners.flat_map(halves).collect() }
    }

    fn bake(&self) -> Result<Model> {
        let mesh = MeshData::new(&self.positions).indices(&self.triangles).dynamic();
        raypick::bake(Baker::new(&[mesh]).quick())
    }

    fn dab(&mut self, scene: &mut Scene, id: InstanceId, camera: &Camera, at: Vec2) -> Result<()> {
        let Some(hit) = scene.pick(camera.ray(at)) else { return Ok(()) };
        let (mut indices, mut positions) = (Vec::new(), Vec::new());
        for (index, position) in (0..).zip(&mut self.positions) {
            let weight = 1.0 - position.distance(hit.point) / BRUSH_RADIUS;
            if weight > 0.0 {
                *position += hit.normal * STRENGTH * weight * weight * (3.0 - 2.0 * weight);
                indices.push(index);
                positions.push(*position);
            }
        }
        scene.move_vertices(id, hit.part, &indices, &positions)
    }

    /// Cuts each triangle into four.
    fn divide(&mut self) {
        let mut middles = std::collections::HashMap::new();
        let mut middle = |a: u32, b: u32| {
            *middles.entry((a.min(b), a.max(b))).or_insert_with(|| {
                self.positions
                    .push(self.positions[a as usize].midpoint(self.positions[b as usize]));
                self.positions.len() as u32 - 1
            })
        };
        let quarters = |&[a, b, c]: &[u32; 3]| {
            let [ab, bc, ca] = [middle(a, b), middle(b, c), middle(c, a)];
            [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
        };
        self.triangles = self.triangles.iter().flat_map(quarters).collect();
    }
}

#[test]
fn a_stroke_raises_the_clay_and_dividing_keeps_its_shape() {
    let [flat, sculpted, refined] = heights_under_cursor().unwrap();
    assert!(flat.abs() < 1e-5 && sculpted > 0.1 && (refined - sculpted).abs() < 1e-4);
}
