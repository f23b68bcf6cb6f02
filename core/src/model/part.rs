//! Parts: the things that are picked.

use core::fmt;

use glam::{Affine3, Mat3, Vec3};

use super::node::Node;
use super::pose::PartState;
use super::posed::Posed;
use super::records::{NodeId, PartRecord};
use crate::bytes::Encoded;
use crate::format::Section;
use crate::geometry::{Aabb, Shape, Solid, Sphere, Transform, Triangle};
use crate::mesh::{Deformer, Layout, Leaf, Mesh, MeshRecord, PlacedSpheres, Surface, Topology};

/// The index of a part in its model. Parts are numbered by node, and then by primitive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartId(pub u32);

/// A mesh placed by a node: the unit that is picked, listed and selected.
///
/// One that comes from a [`Model`](crate::Model) is at rest, and its world is model space. One that
/// comes from a scene is in its instance's pose and place.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub(crate) model: Posed<'a>,
    index: u32,
    record: &'a [u8; PartRecord::LEN],
    state: PartState<'a>,
    /// Whether that is in a pose buffer.
    is_posed: bool,
    mesh: &'a [u8; MeshRecord::LEN],
}

impl<'a> Posed<'a> {
    pub(crate) fn part(&self, index: u32) -> Option<Part<'a>> {
        self.known_part(index).filter(|_| index < self.part_count())
    }

    /// For an index that came from its tree.
    #[inline(always)]
    pub(crate) fn known_part(&self, index: u32) -> Option<Part<'a>> {
        let ((state, is_posed), record) =
            (self.part_state(index)?, self.file.known_record(Section::Parts, index)?);
        let mesh = self.file.known_record(Section::Meshes, PartRecord::read(record, 0).mesh)?;
        Some(Part { model: *self, index, record, state, is_posed, mesh })
    }

    #[inline(always)]
    pub(crate) fn part_record(&self, index: u32) -> Option<PartRecord> {
        let record = self.file.known_record::<{ PartRecord::LEN }>(Section::Parts, index);
        record.map(|record| PartRecord::read(record, 0))
    }

    /// From a part's surface to model space.
    #[inline(always)]
    pub(crate) fn part_transform(&self, index: u32) -> Transform<'a> {
        self.part_state(index).map_or(Transform::IDENTITY, |(state, _)| state.transform_in_model())
    }

    pub(crate) fn parts(self) -> impl Iterator<Item = Part<'a>> {
        (0..self.part_count()).filter_map(move |index| self.part(index))
    }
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
        NodeId(self.record().node)
    }

    /// Which of its node's meshes it is. In glTF, the index of the primitive.
    #[inline]
    pub fn primitive(&self) -> u32 {
        self.record().primitive
    }

    /// The index of its mesh in the model. Parts with the same one are copies of each other.
    pub fn mesh_index(&self) -> u32 {
        self.record().mesh
    }

    /// The name of its node.
    pub fn name(&self) -> &'a str {
        Node::new(self.model.file, self.node()).map_or("", |node| node.name())
    }

    /// False if it has been [made invisible](crate::Scene::set_part_visible). Its instance's
    /// visibility has no say in this.
    pub fn is_visible(&self) -> bool {
        !self.is_posed || self.state.is_visible()
    }

    /// The layers that it has [of its own](crate::Scene::set_part_layers), or zero if it is on its
    /// instance's.
    pub fn layers(&self) -> u32 {
        if self.is_posed { self.state.own_layers() } else { 0 }
    }

    /// Whether a query on these layers, which has found its instance, finds it.
    #[inline(always)]
    pub(crate) fn is_found_on(&self, layers: u32) -> bool {
        if self.is_posed {
            self.state.found_on() & layers != 0
        } else {
            self.model.sparse().is_none_or(|sparse| sparse.layers() & layers != 0)
        }
    }

    /// The base colour that it was baked with, as sRGB and alpha.
    pub fn color(&self) -> Option<[u8; 4]> {
        Some(self.mesh().record().color.to_le_bytes()).filter(|color| *color != [0; 4])
    }

    /// The layout of its triangles, or `None` if it is a shape or only its spheres were baked.
    pub fn layout(&self) -> Option<Layout> {
        self.mesh().record().layout()
    }

    /// The simple shape that it is, in the space of its [`transform`](Self::transform), if it is one.
    pub fn shape(&self) -> Option<Shape> {
        self.mesh().shape()
    }

    /// Whether it has a skin or morph targets.
    pub fn deforms(&self) -> bool {
        self.mesh().deforms()
    }

    /// Whether it is made of triangles, lines or points.
    pub fn topology(&self) -> Topology {
        self.mesh().record().topology()
    }

    /// The number of triangles in its source, degenerate ones included.
    pub fn triangle_count(&self) -> u32 {
        self.count_of(Topology::Triangles)
    }

    /// The number of its lines.
    pub fn line_count(&self) -> u32 {
        self.count_of(Topology::Lines)
    }

    /// The number of its points.
    pub fn point_count(&self) -> u32 {
        self.count_of(Topology::Points)
    }

    fn count_of(&self, topology: Topology) -> u32 {
        if self.topology() == topology { self.mesh().record().triangles } else { 0 }
    }

    /// The farthest that baking moved a vertex, in the mesh's own units. Zero in the fast layout.
    pub fn rounding_error(&self) -> f32 {
        self.mesh().record().rounding_error
    }

    /// From the mesh's space to the world. A skin moves its vertices straight to model space, so
    /// for a skinned part this leaves out its node.
    pub fn transform(&self) -> Affine3 {
        self.model.to_world.after(self.transform_in_model())
    }

    /// Whether it is a mirror image, by its [`transform`](Self::transform) or by its skin.
    ///
    /// A skin counts as a mirror if more than half of the joints that move the part are. Where only
    /// some are, each triangle follows its own joints, and a [`Hit`](crate::Hit) has its true front.
    pub fn is_mirrored(&self) -> bool {
        let by_skin = self.deformer().is_some_and(|deformer| deformer.is_mirrored());
        self.model.to_world.mirrors() ^ self.transform_in_model().mirrors() ^ by_skin
    }

    /// A box around it in the world, not always the smallest.
    pub fn bounds(&self) -> Aabb {
        let bounds = self.state.bounds();
        if bounds.is_empty() { bounds } else { bounds.transformed(&self.model.to_world.forward()) }
    }

    /// Its triangles in the world, each with its index in the source, in no particular order.
    /// Degenerate ones were dropped when baking. The corners keep the source's order, so if it
    /// [is mirrored](Self::is_mirrored) they run clockwise around the front.
    pub fn triangles(&self) -> impl Iterator<Item = (u32, Triangle)> + use<'a> {
        self.elements(Topology::Triangles)
    }

    /// The ends of its lines in the world, each with the line's index, in no particular order.
    pub fn lines(&self) -> impl Iterator<Item = (u32, [Vec3; 2])> + use<'a> {
        self.elements(Topology::Lines)
            .map(|(id, Triangle { corners: [from, to, _] })| (id, [from, to]))
    }

    /// Its points in the world, each with its index, in no particular order.
    pub fn points(&self) -> impl Iterator<Item = (u32, Vec3)> + use<'a> {
        self.elements(Topology::Points).map(|(id, triangle)| (id, triangle.corners[0]))
    }

    /// The triangles that are stored, if they stand for this topology.
    fn elements(&self, topology: Topology) -> impl Iterator<Item = (u32, Triangle)> + use<'a> {
        let (transform, nodes) = (self.transform(), self.mesh().record().nodes);
        let surface = self.surface().filter(|_| self.topology() == topology);
        let clusters = surface.into_iter().flat_map(move |surface| surface.clusters(nodes));
        clusters.flat_map(move |mut cluster| {
            cluster.vertices = cluster.vertices.map(|vertex| transform.transform_point3(vertex));
            cluster.lanes().map(move |(lane, _)| (cluster.id(lane), cluster.triangle(lane)))
        })
    }

    /// Its bounding spheres in the world. Each triangle is wholly inside one of them.
    pub fn spheres(&self) -> impl ExactSizeIterator<Item = Sphere> + use<'a> {
        let spheres = self.placed_spheres();
        (0..self.mesh().spheres().len()).map(move |index| spheres.get(index))
    }

    #[inline(always)]
    pub(crate) fn placed_spheres(&self) -> PlacedSpheres<'a> {
        PlacedSpheres::new(self.mesh(), self.deformer(), self.transform())
    }

    #[inline(always)]
    pub(super) fn record(&self) -> PartRecord {
        PartRecord::read(self.record, 0)
    }

    #[inline(always)]
    pub(crate) fn mesh(&self) -> Mesh<'a> {
        Mesh { file: self.model.file, bytes: self.mesh }
    }

    /// From its surface's space to model space.
    #[inline(always)]
    pub(crate) fn transform_in_model(&self) -> Transform<'a> {
        self.state.transform_in_model()
    }

    /// Whether a ray would lose too much on its way in, through an ill-conditioned instance and then the
    /// part's own transform.
    #[inline(always)]
    pub(crate) fn is_ill_conditioned(&self) -> bool {
        // Without that feature, the worst such instances are refused.
        cfg!(feature = "deform")
            && self.model.to_world.is_ill_conditioned_with(self.transform_in_model())
    }

    /// Whether it is scaled to nothing, and so has no surface for a sphere or a shape to stand for.
    #[inline(always)]
    pub(crate) fn has_vanished(&self) -> bool {
        self.transform().matrix3 == Mat3::ZERO
    }

    /// Its shape in the world, if it has one.
    #[inline(always)]
    pub(crate) fn solid(&self) -> Option<Solid> {
        self.shape().filter(|_| !self.has_vanished()).map(|shape| shape.placed(&self.transform()))
    }

    /// Its triangles in its pose, unless only its spheres were baked.
    #[inline]
    pub(crate) fn surface(&self) -> Option<Surface<'a>> {
        self.mesh().tree().map(|tree| Surface::new(tree, self.deformer()))
    }

    #[inline]
    fn deformer(&self) -> Option<Deformer<'a>> {
        self.deforms().then_some(())?;
        let pose = self.record().share(self.model.file, self.model.whole_pose().deformation())?;
        Some(Deformer::new(self.mesh(), pose).with_cache(self.model.cache))
    }
}

impl fmt::Debug for Part<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut part = f.debug_struct("Part");
        part.field("name", &self.name()).field("node", &self.node().0);
        part.field("primitive", &self.primitive()).finish_non_exhaustive()
    }
}
