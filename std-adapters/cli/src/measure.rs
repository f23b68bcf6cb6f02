//! The area and the bounds of a posed model, in time that does not multiply with its instances.

use std::collections::HashMap;

use raypick::glam::{Mat3, Vec3};
use raypick::{Aabb, Bytes, Instance, Part};

/// How many triangles may be visited beyond one copy of each mesh: about a second's worth.
const SPARE_VISITS: u64 = 1 << 24;
/// How many normals stand for a mesh when a copy of it is stretched.
const SAMPLES: usize = 256;

pub(crate) struct Measures {
    pub(crate) area: f64,
    pub(crate) bounds: Aabb,
    /// Whether the area may be a little off, or the bounds too large.
    pub(crate) is_estimate: bool,
}

pub(crate) fn measure(instance: &Instance<'_, Bytes>) -> Measures {
    measure_within(SPARE_VISITS, instance)
}

fn measure_within<'a>(spare: u64, instance: &Instance<'a, Bytes>) -> Measures {
    let parts = || instance.parts();
    // The copy of each mesh that is nearest to a similar one stands for the others.
    let mut originals = HashMap::<u32, Part<'a>>::new();
    for part in parts() {
        let best = originals.entry(part.mesh_index()).or_insert(part);
        if roundness(part.transform().matrix3) > roundness(best.transform().matrix3) {
            *best = part;
        }
    }
    let placed: u64 = parts().map(|part| visits(&part)).sum();
    if placed <= spare + originals.values().map(visits).sum::<u64>() {
        let (area, bounds) =
            (parts().map(|part| area(&part)).sum(), parts().map(|part| bounds(&part)));
        let bounds = bounds.fold(Aabb::EMPTY, |all, part| all.merge(&part));
        return Measures { area, bounds, is_estimate: false };
    }

    let originals: HashMap<_, _> =
        originals.into_iter().map(|(mesh, it)| (mesh, Original::new(&it))).collect();
    let (mut area, mut is_estimate) = (0.0, false);
    for part in parts() {
        let (own, is_exact) = originals[&part.mesh_index()].area_of_copy(&part);
        (area, is_estimate) = (area + own, is_estimate || !is_exact);
    }
    let (bounds, are_tight) = outermost_bounds(spare, instance);
    Measures { area, bounds, is_estimate: is_estimate || !are_tight }
}

fn visits(part: &Part<'_>) -> u64 {
    (part.triangle_count() + part.line_count() + part.point_count()).into()
}

fn area(part: &Part<'_>) -> f64 {
    part.triangles().map(|(_, triangle)| f64::from(triangle.area())).sum()
}

/// Without triangles there is only its box.
fn bounds(part: &Part<'_>) -> Aabb {
    if part.layout().is_none() {
        return part.bounds();
    }
    let corners = part.triangles().flat_map(|(_, triangle)| triangle.corners);
    let ends = part.lines().flat_map(|(_, ends)| ends);
    Aabb::from_points(corners.chain(ends).chain(part.points().map(|(_, point)| point)))
}

/// One for a matrix that keeps shapes, and zero for one that flattens them.
fn roundness(matrix: Mat3) -> f32 {
    let size = (matrix.to_cols_array().iter().map(|it| it * it).sum::<f32>() / 3.0).sqrt();
    (matrix / size).determinant().abs().max(0.0)
}

/// A part that has been measured in full.
struct Original {
    area: f64,
    /// From the world to its mesh, if that can be done.
    inverse: Option<Mat3>,
    /// Unit normals, each with its share of the area.
    normals: Vec<(Vec3, f64)>,
}

impl Original {
    fn new(part: &Part<'_>) -> Self {
        let (total, matrix) = (area(part), part.transform().matrix3);
        let (mut normals, mut passed, mut taken) = (Vec::new(), 0.0, 0.0);
        for (_, triangle) in part.triangles() {
            passed += f64::from(triangle.area()) / total;
            if passed - taken >= 1.0 / SAMPLES as f64 {
                let [a, b, c] = triangle.corners;
                normals.push(((b - a).cross(c - a).normalize_or_zero(), passed - taken));
                taken = passed;
            }
        }
        normals.iter_mut().for_each(|(_, share)| *share /= taken);
        Self { area: total, inverse: Some(matrix.inverse()).filter(Mat3::is_finite), normals }
    }

    /// Also says whether that is exact, which it is for a rigid copy of the same shape.
    fn area_of_copy(&self, part: &Part<'_>) -> (f64, bool) {
        let Some(inverse) = self.inverse else { return (self.area, false) };
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = part.transform().matrix3 * inverse;
        let (between, scale) = (Mat3::from_cols(x, y, z), x.length_squared());
        if (between.transpose() * between).abs_diff_eq(scale * Mat3::IDENTITY, 1e-5 * scale) {
            return (self.area * f64::from(scale), !part.deforms());
        }
        let cofactors = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let growth =
            |&(normal, share): &(Vec3, f64)| share * f64::from((cofactors * normal).length());
        (self.area * self.normals.iter().map(growth).sum::<f64>(), false)
    }
}

/// For each of the six sides, visits the parts whose boxes reach farthest until the rest cannot
/// matter. Also says whether `spare` visits were enough for that.
fn outermost_bounds(spare: u64, instance: &Instance<'_, Bytes>) -> (Aabb, bool) {
    let (mut all, mut is_tight) = (Aabb::EMPTY, true);
    for (axis, is_high) in (0..3).flat_map(|axis| [(axis, false), (axis, true)]) {
        let reach = |bounds: &Aabb| if is_high { bounds.max[axis] } else { -bounds.min[axis] };
        let mut order =
            Vec::from_iter(instance.parts().map(|part| (reach(&part.bounds()), part.id())));
        order.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let mut visited = 0;
        for (loose, part) in
            order.into_iter().filter_map(|(loose, id)| Some((loose, instance.part(id)?)))
        {
            if loose <= reach(&all) {
                break;
            } else if visited > spare / 6 {
                let side = if is_high { &mut all.max } else { &mut all.min };
                side[axis] = if is_high { loose } else { -loose };
                is_tight = false;
                break;
            }
            (all, visited) = (all.merge(&bounds(&part)), visited + visits(&part));
        }
    }
    (all, is_tight)
}

#[cfg(test)]
mod tests {
    use raypick::glam::Affine3;
    use raypick::{Baker, NodeData, Scene};
    use raypick_testkit::Mesh;

    use super::*;

    /// By visiting everything, and with this many visits to spare.
    fn both_ways(spare: u64, stretch: f32) -> [Measures; 2] {
        let node = |nth: u8| {
            let nth = f32::from(nth);
            let scale = Vec3::new(1.0 + stretch * nth, 1.0, 1.0) * (1.0 + 0.01 * nth);
            let place = Affine3::from_rotation_z(nth) * Affine3::from_translation(Vec3::splat(nth));
            NodeData::new("").mesh(0).transform(place * Affine3::from_scale(scale))
        };
        let (mesh, nodes) = (Mesh::blob(1000), Vec::from_iter((0..200).map(node)));
        let model = raypick::bake(Baker::new(&[mesh.data()]).nodes(&nodes)).unwrap();
        let mut scene = Scene::new();
        let id = scene.insert(model, Affine3::IDENTITY).unwrap();
        [u64::MAX / 2, spare].map(|spare| measure_within(spare, &scene.instance(id).unwrap()))
    }

    #[test]
    fn similar_copies_are_measured_exactly_without_visiting_them_all() {
        let [full, quick] = both_ways(60_000, 0.0);
        assert!(!quick.is_estimate && quick.bounds == full.bounds);
        assert!((quick.area / full.area - 1.0).abs() < 1e-5);
    }

    #[test]
    fn an_estimate_is_close_and_says_what_it_is() {
        let [full, quick] = both_ways(0, 0.02);
        assert!(quick.is_estimate && !full.is_estimate);
        assert_eq!(quick.bounds.merge(&full.bounds), quick.bounds);
        assert!((quick.area / full.area - 1.0).abs() < 0.03, "{} {}", quick.area, full.area);
    }
}
