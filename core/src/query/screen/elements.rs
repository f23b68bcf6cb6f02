//! Selecting the triangles, vertices or faces in a region.

use glam::Vec3;

use super::polygon::{Polygon, side_from};
use super::region::Region;
use super::select::for_each_part;
use super::trial::{Trial, Verdict};
use super::triangles::{PartView, ProjectedTriangle};
use super::visible::Visible;
use crate::error::{Error, Result};
use crate::model::{FaceId, Part, PartDetails};
use crate::query::options::Query;
use crate::scene::{InstanceId, World};

/// What [`Scene::select_elements`](crate::Scene::select_elements) selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Element {
    /// Triangles, lines and points, by the index in [`Hit::triangle`](crate::Hit::triangle).
    Triangle,
    /// Vertices, by the index in [`Details::vertices`](crate::Details::vertices).
    Vertex,
    /// Faces, by their [`FaceId`].
    Face,
}

/// An element that was selected.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Selected {
    /// As its [`Element`] says.
    pub index: u32,
    /// For a vertex, where it is in the world.
    pub position: Option<Vec3>,
}

pub(in crate::query) fn select_elements<'w>(
    world: &World<'w>,
    query: &Query<'_, Region<'_>>,
    element: Element,
    found: &mut dyn FnMut(InstanceId, &Part<'w>, Selected),
) -> Result<()> {
    const NO_DETAILS: Error =
        Error::Unsupported("details: bake it with `Baker::details` or `--details`");
    let (region, mut result) = (&query.shape, Ok(()));
    for_each_part(world, query, &mut |part| {
        let search = Search { region, part, visible: Visible::new(world, region, part) };
        let mut found =
            |index, position| found(part.instance, part.part, Selected { index, position });
        match (element, PartDetails::new(part.part)) {
            _ if part.has_only_spheres() => {}
            (Element::Triangle, _) => search.triangles(&mut |index| found(index, None)),
            (Element::Vertex, Some(details)) => {
                search.vertices(&details, &mut |index, at| found(index, Some(at)));
            }
            (Element::Face, Some(details)) => {
                search.faces(&details, &mut |index| found(index, None));
            }
            (Element::Vertex | Element::Face, None) => result = Err(NO_DETAILS),
        }
    });
    result
}

/// In one part.
struct Search<'a, 'w> {
    region: &'a Region<'a>,
    part: &'a PartView<'a, 'w>,
    visible: Option<Visible<'a, 'w>>,
}

impl Search<'_, '_> {
    fn for_each_triangle(&self, visit: &mut dyn FnMut(&ProjectedTriangle)) {
        self.part.for_each_triangle(&self.region.outline, f32::INFINITY, |triangle| {
            visit(triangle);
            f32::INFINITY
        });
    }

    fn verdict(&self, triangle: &ProjectedTriangle) -> Verdict {
        Trial::new(&self.region.outline, self.part, self.region.crossing).of_triangle(triangle)
    }

    fn selects(&self, triangle: &ProjectedTriangle) -> bool {
        let crossing = self.region.crossing;
        match &self.visible {
            // What is seen in the region crosses it.
            Some(visible) if crossing => visible.has(triangle),
            visible => {
                self.verdict(triangle).selects(crossing)
                    && visible.as_ref().is_none_or(|it| it.has(triangle))
            }
        }
    }

    fn triangles(&self, found: &mut dyn FnMut(u32)) {
        self.for_each_triangle(&mut |triangle| {
            if self.selects(triangle) {
                found(triangle.id);
            }
        });
    }

    fn vertices(&self, details: &PartDetails<'_>, found: &mut dyn FnMut(u32, Vec3)) {
        self.once_each(&mut |triangle, open| {
            let (record, polygon) =
                (details.triangle(triangle.id)?, Polygon::new(self.part, triangle, &[])?);
            for (corner, vertex) in details.source_vertices(&record).into_iter().enumerate() {
                if open.has(vertex)
                    && let Some((weights, position)) = polygon.corner(side_from(corner))
                    && self.region.outline.holds(position)
                    && self.part.admits(triangle, weights, position)
                {
                    open.close(vertex);
                    if self
                        .visible
                        .as_ref()
                        .is_none_or(|it| it.has_point(triangle, weights, position))
                    {
                        found(vertex, self.part.in_world(triangle).corners[corner % 3]);
                    }
                }
            }
            Some(())
        });
    }

    fn faces(&self, details: &PartDetails<'_>, found: &mut dyn FnMut(u32)) {
        let sticks_out = |id| {
            let triangle = details.triangle(id).and_then(|it| self.part.find_in(it.slot()?, id));
            triangle.is_some_and(|triangle| self.verdict(&triangle).outside)
        };
        self.once_each(&mut |triangle, open| {
            let face = details.face(FaceId(details.triangle(triangle.id)?.face))?;
            (open.has(face.id().0) && self.selects(triangle)).then_some(())?;
            open.close(face.id().0);
            (self.region.crossing || !face.triangle_ids().any(sticks_out))
                .then(|| found(face.id().0))
        });
    }

    /// Visits the triangles, for indices that several share. That takes a pass for each run of
    /// indices that an [`Open`] set holds and the region has any of.
    #[inline(never)]
    fn once_each(&self, visit: &mut dyn FnMut(&ProjectedTriangle, &mut Open) -> Option<()>) {
        let mut next = Some(0);
        while let Some(first) = next {
            let open = &mut Open { first, closed: [0; _], next: None };
            self.for_each_triangle(&mut |triangle| _ = visit(triangle, open));
            next = open.next;
        }
    }
}

/// Those of a run of indices that have not been decided.
struct Open {
    first: u32,
    closed: [u32; if cfg!(small_stack) { 64 } else { 4096 }],
    /// The lowest after the run that has been asked for.
    next: Option<u32>,
}

impl Open {
    fn has(&mut self, index: u32) -> bool {
        let Some(nth) = index.checked_sub(self.first) else { return false };
        let word = self.closed.get(nth as usize / 32);
        if word.is_none() {
            self.next = Some(self.next.map_or(index, |next| next.min(index)));
        }
        word.is_some_and(|word| word >> (nth % 32) & 1 == 0)
    }

    fn close(&mut self, index: u32) {
        let nth = index.wrapping_sub(self.first);
        self.closed
            .get_mut(nth as usize / 32)
            .into_iter()
            .for_each(|word| *word |= 1 << (nth % 32));
    }
}
