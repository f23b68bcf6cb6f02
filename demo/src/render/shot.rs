//! A picture of the scene, which gets finer for as long as its subject stays the same.

use raypick::{Camera, Plane};

use super::draw::DrawList;
use super::exposure::{Id, Picture};
use super::grid::Grid;
use super::highlight::Highlight;
use super::sight::Sight;
use super::soften::softened;
use super::surface::{Scenery, Surface};
use super::wire::Pen;
use crate::viewer::{Element, Item, Selection};

/// All that the picture depends on.
#[derive(PartialEq)]
pub(super) struct Subject {
    pub(super) camera: Camera,
    pub(super) size: [usize; 2],
    pub(super) revision: u64,
    pub(super) section: Option<Plane>,
    /// If spheres are shown, whether they are the sets.
    pub(super) sphere_sets: Option<bool>,
}

pub(super) struct Shot {
    pub(super) subject: Subject,
    /// Its ids and depths are those of the first sample.
    pub(super) picture: Picture,
    pub(super) samples: u16,
    /// The sum of each channel over the samples. Empty until the second.
    sums: Vec<[u16; 4]>,
    /// That of the selection, once it is known.
    pub(super) outline: Option<Option<Highlight>>,
}

impl Shot {
    pub(super) fn new(subject: Subject, mut picture: Picture) -> Self {
        picture.colors = softened(&picture.colors);
        Self { subject, picture, samples: 1, sums: vec![], outline: None }
    }

    pub(super) fn add(&mut self, colors: &Grid<u32>) {
        let channels = |color: &u32| color.to_le_bytes().map(u16::from);
        if self.sums.is_empty() {
            self.sums = self.picture.colors.cells.iter().map(channels).collect();
        }
        self.samples += 1;
        let share = 1.0 / f32::from(self.samples);
        let pixels = self.picture.colors.cells.iter_mut().zip(&mut self.sums);
        for ((pixel, sums), color) in pixels.zip(&colors.cells) {
            sums.iter_mut().zip(channels(color)).for_each(|(sum, level)| *sum += level);
            *pixel = u32::from_le_bytes(sums.map(|sum| (f32::from(sum) * share + 0.5) as u8));
        }
    }

    pub(super) fn sight(&self) -> Sight {
        Sight::new(self.subject.camera, self.subject.size)
    }

    /// Of what is seen of a part or a face.
    pub(super) fn hover(
        &self,
        Item(key, element): Item,
        surfaces: &[Surface],
    ) -> Option<Highlight> {
        let index = surfaces.iter().position(|surface| surface.key == key)?;
        let (ids, faces) = (&self.picture.ids, &surfaces[index].faces);
        let is_on_part = |id: Id| id.surface as usize == index;
        match element {
            Element::Whole => Highlight::new(ids, is_on_part),
            Element::Face(face) => Highlight::new(ids, |id| {
                is_on_part(id) && faces.get(id.triangle as usize) == Some(&face)
            }),
            Element::Edge(_) | Element::Vertex(_) => None,
        }
    }

    /// A selection is all of one kind.
    pub(super) fn outline_of(
        &self,
        selection: &Selection,
        scenery: Scenery<'_>,
    ) -> Option<Highlight> {
        match selection.first()?.1 {
            Element::Whole => self.outline_parts(selection, scenery),
            Element::Face(_) => self.outline_faces(selection, scenery.surfaces),
            Element::Edge(_) | Element::Vertex(_) => None,
        }
    }

    /// They are drawn by themselves, so that their outline shows through whatever occludes them.
    fn outline_parts(&self, selection: &Selection, scenery: Scenery<'_>) -> Option<Highlight> {
        let is_selected =
            |surface: &Surface| selection.contains(&Item(surface.key, Element::Whole));
        let sight = self.sight();
        let mut depths = DrawList::new(&sight, scenery, is_selected).depths();
        let pen = Pen::new(&sight, scenery.section, 1.0);
        for surface in scenery.surfaces.iter().filter(|surface| is_selected(surface)) {
            pen.draw(&surface.wireframe, |speck| depths.cells[speck.index] = speck.depth);
        }
        Highlight::new(&depths, f32::is_finite)
    }

    fn outline_faces(&self, selection: &Selection, surfaces: &[Surface]) -> Option<Highlight> {
        let mut is_selected = vec![Vec::new(); surfaces.len()];
        for Item(key, element) in selection {
            if let (Ok(index), Element::Face(face)) =
                (surfaces.binary_search_by_key(key, |surface| surface.key), *element)
            {
                let faces = &mut is_selected[index];
                faces.resize(faces.len().max(face as usize + 1), false);
                faces[face as usize] = true;
            }
        }
        let is_on_one = |Id { surface, triangle }| {
            let face = surfaces.get(surface as usize)?.faces.get(triangle as usize)?;
            is_selected[surface as usize].get(*face as usize).copied()
        };
        Highlight::new(&self.picture.ids, |id| is_on_one(id) == Some(true))
    }
}
