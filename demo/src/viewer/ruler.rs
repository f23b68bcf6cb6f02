//! Measuring between two snaps.

use raypick::Snap;
use raypick::glam::Vec3;

use super::method::Pick;
use crate::stage::{PartKey, Stage};

/// A point to measure from. It moves with its part.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    part: PartKey,
    in_part: Vec3,
    /// `None` for any point of a surface.
    pub(crate) kind: Option<Snap>,
    /// That of the circle that it is on, or is the centre of.
    diameter: Option<f32>,
}

impl Mark {
    pub(super) fn new(stage: &Stage, pick: &Pick) -> Option<Self> {
        let (hit, snapped) = (pick.hit.as_ref()?, pick.snapped);
        let to_part = stage.part(hit.into())?.transform().inverse();
        let in_part = Some(to_part.transform_point3(hit.point)).filter(|it| it.is_finite())?;
        let diameter = snapped.and_then(|it| it.circle).map(|circle| 2.0 * circle.radius);
        Some(Self { part: hit.into(), in_part, kind: snapped.map(|it| it.kind), diameter })
    }

    pub(crate) fn point(&self, stage: &Stage) -> Vec3 {
        let transform = stage.part(self.part).map(|part| part.transform());
        transform.unwrap_or_default().transform_point3(self.in_part)
    }

    /// Such as `Centre Ø 10.00 mm`.
    pub(crate) fn label(&self, stage: &Stage) -> String {
        let kind = match self.kind {
            Some(Snap::Corner) => "Corner",
            Some(Snap::Center) => "Centre",
            Some(Snap::Midpoint) => "Midpoint",
            Some(_) => "Edge",
            None => "Surface",
        };
        match self.diameter {
            Some(diameter) => {
                format!("{kind} Ø {}", stage.unit(Some(self.part.0)).length(diameter))
            }
            None => kind.to_owned(),
        }
    }

    pub(crate) fn distance_to(&self, other: &Self, stage: &Stage) -> String {
        let instance = Some(self.part.0).filter(|it| *it == other.part.0);
        stage.unit(instance).length(self.point(stage).distance(other.point(stage)))
    }
}

/// No mark, one, or two.
#[derive(Default)]
pub(super) struct Ruler(pub(super) Vec<Mark>);

impl Ruler {
    /// A third mark starts anew, and so does a click on nothing.
    pub(super) fn click(&mut self, mark: Option<Mark>) {
        if self.0.len() == 2 || mark.is_none() {
            self.0.clear();
        }
        self.0.extend(mark);
    }
}
