//! A deforming mesh under a pose: boxes and vertices, computed only when a query reaches them.
//!
//! A skinned vertex is a blend of the places where each of its joints would put it, so it lies in
//! the box around those joints' moved boxes. Most of that blend is known beforehand, from the least
//! weight that each joint has in the box, and only the rest is free to go anywhere. See Kavan and
//! Žára, "Fast collision detection for skeletally deformable models" (2005).

use glam::{Affine3, Vec3, Vec3A, Vec4, Vec4Swizzles};

use super::cluster::Cluster;
use super::deform::{FIRST_SPHERE, Influence, Reach, Region, WHOLE};
use super::grid::Grid;
use super::record::Mesh;
use super::stored::Layout;
use crate::bvh::ChildSlot;
use crate::bytes::{Encoded, record};
use crate::geometry::float::{ROUNDING, largest, length};
use crate::geometry::{Aabb, Sphere, mirrors};

/// What a pose does to one mesh.
#[derive(Clone, Copy)]
pub(crate) struct MeshPose<'a> {
    /// From bind space to model space, for each joint. Empty if the part has no skin.
    pub(crate) palette: &'a [u8],
    pub(crate) weights: &'a [u8],
}

#[derive(Clone, Copy)]
pub(crate) struct Deformer<'a> {
    table: &'a [u8],
    /// The region of the tree's first slot.
    first_slot: usize,
    palette: &'a [u8],
    weights: &'a [u8],
    positions: Scale,
    offsets: Scale,
}

/// A box by its centre and half its size. `Vec3A` is used only lane by lane, which gives the same
/// bits on every target.
#[derive(Clone, Copy, Default)]
struct Extent {
    center: Vec3A,
    half: Vec3A,
}

/// Reads boxes off a grid.
#[derive(Clone, Copy)]
struct Scale {
    origin: Vec3,
    half_step: f32,
    /// Covers the rounding of everything that is done to a point of the grid.
    margin: f32,
}

impl Scale {
    #[inline]
    fn new(grid: Grid) -> Self {
        let margin = 2.0 * ROUNDING * grid.magnitude();
        Self { origin: grid.origin, half_step: 0.5 * grid.step, margin }
    }

    #[inline(always)]
    fn extent(&self, reach: &Reach) -> Extent {
        let point = |[x, y, z]: [u16; 3]| Vec3A::new(x.into(), y.into(), z.into());
        let (low, high) = (point(reach.low), point(reach.high));
        Extent {
            center: Vec3A::from(self.origin) + (low + high) * self.half_step,
            half: (high - low) * self.half_step + self.margin,
        }
    }
}

/// A matrix of the palette.
struct Joint([Vec3A; 4]);

impl Joint {
    #[inline(always)]
    fn point(&self, p: Vec3A) -> Vec3A {
        let [x, y, z, translation] = self.0;
        x * p.x + y * p.y + z * p.z + translation
    }

    #[inline(always)]
    fn half(&self, half: Vec3A) -> Vec3A {
        let [x, y, z, _] = self.0;
        x.abs() * half.x + y.abs() * half.y + z.abs() * half.z
    }
}

impl<'a> Deformer<'a> {
    #[inline]
    pub(crate) fn new(mesh: Mesh<'a>, MeshPose { palette, weights }: MeshPose<'a>) -> Self {
        let record = mesh.record();
        Self {
            table: record.deformation.of(mesh.file.0),
            first_slot: FIRST_SPHERE + mesh.spheres().len(),
            palette,
            weights,
            positions: Scale::new(record.grid),
            offsets: Scale::new(record.offset_grid),
        }
    }

    /// The number of the region of a slot of the tree.
    #[inline(always)]
    pub(super) fn region_of(&self, layout: Layout, at: ChildSlot) -> usize {
        self.first_slot.wrapping_add(layout.slot_number(at))
    }

    #[inline(always)]
    fn region(&self, number: usize) -> Region<'a> {
        Region::new(self.table, number).unwrap_or_default()
    }

    #[inline(always)]
    fn matrix(&self, joint: u16) -> Affine3 {
        Affine3::read(record(self.palette, joint.into()).unwrap_or(&[0; Affine3::LEN]), 0)
    }

    #[inline(always)]
    fn joint(&self, joint: u16) -> Joint {
        // Four floats are quicker to load than three. The spare one is never looked at.
        let matrix = record(self.palette, joint.into()).unwrap_or(&[0; Affine3::LEN]);
        let column = |at: usize| Vec3A::from_vec4(Vec4::read(matrix, at));
        Joint([column(0), column(12), column(24), Vec4::read(matrix, 32).yzw().into()])
    }

    #[inline(always)]
    fn weight(&self, target: u16) -> f32 {
        f32::read(self.weights, 4 * usize::from(target))
    }

    /// The box of the offsets that the morph weights give to a region's vertices.
    #[inline(always)]
    fn morphed(&self, region: &Region<'_>) -> Extent {
        region.targets.iter().fold(Extent::default(), |sum, reach| {
            let reach = Reach::read(reach, 0);
            let (weight, Extent { center, half }) =
                (self.weight(reach.index), self.offsets.extent(&reach));
            Extent { center: sum.center + center * weight, half: sum.half + half * weight.abs() }
        })
    }

    /// A box around a region, given its box at rest, with its share of a ray's margin.
    #[inline]
    pub(crate) fn bounds(&self, number: usize, at_rest: impl FnOnce() -> Aabb) -> Aabb {
        let region = self.region(number);
        let morphed = self.morphed(&region);
        if self.palette.is_empty() {
            let (rest, shift) =
                (at_rest().grown(self.positions.margin), Vec3::from(morphed.center));
            let half = Vec3::from(morphed.half);
            return Aabb { min: rest.min + shift - half, max: rest.max + shift + half }.padded();
        }
        let (mut min, mut max) = (Vec3A::MAX, Vec3A::MIN);
        let (mut known_min, mut known_max, mut free) = (Vec3A::ZERO, Vec3A::ZERO, 1.0);
        for reach in region.joints {
            let reach = Reach::read(reach, 0);
            let (joint, rest) = (self.joint(reach.index), self.positions.extent(&reach));
            let center = joint.point(rest.center + morphed.center);
            let half = joint.half(rest.half + morphed.half);
            let (low, high, least) =
                (center - half, center + half, f32::from(reach.least) / Reach::WHOLE as f32);
            (min, max) = (min.min(low), max.max(high));
            (known_min, known_max, free) =
                (known_min + low * least, known_max + high * least, free - least);
        }
        let margin = 4.0 * ROUNDING * largest(min.abs().max(max.abs()));
        Aabb::new(known_min + min * free - margin, known_max + max * free + margin)
    }

    /// A sphere around the triangles that `at_rest`, the mesh's sphere number `index`, covers.
    pub(crate) fn sphere(&self, index: usize, at_rest: &Sphere, mesh_bounds: &Aabb) -> Sphere {
        let region = self.region(FIRST_SPHERE + index);
        let Extent { center, half } = self.morphed(&region);
        let radius = at_rest.radius + length(half.into()) + self.positions.margin;
        let morphed = Sphere::new(at_rest.center + Vec3::from(center), radius);
        let by_joint = region.joints.iter().filter(|_| !self.palette.is_empty());
        let by_joint =
            by_joint.map(|reach| morphed.transformed(&self.matrix(Reach::read(reach, 0).index)));
        // Moving the sphere by each joint is tight where they agree, and a box where they part.
        let moved = by_joint.reduce(|all, next| all.merge(&next)).unwrap_or(morphed);
        let boxed = Sphere::around(&self.bounds(FIRST_SPHERE + index, || *mesh_bounds));
        if moved.radius < boxed.radius { moved } else { boxed }
    }

    /// Moves the vertices of a leaf.
    #[inline]
    pub(crate) fn apply(&self, number: usize, cluster: &mut Cluster) {
        let region = self.region(number);
        let Some((offsets, mut influences)) = region.vertex_data() else { return };
        for (nth, reach) in region.targets.iter().enumerate() {
            let weight = self.weight(Reach::read(reach, 0).index);
            let vertices = cluster.vertices.iter_mut().take(region.vertices);
            for (index, vertex) in vertices.enumerate().filter(|_| weight != 0.0) {
                *vertex +=
                    Vec3::read(offsets, Vec3::LEN * (nth * region.vertices + index)) * weight;
            }
        }
        if self.palette.is_empty() {
            return;
        }
        for vertex in cluster.vertices.iter_mut().take(region.vertices) {
            let (bound, mut blend) = (Vec3A::from(*vertex), Vec3A::ZERO);
            for influence in influences.by_ref() {
                let joint = region
                    .joints
                    .get(influence.place())
                    .map_or(0, |reach| Reach::read(reach, 0).index);
                blend += self.joint(joint).point(bound) * influence.weight();
                if influence.is_last() {
                    break;
                }
            }
            *vertex = blend.into();
        }
        if region.joints.iter().any(|reach| self.mirrors(reach)) {
            cluster.mirrored = self.mirrored_lanes(&region, cluster);
        }
    }

    /// Whether more than half of the joints that move the mesh are mirrors.
    pub(crate) fn is_mirrored(&self) -> bool {
        let joints = self.region(WHOLE).joints;
        2 * joints.iter().filter(|reach| self.mirrors(reach)).count() > joints.len()
    }

    #[inline]
    fn mirrors(&self, joint: &[u8; Reach::LEN]) -> bool {
        let matrix = self.matrix(Reach::read(joint, 0).index).matrix3;
        // The plain determinant is cheaper, and settles nearly all.
        matrix.determinant() <= 0.0 && mirrors(&matrix)
    }

    /// A bit for each triangle of a leaf that has over half of its corners' weight on mirrors. The
    /// blended matrix would not do: rotations alone can blend to a mirror.
    #[inline(never)]
    fn mirrored_lanes(&self, region: &Region<'_>, cluster: &Cluster) -> u8 {
        let Some((_, influences)) = region.vertex_data() else { return 0 };
        let (mut weights, mut vertex) = ([0; 8], 0);
        for influence in influences {
            let Some(weight) = weights.get_mut(vertex).filter(|_| vertex < region.vertices) else {
                break;
            };
            if region.joints.get(influence.place()).is_some_and(|reach| self.mirrors(reach)) {
                *weight += influence.units();
            }
            vertex += usize::from(influence.is_last());
        }
        cluster.lanes().fold(0, |lanes, (lane, corners)| {
            let [a, b, c] = corners.vertices();
            let is_mirrored = weights[a] + weights[b] + weights[c] > 3 * Influence::WHOLE / 2;
            lanes | u8::from(is_mirrored) << (lane & 7)
        })
    }
}
