//! A query of your own: the outline that a plane cuts through a scene.

use std::error::Error;

use raypick::glam::{Affine3, Vec3};
use raypick::{Aabb, Flow, InstanceId, Part, Plane, Primitive, Scene, SceneVisitor};

struct Outline {
    plane: Plane,
    segments: Vec<[Vec3; 2]>,
}

impl SceneVisitor for Outline {
    fn enter(&mut self, bounds: &Aabb) -> bool {
        let reach = 0.5 * bounds.size().dot(self.plane.normal().abs());
        self.plane.distance_to(bounds.center()).abs() <= reach
    }

    fn visit(&mut self, _: InstanceId, _: &Part<'_>, primitive: &Primitive) -> Flow {
        if let Primitive::Triangle(_, triangle) = primitive {
            let [a, b, c] = triangle.corners.map(|corner| (corner, self.plane.distance_to(corner)));
            let mut crossings = [(a, b), (b, c), (c, a)].into_iter().filter_map(crossing);
            self.segments.extend(crossings.next().zip(crossings.next()).map(<[Vec3; 2]>::from));
        }
        Flow::Continue
    }
}

/// Where an edge goes through the plane, given the height of each end.
fn crossing(((from, start), (to, end)): ((Vec3, f32), (Vec3, f32))) -> Option<Vec3> {
    ((start < 0.0) != (end < 0.0)).then(|| from.lerp(to, start / (start - end)))
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("the outline is {:.3} long", outline_of_a_pyramid()?);
    Ok(())
}

fn outline_of_a_pyramid() -> Result<f32, Box<dyn Error>> {
    let corners = [[-1., 0., -1.], [-1., 0., 1.], [1., 0., 1.], [1., 0., -1.], [0., 1., 0.]];
    let faces = [[0_u32, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4], [0, 2, 1], [0, 3, 2]];
    let mut scene = Scene::new();
    scene.insert(
        raypick::from_triangles(&corners, &faces)?,
        Affine3::from_scale(Vec3::splat(4.0)),
    )?;

    let mut outline =
        Outline { plane: Plane::new([0.0, 1.0, 0.0], Vec3::Y)?, segments: Vec::new() };
    scene.visit(&mut outline);
    Ok(outline.segments.iter().map(|[from, to]| from.distance(*to)).sum())
}

#[test]
fn a_quarter_of_the_way_up_the_sides_are_three_quarters_as_long() {
    assert!((outline_of_a_pyramid().unwrap() - 24.0).abs() < 1e-4);
}
