//! How the descent spends its steps.
//!
//! | Share of the steps | What happens |
//! |---|---|
//! | to 30% | The set grows to its full size. |
//! | to 60% | Now and then, the sphere that bulges least moves to help the one that bulges most. |
//! | the rest | Steps shorten and the penalty rises, until the spheres rest on the mesh. |

const GROWN_AT: f32 = 0.3;
const COOLING_FROM: f32 = 0.6;

/// Enough steps for the neighbours to close the hole that a relocated sphere leaves.
const STEPS_PER_RELOCATION: u32 = 20;

/// [`Step::length`] before and after cooling.
const LENGTH: [f32; 2] = [0.025, 0.0006];
/// [`Step::pull`] before and after cooling, for a single sphere.
const PULL: [f32; 2] = [0.05, 2.0];

pub(super) struct Step {
    /// How many spheres there should be by now: at most one more than in the step before.
    pub(super) spheres: usize,
    pub(super) relocate: bool,
    /// How far a sphere moves, in radii.
    pub(super) length: f32,
    /// The slope of the penalty for a triangle that is just outside.
    pub(super) pull: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Schedule {
    steps: u32,
    triangles: u32,
    spheres: usize,
}

impl Schedule {
    /// A small mesh gets fewer steps, since a model may have hundreds of them.
    pub(super) fn new(triangles: u32, spheres: usize) -> Self {
        let steps = triangles.clamp(600, 3000).max(4 * spheres as u32);
        Self { steps, triangles, spheres }
    }

    /// How many triangles to stream past the sample, so that each comes by at least three times.
    pub(super) fn triangles_per_step(self) -> u32 {
        self.triangles.checked_div(self.steps / 3).unwrap_or_default().max(256) + 1
    }

    pub(super) fn steps(self) -> impl Iterator<Item = Step> {
        (0..self.steps).map(move |index| {
            let progress = index as f32 / self.steps as f32;
            let spheres =
                self.spheres.min(2 + (progress / GROWN_AT * self.spheres as f32) as usize);
            let cooling = (progress - COOLING_FROM) / (1.0 - COOLING_FROM);
            let cooled = |[start, end]: [f32; 2]| {
                if cooling > 0.0 { start * libm::powf(end / start, cooling) } else { start }
            };
            Step {
                spheres,
                relocate: (GROWN_AT..COOLING_FROM).contains(&progress)
                    && index % STEPS_PER_RELOCATION == 0,
                length: cooled(LENGTH),
                // The more spheres there are, the less of each is exposed to push back.
                pull: cooled(PULL) / libm::sqrtf(spheres as f32),
            }
        })
    }
}
