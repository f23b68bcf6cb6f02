//! The details of a part's mesh, in the part's pose and place.

use glam::{Affine3, Mat3, Vec3};

use super::part::Part;
use super::records::{JointRecord, NodeId};
use crate::bytes::{Encoded, record};
use crate::format::Section;
use crate::geometry::{Circle, Triangle, transform_normal};
use crate::mesh::details::{CreaseRecord, DetailRecord, Mark, Side, Table, TriangleRecord, Values};
use crate::mesh::{Leaf, MapRecord};

#[derive(Clone, Copy)]
pub(crate) struct PartDetails<'a> {
    pub(crate) part: Part<'a>,
    pub(crate) record: DetailRecord,
    section: &'a [u8],
}

impl<'a> Part<'a> {
    /// The name of its mesh, if it had one and its [details](crate::Baker::details) were baked.
    pub fn mesh_name(&self) -> Option<&'a str> {
        PartDetails::new(self).and_then(|it| it.read(it.record.name).text())
    }

    /// The same for its material.
    pub fn material_name(&self) -> Option<&'a str> {
        PartDetails::new(self).and_then(|it| it.read(it.record.material).text())
    }

    /// The source's indices of the vertices of a triangle, a line or a point, as in
    /// [`Details::vertices`](crate::Details::vertices). `None` unless its details were baked.
    pub fn triangle_vertices(&self, triangle: u32) -> Option<[u32; 3]> {
        let details = PartDetails::new(self)?;
        Some(details.source_vertices(&details.triangle(triangle)?))
    }

    /// The ends of each of its creases in the world, for drawing. `None` unless its
    /// [details](crate::Baker::details) were baked.
    pub fn creases(&self) -> Option<impl Iterator<Item = [Vec3; 2]> + use<'a>> {
        let details = PartDetails::new(self)?;
        let sides = details.read(details.record.creases).iter().map(|crease| crease.side);
        let firsts = sides.filter(move |side| {
            details.sides(side.triangle(), Mark::FirstOfCrease) >> side.nth() & 1 != 0
        });
        Some(firsts.filter_map(move |side| details.ends(side)))
    }
}

impl<'a> PartDetails<'a> {
    #[inline]
    pub(crate) fn new(part: &Part<'a>) -> Option<Self> {
        DetailRecord::get(part.model.file, part.record().mesh).map(|(section, record)| Self {
            part: *part,
            record,
            section,
        })
    }

    #[inline]
    pub(crate) fn read<T: Encoded>(&self, table: Table<T>) -> Values<'a, T> {
        table.of(self.section)
    }

    #[inline]
    pub(crate) fn triangle(&self, id: u32) -> Option<TriangleRecord> {
        self.read(self.record.triangles).get(id)
    }

    /// A bit for each side of a triangle that has a mark.
    #[inline]
    pub(crate) fn sides(&self, id: u32, mark: Mark) -> u32 {
        self.triangle(id).map_or(0, |triangle| triangle.marks.sides(mark))
    }

    pub(crate) fn crease(&self, side: Side) -> Option<CreaseRecord> {
        self.record.crease(self.section, side)
    }

    /// The source's indices of a triangle's vertices.
    pub(crate) fn source_vertices(&self, triangle: &TriangleRecord) -> [u32; 3] {
        let sources = self.read(self.record.source_vertices);
        triangle.vertices.map(|vertex| sources.get(vertex).unwrap_or(vertex))
    }

    /// `None` for one that was dropped.
    pub(crate) fn in_world(&self, id: u32) -> Option<Triangle> {
        let leaf = self.part.surface()?.cluster_at(self.triangle(id)?.slot()?)?;
        Some(leaf.triangle(leaf.lane_of(id)?).transformed(&self.part.transform()))
    }

    pub(super) fn ends(&self, side: Side) -> Option<[Vec3; 2]> {
        self.in_world(side.triangle()).map(|triangle| side.ends(triangle.corners))
    }

    /// Whether its instance may have given it new vertices, which its normals and circles would not
    /// follow.
    fn is_dynamic(&self) -> bool {
        MapRecord::get(self.part.model.file, self.part.record().mesh).is_dynamic()
    }

    /// Whether its circles stay circles.
    pub(crate) fn is_rigid(&self) -> bool {
        !self.part.deforms() && !self.is_dynamic()
    }

    /// In the world, that of the chain which a side is in.
    pub(crate) fn circle_at(&self, side: Side) -> Option<Circle> {
        let crease = self.crease(side).filter(|_| self.is_rigid())?;
        self.read(self.record.circles)
            .get(crease.circle)?
            .circle
            .transformed(&self.part.transform())
    }

    /// The unit normal in the world at a point of a triangle.
    pub(crate) fn smooth_normal(&self, id: u32, weights: Vec3) -> Option<Vec3> {
        let triangle = self.triangle(id).filter(|_| !self.is_dynamic())?;
        let [a, b, c] = triangle.vertices.map(|vertex| self.read(self.record.normals).get(vertex));
        let mut normals = [a?, b?, c?];
        if let Some((deformer, region, leaf)) =
            self.part.surface()?.deformation_at(triangle.slot()?)
        {
            let lane = leaf.lane_of(id)?;
            let [at_rest, morphed] =
                [leaf, deformer.morphed_leaf(region, leaf)].map(|it| it.triangle(lane).normal());
            for (normal, vertex) in normals.iter_mut().zip(leaf.corners(lane).vertices()) {
                let turned =
                    at_rest.zip(morphed).map_or(*normal, |(from, to)| turn(*normal, from, to));
                let joints = deformer.skin_of(region, vertex);
                let blend = joints.map(|(joint, weight)| deformer.matrix(joint).matrix3 * weight);
                let skin = blend.reduce(|sum, next| sum + next).unwrap_or(Mat3::IDENTITY);
                *normal = transform_normal(&skin, turned).unwrap_or_default();
            }
        }
        let (Affine3 { matrix3, .. }, [a, b, c]) = (self.part.transform(), normals);
        transform_normal(&matrix3, a * weights.x + b * weights.y + c * weights.z)
    }

    /// The node of the joint with most weight at a point of a triangle; in a tie, the skin's first.
    pub(crate) fn heaviest_joint(&self, id: u32, weights: Vec3) -> Option<NodeId> {
        let slot = self.triangle(id)?.slot()?;
        let (deformer, region, leaf) = self.part.surface()?.deformation_at(slot)?;
        let mut totals = heapless::Vec::<(u16, f32), 24>::new();
        for (vertex, share) in
            leaf.corners(leaf.lane_of(id)?).vertices().into_iter().zip(weights.to_array())
        {
            for (joint, weight) in deformer.skin_of(region, vertex) {
                match totals.iter_mut().find(|(other, _)| *other == joint) {
                    Some((_, total)) => *total += share * weight,
                    None => _ = totals.push((joint, share * weight)),
                }
            }
        }
        let (joint, _) =
            totals.iter().max_by_key(|(joint, total)| (total.abs().to_bits(), !joint))?;
        let index = self.part.record().first_joint.checked_add((*joint).into())?;
        let joint =
            record::<{ JointRecord::LEN }>(self.part.model.file.section(Section::Joints), index)?;
        Some(NodeId(JointRecord::read(joint, 0).node))
    }
}

/// A vector after the least rotation that takes one unit vector to another: two reflections.
fn turn(vector: Vec3, from: Vec3, to: Vec3) -> Vec3 {
    let reflect =
        |it: Vec3, across: Vec3| it - across * (2.0 * it.dot(across) / across.length_squared());
    if from + to == Vec3::ZERO { -vector } else { reflect(reflect(vector, from + to), to) }
}
