//! Parts: the things that are picked.

use core::fmt;

use glam::Affine3;

use super::deformation::FIRST_SPHERE;
use super::deformer::Deformer;
use super::format::{File, mesh, node, part, part_state, pose};
use super::mesh::Mesh;
use super::posed::transform_in;
use super::{Node, NodeId, Posed, Surface};
use crate::bvh::{Boxes, ChildSlot, Layout, Link};
use crate::bytes::Encoded;
use crate::geometry::{Aabb, Sphere, Transform, Triangle};

/// The index of a part in its model. Parts are numbered by node, and then by primitive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartId(pub u32);

/// A mesh placed by a node: the unit that is picked, listed and selected.
///
/// One that comes from a [`Model`](super::Model) is at rest, and its world is model space. One that
/// comes from a scene is in its instance's pose and place.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub(crate) model: Posed<'a>,
    pub(super) index: u32,
    pub(super) record: &'a [u8; part::LEN],
    pub(super) state: &'a [u8; part_state::LEN],
    pub(super) mesh: &'a [u8; mesh::LEN],
}

impl<'a> Part<'a> {
    /// Its index in the model.
    #[inline]
    pub fn id(&self) -> PartId {
        PartId(self.index)
    }

    /// The node that places it.
    #[inline]
    pub fn node(&self) -> NodeId {
        NodeId(part::NODE.get(self.record))
    }

    /// Which of its node's meshes it is. In glTF, the index of the primitive.
    #[inline]
    pub fn primitive(&self) -> u32 {
        part::PRIMITIVE.get(self.record)
    }

    /// The name of its node.
    pub fn name(&self) -> &'a str {
        Node::new(self.model.file, self.node()).map_or("", |node| node.name())
    }

    /// The base colour that it was baked with, as sRGB and alpha.
    pub fn color(&self) -> Option<[u8; 4]> {
        Some(self.mesh().get(mesh::COLOR).to_le_bytes()).filter(|color| *color != [0; 4])
    }

    /// The layout of its triangles, or `None` if only its spheres were baked.
    pub fn layout(&self) -> Option<Layout> {
        self.mesh().tree().map(|tree| tree.layout())
    }

    /// Whether it has a skin or morph targets.
    pub fn deforms(&self) -> bool {
        self.mesh().deforms()
    }

    /// The number of triangles in its source, degenerate ones included.
    pub fn triangle_count(&self) -> u32 {
        self.mesh().get(mesh::TRIANGLES)
    }

    /// The farthest that baking moved a vertex, in the mesh's own units. Zero in the fast layout.
    pub fn rounding_error(&self) -> f32 {
        self.mesh().get(mesh::ROUNDING_ERROR)
    }

    /// From the mesh's space to the world. A skin moves its vertices straight to model space, so
    /// for a skinned part this leaves out its node.
    pub fn transform(&self) -> Affine3 {
        self.model.to_world.after(self.to_model())
    }

    /// Whether its [`transform`](Self::transform) is a mirror image.
    pub fn is_mirrored(&self) -> bool {
        self.model.to_world.mirrors() != self.to_model().mirrors()
    }

    /// A box around it in the world, not always the smallest.
    pub fn bounds(&self) -> Aabb {
        let bounds = self.bounds_in_model();
        if bounds.is_empty() { bounds } else { bounds.transformed(&self.model.to_world.forward()) }
    }

    /// Its triangles in the world, each with its index in the source, in no particular order.
    /// Degenerate ones were dropped when baking. The corners keep the source's order, so if it
    /// [is mirrored](Self::is_mirrored) they run clockwise around the front.
    pub fn triangles(&self) -> impl Iterator<Item = (u32, Triangle)> + use<'a> {
        let (transform, nodes) = (self.transform(), self.mesh().get(mesh::NODES));
        let clusters = self.surface().into_iter().flat_map(move |surface| {
            let step = surface.tree.layout().node_step();
            let seats = (0..nodes).flat_map(move |node| ChildSlot::all(node.wrapping_mul(step)));
            seats.filter_map(move |at| {
                let link = surface.link(at);
                (link.is_leaf() && link != Link::EMPTY).then(|| surface.cluster(at, link.address()))
            })
        });
        clusters.flat_map(move |mut cluster| {
            cluster.vertices = cluster.vertices.map(|vertex| transform.transform_point3(vertex));
            cluster.lanes().map(move |(lane, _)| (cluster.id(lane), cluster.triangle(lane)))
        })
    }

    /// Its bounding spheres in the world. Each triangle is wholly inside one of them.
    pub fn spheres(&self) -> impl ExactSizeIterator<Item = Sphere> + use<'a> {
        let (mesh, deformer, transform) = (self.mesh(), self.deformer(), self.transform());
        mesh.spheres().enumerate().map(move |(index, at_rest)| {
            let Some(deformer) = deformer.filter(|_| cfg!(feature = "deform")) else {
                return at_rest.transformed(&transform);
            };
            // Moving the sphere by each joint is tight where they agree, and a box where they part.
            let moved = deformer.sphere(index, &at_rest);
            let boxed =
                Sphere::around(&deformer.bounds(FIRST_SPHERE + index, || mesh.get(mesh::BOUNDS)));
            (if moved.radius < boxed.radius { moved } else { boxed }).transformed(&transform)
        })
    }

    /// Becomes another part of the same model, if there is one with this index.
    #[inline(always)]
    pub(crate) fn become_sibling(&mut self, index: u32) -> bool {
        index == self.index || self.model.part(index).map(|sibling| *self = sibling).is_some()
    }

    #[inline(always)]
    pub(crate) fn mesh(&self) -> Mesh<'a> {
        Mesh { file: self.model.file, record: self.mesh }
    }

    /// From its surface's space to model space.
    #[inline(always)]
    pub(crate) fn to_model(&self) -> Transform<'a> {
        transform_in(self.state)
    }

    /// Whether a ray would lose too much on its way in, through a lopsided instance and then the
    /// part's own transform.
    #[inline(always)]
    pub(crate) fn is_ill_conditioned(&self) -> bool {
        // Without that feature, such an instance is refused.
        cfg!(feature = "deform")
            && !self.to_model().is_identity()
            && self.model.to_world.is_ill_conditioned()
    }

    #[inline]
    pub(crate) fn bounds_in_model(&self) -> Aabb {
        part_state::BOUNDS.get(self.state)
    }

    /// `None` if only its spheres were baked.
    #[inline]
    pub(crate) fn surface(&self) -> Option<Surface<'a>> {
        self.mesh().tree().map(|tree| Surface { tree, deformer: self.deformer() })
    }

    #[inline]
    fn deformer(&self) -> Option<Deformer<'a>> {
        let (palette, weights) =
            (self.model.from(pose::PALETTE_AT), self.model.from(pose::WEIGHTS_AT));
        deformer(self.model.file, self.record, self.mesh(), palette, weights)
    }
}

/// The deformer of a part, from the whole palette and all the morph weights of a pose.
#[inline]
pub(super) fn deformer<'a>(
    file: File<'a>,
    record: &[u8; part::LEN],
    mesh: Mesh<'a>,
    palette: &'a [u8],
    weights: &'a [u8],
) -> Option<Deformer<'a>> {
    mesh.deforms().then_some(())?;
    let run = |table: &'a [u8], first: u32, count: u32, len: usize| {
        table.get((first as usize).checked_mul(len)?..)?.get(..(count as usize).checked_mul(len)?)
    };
    let node = file.node(part::NODE.get(record))?;
    let palette =
        run(palette, part::FIRST_JOINT.get(record), part::JOINTS.get(record), Affine3::LEN)?;
    let weights = run(weights, node::FIRST_WEIGHT.get(node), node::WEIGHTS.get(node), f32::LEN)?;
    Some(Deformer::new(mesh, palette, weights))
}

impl fmt::Debug for Part<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut part = f.debug_struct("Part");
        part.field("name", &self.name()).field("node", &self.node().0);
        part.field("primitive", &self.primitive()).finish_non_exhaustive()
    }
}
