//! Stochastic gradient descent on the outline's area, with a penalty for uncovered triangles.
//!
//! All spheres move at once, and at first the penalty is mild, so that neighbours can trade
//! triangles. Each step looks from a new direction, so that no view is favoured. The set starts as
//! the bounding sphere and grows by splitting whichever sphere bulges most.

use glam::Vec3;

use super::{
    cover::{Claim, larger},
    mesh::{Mesh, Triangle},
    outline::{Outline, Slope},
    random::Random,
    sample::Sample,
    schedule::Schedule,
    table::{Row, Spheres, Table, load_vector, store_vector},
};
use crate::geometry::Sphere;

/// How much faster a centre moves than a radius. A slope of the centre is a sum of directions that
/// partly cancel.
const CENTER_SPEED: f32 = 3.0;
/// How much harder a triangle pulls when it lies a whole radius outside.
const STIFFNESS: f32 = 30.0;
/// Unit space resolves little below this.
const MIN_RADIUS: f32 = 1e-6;
/// The halves of a split sphere have this share of its radius.
const SPLIT_RADIUS: f32 = 0.9;
/// The halves move this share of its radius from its centre.
const SPLIT_OFFSET: f32 = 0.2;
/// A sphere with less than this share of its rim on the outline can be spared.
const CROWDED: f32 = 0.5;
/// The weight of the latest step in [`State::exposure`].
const EXPOSURE_RATE: f32 = 0.05;
/// The weight of the latest step in [`State::mean_square`]. With a long memory, one hard pull would
/// freeze a sphere for hundreds of steps.
const SCALE_RATE: f32 = 0.2;

type States<'a> = Table<'a, State, 9>;

pub(super) struct Descent<'a> {
    /// In unit space.
    pub(super) spheres: Spheres<'a>,
    pub(super) outline: Outline<'a>,
    /// What is left of the scratch: a word for each sphere.
    pub(super) spare: &'a mut [u32],
    states: States<'a>,
    sample: Sample<'a>,
    random: Random,
}

impl<'a> Descent<'a> {
    pub(super) fn scratch_words(triangles: usize, spheres: usize) -> usize {
        let for_each_sphere = 2 * Spheres::words(1) + States::words(1) + 1;
        spheres.saturating_mul(for_each_sphere).saturating_add(Sample::scratch_words(triangles))
    }

    /// `None` if the scratch is too short.
    pub(super) fn new(mesh: &Mesh, spheres: usize, mut scratch: &'a mut [u32]) -> Option<Self> {
        let mut descent = Self {
            spheres: Table::carve(&mut scratch, spheres)?,
            outline: Outline::new(Table::carve(&mut scratch, spheres)?),
            states: Table::carve(&mut scratch, spheres)?,
            sample: Sample::new(mesh, &mut scratch)?,
            spare: scratch.get_mut(..spheres)?,
            random: Random::default(),
        };
        descent.spheres.set(0, Sphere { center: Vec3::ZERO, radius: 1.0 });
        descent.states.set(0, State::default());
        Some(descent)
    }

    /// Leaves spheres that very nearly cover the mesh. `guesses` has a word for each triangle.
    pub(super) fn run(&mut self, mesh: &Mesh, guesses: &mut [u32]) {
        let schedule = Schedule::new(mesh.count(), self.spheres.capacity());
        for step in schedule.steps() {
            if self.spheres.len() < step.spheres {
                self.split_worst_into(self.spheres.len());
            } else if step.relocate
                && let Some(idle) = self.least_useful()
            {
                self.split_worst_into(idle);
            }
            self.sample.refresh(mesh, &self.spheres, guesses, schedule.triangles_per_step());
            self.press_in();
            self.pull_out(step.pull);
            self.move_downhill(step.length);
        }
    }

    /// Splits the sphere that bulges most. One half takes its place, and the other takes `slot`.
    fn split_worst_into(&mut self, slot: usize) {
        let Some(worst) = self.most_bulging() else { return };
        if let (Some(sphere), Some(state)) = (self.spheres.get(worst), self.states.get(worst)) {
            let offset = self.random.direction() * (sphere.radius * SPLIT_OFFSET);
            for (index, center) in [(worst, sphere.center - offset), (slot, sphere.center + offset)]
            {
                self.spheres.set(index, Sphere { center, radius: sphere.radius * SPLIT_RADIUS });
                self.states.set(index, State { exposure: state.exposure * 0.5, ..state });
            }
        }
    }

    fn most_bulging(&self) -> Option<usize> {
        index_of_largest(self.each().map(|(index, sphere, state)| (index, state.bulge(sphere))))
    }

    /// The sphere that bulges least, of those with neighbours that can take over its triangles.
    fn least_useful(&self) -> Option<usize> {
        let crowded = self.each().filter(|(_, _, state)| state.exposure.radius < CROWDED);
        index_of_largest(crowded.map(|(index, sphere, state)| (index, -state.bulge(sphere))))
    }

    fn each(&self) -> impl Iterator<Item = (usize, Sphere, State)> {
        let pairs = self.spheres.iter().zip(self.states.iter());
        pairs.enumerate().map(|(index, (sphere, state))| (index, sphere, state))
    }

    /// Starts each sphere's slope with that of the outline.
    fn press_in(&mut self) {
        for (index, slope) in self.outline.slopes(&self.spheres).enumerate() {
            self.states.update(index, |state| {
                state.slope = slope;
                state.exposure = state.exposure * (1.0 - EXPOSURE_RATE) + slope * EXPOSURE_RATE;
            });
        }
    }

    /// Adds the slope of the penalty: each uncovered triangle pulls at the sphere nearest to it.
    fn pull_out(&mut self, pull: f32) {
        self.sample.for_each_uncovered(&self.spheres, |triangle, Claim { owner, gap }| {
            let Some(sphere) = self.spheres.get(owner) else { return };
            let outwards = to_farthest_corner(sphere.center, triangle) / (sphere.radius + gap);
            let strength = pull * (1.0 + STIFFNESS * gap / sphere.radius);
            let slope = Slope { center: outwards, radius: 1.0 } * -strength;
            self.states.update(owner, |state| state.slope = state.slope + slope);
        });
    }

    /// Moves each sphere by about `length` radii. Dividing a slope by its recent root mean square
    /// (RMSProp) lets spheres that are barely exposed keep pace with those that are pulled hard.
    fn move_downhill(&mut self, length: f32) {
        for index in 0..self.spheres.len() {
            self.states.update(index, |State { slope, mean_square, .. }| {
                // The constant keeps the divisor of a wholly covered sphere from zero.
                let square = slope.center.length_squared() + slope.radius * slope.radius + 1e-8;
                *mean_square = *mean_square * (1.0 - SCALE_RATE) + square * SCALE_RATE;
                self.spheres.update(index, |sphere| {
                    let step = *slope * (length * sphere.radius / libm::sqrtf(*mean_square));
                    sphere.center -= step.center * CENTER_SPEED;
                    sphere.radius = larger(sphere.radius - step.radius, MIN_RADIUS);
                });
            });
        }
    }
}

fn index_of_largest(scores: impl Iterator<Item = (usize, f32)>) -> Option<usize> {
    scores.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(index, _)| index)
}

fn to_farthest_corner(center: Vec3, &[a, b, c]: &Triangle) -> Vec3 {
    let longer = |a: Vec3, b: Vec3| if a.length_squared() > b.length_squared() { a } else { b };
    longer(longer(a - center, b - center), c - center)
}

/// What the descent knows about one sphere.
#[derive(Clone, Copy, Default)]
struct State {
    /// Of the area and the penalty together, in this step.
    slope: Slope,
    /// A running mean of the squared length of `slope`.
    mean_square: f32,
    /// A running mean of the slope of the area alone.
    exposure: Slope,
}

impl State {
    /// In proportion to the area that the outline would lose if the sphere were flat where it is
    /// exposed. A shallow cap scores little, since all of it faces one way.
    fn bulge(self, sphere: Sphere) -> f32 {
        let one_sidedness = libm::sqrtf(self.exposure.center.length_squared());
        sphere.radius * sphere.radius * (self.exposure.radius - one_sidedness)
    }
}

impl Row<9> for State {
    fn load(&[sx, sy, sz, sr, mean_square, ex, ey, ez, er]: &[u32; 9]) -> Self {
        let slope =
            |center, radius| Slope { center: load_vector(center), radius: f32::from_bits(radius) };
        Self {
            slope: slope([sx, sy, sz], sr),
            mean_square: f32::from_bits(mean_square),
            exposure: slope([ex, ey, ez], er),
        }
    }

    fn store(self) -> [u32; 9] {
        let Self { slope, mean_square, exposure } = self;
        let [[sx, sy, sz], [ex, ey, ez]] = [slope.center, exposure.center].map(store_vector);
        let [sr, er] = [slope.radius, exposure.radius].map(f32::to_bits);
        [sx, sy, sz, sr, mean_square.to_bits(), ex, ey, ez, er]
    }
}
