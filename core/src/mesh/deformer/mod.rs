//! A deforming mesh under a pose: boxes and vertices, computed only when a query reaches them.
//!
//! A skinned vertex is a blend of the places where each of its joints would put it, so it lies in
//! the box around those joints' moved boxes. Most of that blend is known beforehand, from the least
//! weight that each joint has in the box, and only the rest is free to go anywhere. See Kavan and
//! Žára, "Fast collision detection for skeletally deformable models" (2005).

mod batch;
mod cache;

use glam::{Affine3, Vec3, Vec3A, Vec4, Vec4Swizzles};

pub(crate) use self::cache::OptionalCache;
pub use self::cache::{BoxCache, NodeBoxes, NodeKey};
use super::cluster::Cluster;
use super::compact;
use super::deform::{FIRST_SPHERE, Influence, PackedReach, Reach, Region, Table, WHOLE};
use super::grid::Grid;
use super::record::Mesh;
use super::stored::Layout;
use crate::bvh::ChildSlot;
use crate::bytes::{Encoded, record};
use crate::geometry::float::{ROUNDING, length, magnitude};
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
    table: Table<'a>,
    palette: &'a [u8],
    weights: &'a [u8],
    positions: Scale,
    offsets: Scale,
    cache: OptionalCache<'a>,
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
            table: Table::new(mesh),
            palette,
            weights,
            positions: Scale::new(record.grid),
            offsets: Scale::new(record.offset_grid),
            cache: OptionalCache::NONE,
        }
    }

    /// The number of the region of a slot of the tree.
    #[inline(always)]
    pub(super) fn region_of(&self, layout: Layout, at: ChildSlot) -> usize {
        self.table.first_slot.wrapping_add(layout.slot_number(at))
    }

    #[inline(always)]
    fn region(&self, number: usize) -> Region<'a> {
        self.table.region(number).unwrap_or_default()
    }

    /// From bind space to model space.
    #[inline(always)]
    pub(crate) fn matrix(&self, joint: u16) -> Affine3 {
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

    /// A box around a region that is not packed, given its box at rest, with its share of a ray's
    /// margin.
    #[inline]
    pub(crate) fn bounds(&self, number: usize, at_rest: impl FnOnce() -> Aabb) -> Aabb {
        let region = self.table.region_as(number, false).unwrap_or_default();
        let morphed = self.morphed(&region);
        if self.palette.is_empty() {
            let (rest, shift) =
                (at_rest().grown(self.positions.margin), Vec3::from(morphed.center));
            let half = Vec3::from(morphed.half);
            return Aabb { min: rest.min + shift - half, max: rest.max + shift + half }.padded();
        }
        self.blend(region.joints.reaches().map(|reach| {
            let rest = self.positions.extent(&reach);
            let (center, half) = (rest.center + morphed.center, rest.half + morphed.half);
            (reach.index, Extent { center, half }, reach.least)
        }))
    }

    /// Whether the regions of the tree's slots are packed.
    #[inline(always)]
    pub(super) fn is_packed(&self) -> bool {
        self.table.is_packed
    }

    /// The same as [`Self::bounds`], for the packed region of a node's slot.
    #[inline]
    pub(super) fn packed_bounds(
        &self,
        number: usize,
        node: compact::Node<'_>,
        slot: usize,
    ) -> Aabb {
        let region = self.table.region_as(number, true).unwrap_or_default();
        let morphed = self.morphed(&region);
        let Scale { origin, half_step, margin } = self.positions;
        let corner =
            Vec3A::new(node.origin(0) as f32, node.origin(1) as f32, node.origin(2) as f32);
        let corner = Vec3A::from(origin) + corner * (2.0 * half_step) + morphed.center;
        let (half_cell, margin) = (half_step * (1 << node.shift()) as f32, morphed.half + margin);
        let extent = |reach: &PackedReach| {
            let point = |[x, y, z]: [u8; 3]| Vec3A::new(x.into(), y.into(), z.into());
            let (low, high) = (point(reach.low), point(reach.high));
            Extent {
                center: corner + (low + high) * half_cell,
                half: margin + (high - low) * half_cell,
            }
        };
        if self.palette.is_empty() {
            let Extent { center, half } = extent(&PackedReach::of_slot(0, node, slot));
            return Aabb::new(center - half, center + half).padded();
        }
        let mut room = [0; PackedReach::LEN];
        let reaches = region.joints.packed_reaches(node, slot, &mut room);
        self.blend(reaches.map(|it| (it.index.into(), extent(&it), u16::from(it.least) << 8)))
    }

    /// A box around every blend of joints, given each one's index, morphed box and least weight.
    #[inline(always)]
    fn blend(&self, mut joints: impl Iterator<Item = (u16, Extent, u16)>) -> Aabb {
        // Starting from the first joint spares a round of comparisons, in lists that are short.
        let Some(first) = joints.next() else { return Aabb::EMPTY };
        let (mut min, mut max, least) = self.moved(first);
        let (mut known_min, mut known_max, mut free) = (min * least, max * least, 1.0 - least);
        for joint in joints {
            let (low, high, least) = self.moved(joint);
            (min, max) = (min.min(low), max.max(high));
            (known_min, known_max, free) =
                (known_min + low * least, known_max + high * least, free - least);
        }
        let margin = 4.0 * ROUNDING * magnitude((-min).max(max).into());
        Aabb::new(known_min + min * free - margin, known_max + max * free + margin)
    }

    /// The corners of a box once a joint has moved it, and that joint's least weight.
    #[inline(always)]
    fn moved(&self, (index, morphed, least): (u16, Extent, u16)) -> (Vec3A, Vec3A, f32) {
        let joint = self.joint(index);
        let (center, half) = (joint.point(morphed.center), joint.half(morphed.half));
        (center - half, center + half, f32::from(least) / Reach::WHOLE as f32)
    }

    /// A sphere around the triangles that `at_rest`, the mesh's sphere number `index`, covers.
    pub(crate) fn sphere(&self, index: usize, at_rest: &Sphere, mesh_bounds: &Aabb) -> Sphere {
        let region = self.region(FIRST_SPHERE + index);
        let Extent { center, half } = self.morphed(&region);
        let radius = at_rest.radius + length(half.into()) + self.positions.margin;
        let morphed = Sphere::new(at_rest.center + Vec3::from(center), radius);
        let by_joint = region.joints.indices().filter(|_| !self.palette.is_empty());
        let by_joint = by_joint.map(|joint| morphed.transformed(&self.matrix(joint)));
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
        self.morph(&region, offsets, cluster);
        if self.palette.is_empty() {
            return;
        }
        for vertex in cluster.vertices.iter_mut().take(region.vertices) {
            let (bound, mut blend) = (Vec3A::from(*vertex), Vec3A::ZERO);
            for influence in influences.by_ref() {
                let joint = region.joints.index(influence.place());
                blend += self.joint(joint).point(bound) * influence.weight();
                if influence.is_last() {
                    break;
                }
            }
            *vertex = blend.into();
        }
        if region.joints.indices().any(|joint| self.mirrors(joint)) {
            cluster.mirrored = self.mirrored_lanes(&region, cluster);
        }
    }

    #[inline(always)]
    fn morph(&self, region: &Region<'_>, offsets: &[u8], cluster: &mut Cluster) {
        for (nth, reach) in region.targets.iter().enumerate() {
            let weight = self.weight(Reach::read(reach, 0).index);
            let vertices = cluster.vertices.iter_mut().take(region.vertices);
            for (index, vertex) in vertices.enumerate().filter(|_| weight != 0.0) {
                *vertex +=
                    Vec3::read(offsets, Vec3::LEN * (nth * region.vertices + index)) * weight;
            }
        }
    }

    /// A leaf as its morph targets alone move it.
    pub(crate) fn morphed_leaf(&self, number: usize, mut cluster: Cluster) -> Cluster {
        let region = self.region(number);
        self.morph(&region, region.vertex_data().map_or(&[], |data| data.0), &mut cluster);
        cluster
    }

    /// The joints that pull on a vertex of a leaf, and their weights. None if there is no skin.
    pub(crate) fn skin_of(
        &self,
        number: usize,
        vertex: usize,
    ) -> impl Iterator<Item = (u16, f32)> + use<'a> {
        let (region, mut current) = (self.region(number), 0);
        let influences = region.vertex_data().filter(|_| !self.palette.is_empty());
        let numbered = influences.into_iter().flat_map(|data| data.1).map(move |influence| {
            let owner = current;
            current += usize::from(influence.is_last());
            (owner, influence)
        });
        let own = numbered.take_while(move |it| it.0 <= vertex).filter(move |it| it.0 == vertex);
        own.map(move |(_, influence)| (region.joints.index(influence.place()), influence.weight()))
    }

    /// Whether more than half of the joints that move the mesh are mirrors.
    pub(crate) fn is_mirrored(&self) -> bool {
        let joints = self.region(WHOLE).joints;
        2 * joints.indices().filter(|joint| self.mirrors(*joint)).count() > joints.len()
    }

    #[inline]
    fn mirrors(&self, joint: u16) -> bool {
        let matrix = self.matrix(joint).matrix3;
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
            if self.mirrors(region.joints.index(influence.place())) {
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
