//! A mesh, borrowed from wherever its owner keeps it.

use core::fmt;

use glam::Vec3;

use crate::bytes::chunk;
use crate::geometry::{Aabb, Shape};
use crate::mesh::{MeshRecord, Topology};

/// One list of triangles, lines or points to bake. Vertices that none uses are not looked at.
///
/// ```
/// # use raypick_core::MeshData;
/// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
/// let quad = MeshData::new(&corners).indices(&[0_u16, 1, 2, 0, 2, 3]);
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct MeshData<'a> {
    positions: Positions<'a>,
    indices: Indices<'a>,
    pub(super) topology: Topology,
    pub(super) shape: Option<Shape>,
    pub(super) attributes: Attributes<'a>,
    pub(super) joints: &'a [u16],
    pub(super) weights: &'a [f32],
    pub(super) morph_targets: &'a [&'a [[f32; 3]]],
    pub(super) color: [u8; 4],
    pub(super) grid: u32,
    pub(super) is_double_sided: bool,
    pub(super) grid_bounds: Aabb,
    /// If it is dynamic. As a pointer, it is linked only into a program that bakes such a mesh.
    pub(super) refit: Option<fn(&mut MeshRecord, &mut [u8])>,
}

/// What only [`Baker::details`](super::Baker::details) keeps. Each is empty if it was not given.
#[derive(Clone, Copy, Default)]
pub(super) struct Attributes<'a> {
    pub(super) name: &'a str,
    pub(super) material: &'a str,
    pub(super) uvs: &'a [[f32; 2]],
    pub(super) normals: &'a [[f32; 3]],
    pub(super) polygons: &'a [u32],
    pub(super) source_vertices: &'a [u32],
}

mod sealed {
    use super::Vec3;

    #[derive(Clone, Copy)]
    #[allow(missing_debug_implementations, reason = "out of users' reach")]
    pub enum Positions<'a> {
        Floats(&'a [f32]),
        Vectors(&'a [Vec3]),
        Interleaved { bytes: &'a [u8], stride: usize, offset: usize },
        Function(usize, &'a (dyn Fn(usize) -> [f32; 3] + Sync)),
    }

    #[derive(Clone, Copy, Debug)]
    pub enum Indices<'a> {
        None,
        Short(&'a [u16]),
        Long(&'a [u32]),
    }
}
use sealed::Indices;
pub(crate) use sealed::Positions;

/// What a slice of positions can hold: `[f32; 3]`, `Vec3`, or `f32`s in threes.
pub trait Position: Sized {
    #[doc(hidden)]
    fn positions(slice: &[Self]) -> Positions<'_>;
}

/// What a slice of indices can hold: `u16` or `u32`, alone or in arrays of three.
pub trait Index: Sized {
    #[doc(hidden)]
    fn indices(slice: &[Self]) -> Indices<'_>;
}

macro_rules! slices {
    ($trait:ident::$method:ident -> $form:ident; $($element:ty: |$slice:ident| $value:expr;)*) => {$(
        impl $trait for $element {
            fn $method($slice: &[Self]) -> $form<'_> {
                $value
            }
        }
    )*};
}
slices! { Position::positions -> Positions;
    f32: |slice| Positions::Floats(slice);
    [f32; 3]: |slice| Positions::Floats(slice.as_flattened());
    Vec3: |slice| Positions::Vectors(slice);
}
slices! { Index::indices -> Indices;
    u16: |slice| Indices::Short(slice);
    u32: |slice| Indices::Long(slice);
    [u16; 3]: |slice| Indices::Short(slice.as_flattened());
    [u32; 3]: |slice| Indices::Long(slice.as_flattened());
}

impl<'a> MeshData<'a> {
    /// A mesh of these vertices. Until it is given indices, each three make a triangle.
    pub fn new<P: Position>(positions: &'a [P]) -> Self {
        Self::with_positions(P::positions(positions))
    }

    /// A mesh from a vertex buffer: three native-endian `f32`s at `offset` in every `stride` bytes.
    pub fn interleaved(bytes: &'a [u8], stride: usize, offset: usize) -> Self {
        Self::with_positions(Positions::Interleaved { bytes, stride, offset })
    }

    /// A mesh of `vertices` vertices of any type: `position` must always give the same answer for
    /// an index.
    pub fn from_fn(vertices: usize, position: &'a (dyn Fn(usize) -> [f32; 3] + Sync)) -> Self {
        Self::with_positions(Positions::Function(vertices, position))
    }

    /// A simple shape in place of a mesh. A node places it like any other, so it can hang on a bone.
    pub fn shape(shape: Shape) -> Self {
        Self { shape: Some(shape), ..Self::with_positions(Positions::Floats(&[])) }
    }

    fn with_positions(positions: Positions<'a>) -> Self {
        let indices = Indices::None;
        Self {
            positions,
            indices,
            topology: Topology::Triangles,
            shape: None,
            attributes: Attributes::default(),
            joints: &[],
            weights: &[],
            morph_targets: &[],
            color: [0; 4],
            grid: 0,
            is_double_sided: false,
            grid_bounds: Aabb::EMPTY,
            refit: None,
        }
    }

    /// Three vertex indices for each triangle.
    pub fn indices<I: Index>(self, indices: &'a [I]) -> Self {
        Self { indices: I::indices(indices), ..self }
    }

    /// Makes it a mesh of lines or of points, which take two indices each, or one.
    #[cfg(feature = "lines")]
    pub fn topology(self, topology: Topology) -> Self {
        Self { topology, ..self }
    }

    /// Its name. This and the next five are kept only by [`Baker::details`](super::Baker::details).
    pub fn name(mut self, name: &'a str) -> Self {
        self.attributes.name = name;
        self
    }

    /// The name of its material.
    pub fn material(mut self, material: &'a str) -> Self {
        self.attributes.material = material;
        self
    }

    /// Texture coordinates for each vertex.
    pub fn uvs(mut self, uvs: &'a [[f32; 2]]) -> Self {
        self.attributes.uvs = uvs;
        self
    }

    /// A normal for each vertex, to interpolate as a renderer does.
    pub fn normals(mut self, normals: &'a [[f32; 3]]) -> Self {
        self.attributes.normals = normals;
        self
    }

    /// For each triangle, the index of the polygon that it was cut from.
    pub fn polygons(mut self, polygons: &'a [u32]) -> Self {
        self.attributes.polygons = polygons;
        self
    }

    /// For each vertex, its index in the source, if vertices were split or renumbered on the way.
    pub fn source_vertices(mut self, source_vertices: &'a [u32]) -> Self {
        self.attributes.source_vertices = source_vertices;
        self
    }

    /// From one to eight joints for each vertex, always as many, and a weight for each. The
    /// weights are normalised. A joint is an index into the skin of the node that places the mesh.
    pub fn skin(self, joints: &'a [u16], weights: &'a [f32]) -> Self {
        Self { joints, weights, ..self }
    }

    /// For each morph target, an offset for each vertex.
    pub fn morph_targets(self, morph_targets: &'a [&'a [[f32; 3]]]) -> Self {
        Self { morph_targets, ..self }
    }

    /// Lets each instance [set](crate::Scene::set_vertices) or [move](crate::Scene::move_vertices)
    /// its vertices. None are welded, and triangles with no area are kept for when they get one.
    ///
    /// It needs the fast layout and no skin or morph targets, and has one bounding sphere.
    pub fn dynamic(self) -> Self {
        Self { refit: Some(MeshRecord::fit), ..self }
    }

    /// A base colour for viewers, as sRGB and alpha. Picking ignores it.
    pub fn color(self, color: [u8; 4]) -> Self {
        Self { color, ..self }
    }

    /// Notes that it is meant to be seen from both sides, for
    /// [`Scene::is_side_drawn`](crate::Scene::is_side_drawn).
    pub fn double_sided(self) -> Self {
        Self { is_double_sided: true, ..self }
    }

    /// In the compact layout, consecutive meshes with the same number are rounded to one grid, so
    /// that no crack opens between them. All start with 0. Give meshes that do not share vertices
    /// different numbers, and each is rounded more finely.
    pub fn grid(self, grid: u32) -> Self {
        Self { grid, ..self }
    }

    /// Makes its grid cover a box too, so that meshes which are not consecutive can have the same.
    /// This serves raypick's loaders, and is not a stable API.
    #[doc(hidden)]
    pub fn grid_bounds(self, grid_bounds: Aabb) -> Self {
        Self { grid_bounds, ..self }
    }

    pub(super) fn is_dynamic(&self) -> bool {
        self.refit.is_some()
    }

    pub(super) fn vertex_count(&self) -> usize {
        match self.positions {
            Positions::Floats(floats) => floats.len() / 3,
            Positions::Vectors(vectors) => vectors.len(),
            Positions::Interleaved { bytes, stride, offset } => {
                let spare = bytes.len().checked_sub(offset.saturating_add(12));
                spare.and_then(|spare| spare.checked_div(stride)).map_or(0, |steps| steps + 1)
            }
            Positions::Function(count, _) => count,
        }
    }

    fn index_count(&self) -> usize {
        match self.indices {
            Indices::None => self.vertex_count(),
            Indices::Short(indices) => indices.len(),
            Indices::Long(indices) => indices.len(),
        }
    }

    /// Lines and points count as triangles, here and throughout baking.
    pub(super) fn triangle_count(&self) -> usize {
        match self.topology {
            Topology::Triangles => self.index_count() / 3,
            Topology::Lines => self.index_count() / 2,
            Topology::Points => self.index_count(),
        }
    }

    pub(super) fn indices_are_in_range(&self) -> bool {
        // No early exit, so that the loops are vectorised.
        let count = self.vertex_count() as u32;
        match self.indices {
            Indices::None => true,
            Indices::Short(indices) => {
                indices.iter().fold(true, |all, it| all & (u32::from(*it) < count))
            }
            Indices::Long(indices) => indices.iter().fold(true, |all, it| all & (*it < count)),
        }
    }

    /// What is wrong with the lengths of its arrays, if anything.
    pub(super) fn misfit(&self) -> Option<&'static str> {
        let (vertices, joints) = (self.vertex_count(), self.joints.len());
        let ragged = joints.checked_rem(vertices).unwrap_or(joints) != 0;
        let Attributes { uvs, normals, polygons, source_vertices, .. } = self.attributes;
        let differs = |len: usize, wanted: usize| len != 0 && len != wanted;
        let is_whole = self.triangle_count() * self.topology.corners() == self.index_count();
        Some(match self.positions {
            Positions::Floats(floats) if floats.len() % 3 != 0 => {
                "its floats do not come in threes"
            }
            Positions::Interleaved { stride, .. } if stride < 12 => "its stride is under 12 bytes",
            _ if self.shape.is_some_and(|shape| !shape.is_valid()) => {
                "a size of its shape is negative, NaN or beyond 1e18"
            }
            _ if self.shape.is_some()
                && (self.is_dynamic()
                    || self.topology.is_thin()
                    || !self.morph_targets.is_empty()) =>
            {
                "a shape has no vertices to move or to join"
            }
            _ if !is_whole && self.topology.is_thin() => "the ends of its lines are not in pairs",
            _ if !is_whole => "its corners do not come in threes",
            _ if differs(uvs.len(), vertices) => "its `uvs` are not one for each vertex",
            _ if differs(normals.len(), vertices) => "its `normals` are not one for each vertex",
            _ if differs(source_vertices.len(), vertices) => {
                "its `source_vertices` are not one for each vertex"
            }
            _ if differs(polygons.len(), self.triangle_count()) => {
                "its `polygons` are not one for each triangle"
            }
            _ if self.is_dynamic() && self.topology.is_thin() => {
                "a dynamic mesh cannot be of lines or points"
            }
            _ if joints != self.weights.len() => "it has not as many skin weights as joints",
            _ if ragged || joints > vertices.saturating_mul(8) => {
                "each vertex must have as many joints as the others, and at most eight"
            }
            _ if self.morph_targets.iter().any(|target| target.len() != vertices) => {
                "a morph target has not one offset for each vertex"
            }
            _ if self.is_dynamic() && (joints != 0 || !self.morph_targets.is_empty()) => {
                "a dynamic mesh cannot have a skin or morph targets"
            }
            _ => return None,
        })
    }

    /// For a vertex that the mesh has.
    #[inline(always)]
    pub(super) fn position(&self, vertex: u32) -> Vec3 {
        let vertex = vertex as usize;
        let position = match self.positions {
            Positions::Floats(floats) => {
                floats.as_chunks().0.get(vertex).copied().map(Vec3::from_array)
            }
            Positions::Vectors(vectors) => vectors.get(vertex).copied(),
            Positions::Interleaved { bytes, stride, offset } => {
                let float = |nth: usize| chunk(bytes, vertex * stride + offset + 4 * nth).copied();
                Some([0, 1, 2].map(|nth| float(nth).map_or(0.0, f32::from_ne_bytes)).into())
            }
            Positions::Function(_, position) => Some(position(vertex).into()),
        };
        position.unwrap_or_default()
    }

    /// For a triangle that the mesh has.
    #[inline(always)]
    pub(super) fn corners(&self, triangle: u32) -> [u32; 3] {
        if self.topology.is_thin() {
            return self.thin_corners(triangle);
        }
        let nth = triangle as usize;
        let corners = match self.indices {
            Indices::None => Some([3 * triangle, 3 * triangle + 1, 3 * triangle + 2]),
            Indices::Short(indices) => {
                indices.as_chunks().0.get(nth).map(|&[a, b, c]| [a.into(), b.into(), c.into()])
            }
            Indices::Long(indices) => indices.as_chunks().0.get(nth).copied(),
        };
        corners.unwrap_or_default()
    }

    /// Those of the triangle that stands for a line or a point.
    #[inline(never)]
    fn thin_corners(&self, nth: u32) -> [u32; 3] {
        let index = |place: usize| match self.indices {
            Indices::None => place as u32,
            Indices::Short(indices) => indices.get(place).map_or(0, |index| (*index).into()),
            Indices::Long(indices) => indices.get(place).map_or(0, |index| *index),
        };
        let first = nth as usize * self.topology.corners();
        let last = index(first + self.topology.corners() - 1);
        [index(first), last, last]
    }
}

impl fmt::Debug for MeshData<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut mesh = f.debug_struct("MeshData");
        mesh.field("vertices", &self.vertex_count()).field("triangles", &self.triangle_count());
        mesh.finish_non_exhaustive()
    }
}
