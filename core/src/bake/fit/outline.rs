//! The outline of a set of spheres, as seen from afar.
//!
//! In one view the spheres are discs. Only the parts of a rim that no other disc covers lie on the
//! outline, so those alone say how large it is and how it changes when a sphere does.

use core::ops::{Add, Mul};

use glam::Vec3;

use super::{random::Random, table::Spheres};
use crate::geometry::Sphere;

const RIM_POINTS: usize = 16;

/// Points evenly spaced on the unit circle.
const RIM: [[f32; 2]; RIM_POINTS] = {
    let (cos, sin) = (0.923_879_5, 0.382_683_43);
    let mut rim = [[1.0, 0.0]; RIM_POINTS];
    let mut i = 1;
    while i < RIM_POINTS {
        let [x, y] = rim[i - 1];
        rim[i] = [x * cos - y * sin, x * sin + y * cos];
        i += 1;
    }
    rim
};

/// How fast a cost rises with a sphere's centre and with its radius.
#[derive(Clone, Copy, Default)]
pub(super) struct Slope {
    pub(super) center: Vec3,
    pub(super) radius: f32,
}

impl Add for Slope {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { center: self.center + other.center, radius: self.radius + other.radius }
    }
}

impl Mul<f32> for Slope {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self { center: self.center * factor, radius: self.radius * factor }
    }
}

pub(super) struct Outline<'a> {
    /// The spheres, projected onto the plane z = 0 of the current view.
    discs: Spheres<'a>,
    random: Random,
}

impl<'a> Outline<'a> {
    pub(super) fn new(discs: Spheres<'a>) -> Self {
        Self { discs, random: Random::default() }
    }

    /// Looks from a new random direction, and gives for each sphere the slope of the outline's area,
    /// divided by the sphere's circumference. A sphere on its own has a slope of 1 in its radius.
    pub(super) fn slopes(&mut self, spheres: &Spheres) -> impl Iterator<Item = Slope> {
        let [right, up] = self.random.view();
        for (index, Sphere { center, radius }) in spheres.iter().enumerate() {
            let center = Vec3::new(center.dot(right), center.dot(up), 0.0);
            self.discs.set(index, Sphere { center, radius });
        }

        let discs = &self.discs;
        discs.iter().enumerate().map(move |(index, disc)| {
            let exposed = RIM
                .iter()
                .zip(covered_rim(discs, index, disc))
                .filter(|&(_, covered)| covered == 0);
            let slopes =
                exposed.map(|(&[x, y], _)| Slope { center: right * x + up * y, radius: 1.0 });
            slopes.fold(Slope::default(), Add::add) * (1.0 / RIM_POINTS as f32)
        })
    }

    /// The outline's area over that of the unit disc, estimated as a mean over many views.
    pub(super) fn mean_area(&mut self, spheres: &Spheres) -> f32 {
        const VIEWS: u16 = 64;
        // Scaling everything scales the area by the square, which ties the area to its slopes.
        let mut sum = 0.0;
        for _ in 0..VIEWS {
            for (slope, Sphere { center, radius }) in self.slopes(spheres).zip(spheres.iter()) {
                sum += radius * (slope.center.dot(center) + slope.radius * radius);
            }
        }
        sum / f32::from(VIEWS)
    }
}

/// For each rim point of one disc, 1 if another disc covers it. Words, unlike `bool`s, vectorise well.
fn covered_rim(discs: &Spheres, index: usize, disc: Sphere) -> [u32; RIM_POINTS] {
    let mut covered = [0; RIM_POINTS];
    for (other_index, other) in discs.iter().enumerate() {
        let Vec3 { x, y, .. } = other.center - disc.center;
        let (apart_squared, touching) = (x * x + y * y, disc.radius + other.radius);
        if apart_squared >= touching * touching || other_index == index {
            continue;
        }
        // The law of cosines places the chord between the two crossings of the rims.
        let chord = (apart_squared + touching * (disc.radius - other.radius)) / (2.0 * disc.radius);
        for (covered, [cos, sin]) in covered.iter_mut().zip(&RIM) {
            *covered |= u32::from(cos * x + sin * y > chord);
        }
        if covered.iter().fold(1, |all, covered| all & covered) == 1 {
            break;
        }
    }
    covered
}
