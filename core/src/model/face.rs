//! Faces: what a CAD user clicks on.

use core::fmt;

use glam::Vec3;

use super::details::PartDetails;
use super::part::Part;
use crate::geometry::Triangle;
use crate::mesh::details::{Mark, Side};
use crate::simd::bits;

/// The index of a face in its part. Faces are numbered in the order of their first triangles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FaceId(pub u32);

/// Triangles of one part that are connected across edges which are not creases.
#[derive(Clone, Copy)]
pub struct Face<'a> {
    details: PartDetails<'a>,
    id: FaceId,
}

impl<'a> Part<'a> {
    /// Its faces, in the order of their ids. `None` unless its [details](crate::Baker::details) were
    /// baked.
    pub fn faces(&self) -> Option<impl ExactSizeIterator<Item = Face<'a>> + use<'a>> {
        let details = PartDetails::new(self)?;
        let ids = 0..details.read(details.record.face_ends).len();
        Some(ids.map(move |id| Face { details, id: FaceId(id) }))
    }

    /// The face with this id.
    pub fn face(&self, id: FaceId) -> Option<Face<'a>> {
        PartDetails::new(self)?.face(id)
    }
}

impl<'a> PartDetails<'a> {
    pub(crate) fn face(&self, id: FaceId) -> Option<Face<'a>> {
        (id.0 < self.read(self.record.face_ends).len()).then_some(Face { details: *self, id })
    }
}

impl<'a> Face<'a> {
    /// Its index in the part.
    pub fn id(&self) -> FaceId {
        self.id
    }

    /// Its triangles in the world, each with its index in the source, in the order of those.
    pub fn triangles(&self) -> impl Iterator<Item = (u32, Triangle)> + use<'a> {
        let details = self.details;
        self.triangle_ids().filter_map(move |id| Some((id, details.in_world(id)?)))
    }

    /// Its area in the world.
    pub fn area(&self) -> f32 {
        self.triangles().map(|(_, triangle)| f64::from(triangle.area())).sum::<f64>() as f32
    }

    /// The ends of each edge around it and its holes, in the world and in no particular order. Each
    /// runs the way that its triangle's corners do.
    pub fn outline(&self) -> impl Iterator<Item = [Vec3; 2]> + use<'a> {
        let details = self.details;
        let sides = self.triangle_ids().flat_map(move |id| {
            bits(details.sides(id, Mark::Outline)).map(move |nth| Side::new(id, nth))
        });
        sides.filter_map(move |side| details.ends(side))
    }

    pub(crate) fn triangle_ids(&self) -> impl Iterator<Item = u32> + use<'a> {
        let Self { details, id: FaceId(id) } = *self;
        let end = |face| details.read(details.record.face_ends).get(face).unwrap_or(0);
        details
            .read(details.record.face_triangles)
            .between(id.checked_sub(1).map_or(0, end), end(id))
    }
}

impl fmt::Debug for Face<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Face").field("id", &self.id.0).finish_non_exhaustive()
    }
}
