//! What the cursor picks and a region selects: parts, faces, edges, vertices, or points to measure.

use std::time::Instant;

use raypick::glam::Vec2;
use raypick::{IdPixel, Region, Scene, Snap};

use super::method::{Method, Pick};
use super::picker::Picker;
use super::selection::{Element, Item, Selection};
use crate::report::Result;
use crate::stage::PartKey;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Part,
    Face,
    Edge,
    Vertex,
    Measure,
}

/// Which of the things in a region are taken.
#[derive(Clone, Copy)]
pub(super) struct Taking {
    pub(super) crossing: bool,
    pub(super) only_visible: bool,
}

impl Tool {
    /// Only parts have a choice of method.
    pub(super) fn pick(self, method: Method, picker: &Picker<'_>, cursor: Vec2) -> Result<Pick> {
        let kinds: &[Snap] = match self {
            Self::Part => return method.pick(picker, cursor),
            Self::Face => return Method::Exact.pick(picker, cursor),
            Self::Edge => &[Snap::Edge],
            Self::Vertex => &[Snap::Vertex],
            Self::Measure => &[Snap::Corner, Snap::Center, Snap::Midpoint, Snap::Crease],
        };
        let start = Instant::now();
        let snapped = picker.scene.snap(picker.finger(cursor)?, kinds);
        let hit = match snapped {
            None if self == Self::Measure => Method::Fingertip.pick(picker, cursor)?.hit,
            _ => snapped.map(|snapped| snapped.hit),
        };
        Ok(Pick { hit, snapped, time: start.elapsed(), ids: vec![] })
    }

    /// What one of its picks would select.
    pub(super) fn item(self, scene: &Scene, pick: &Pick) -> Option<Item> {
        let hit = pick.hit.as_ref()?;
        let ends = || {
            let vertices = scene.details(hit)?.vertices();
            Some(pick.snapped?.edge.map(|corner| vertices[corner]))
        };
        let element = match self {
            Self::Part => Element::Whole,
            Self::Face => Element::Face(scene.details(hit)?.face()?.id().0),
            Self::Edge => ends().map(|[from, to]| Element::edge(from, to))?,
            Self::Vertex => Element::Vertex(ends()?[0]),
            Self::Measure => return None,
        };
        Some(Item(hit.into(), element))
    }

    /// All that it selects in a region.
    pub(super) fn select(
        self,
        picker: &Picker<'_>,
        outline: Region<'_>,
        Taking { crossing, only_visible }: Taking,
    ) -> Result<Selection> {
        let (ids, mut pixels);
        let mut region = if crossing { outline.crossing() } else { outline };
        if only_visible {
            pixels = vec![IdPixel::EMPTY; region.raster().pixel_count()];
            ids = picker.scene.draw_ids(picker.query(region.raster()), &mut pixels)?;
            region = region.visible(&ids)?;
        }
        let vertices = || elements(picker, region, raypick::Element::Vertex, Element::Vertex);
        let mut selection = Selection::new();
        match self {
            Self::Part => picker.scene.select(picker.query(region), |instance, part| {
                selection.insert(Item(PartKey(instance, part.id()), Element::Whole));
            }),
            Self::Face => {
                selection = elements(picker, region, raypick::Element::Face, Element::Face);
            }
            Self::Edge => selection = edges(picker, outline, &vertices(), crossing),
            Self::Vertex => selection = vertices(),
            Self::Measure => {}
        }
        Ok(selection)
    }
}

fn elements(
    picker: &Picker<'_>,
    region: Region<'_>,
    kind: raypick::Element,
    element: fn(u32) -> Element,
) -> Selection {
    let mut items = Vec::new();
    // The error is for a part that was baked without details, which the caption speaks of.
    let _ = picker.scene.select_elements(picker.query(region), kind, |instance, part, it| {
        items.push(Item(PartKey(instance, part.id()), element(it.index)));
    });
    Selection::from_iter(items)
}

/// The edges in a region that have both ends among some vertices or, if `crossing`, either.
fn edges(picker: &Picker<'_>, region: Region<'_>, ends: &Selection, crossing: bool) -> Selection {
    let (query, mut items) = (picker.query(region.crossing()), Vec::new());
    let _ =
        picker.scene.select_elements(query, raypick::Element::Triangle, |instance, part, it| {
            let id = it.index;
            let Some(vertices) = part.triangle_vertices(id) else { return };
            let key = PartKey(instance, part.id());
            let is_in = vertices.map(|vertex| ends.contains(&Item(key, Element::Vertex(vertex))));
            for (from, to) in [(0, 1), (1, 2), (2, 0)] {
                let is_taken =
                    if crossing { is_in[from] || is_in[to] } else { is_in[from] && is_in[to] };
                if is_taken && vertices[from] != vertices[to] {
                    items.push(Item(key, Element::edge(vertices[from], vertices[to])));
                }
            }
        });
    Selection::from_iter(items)
}
