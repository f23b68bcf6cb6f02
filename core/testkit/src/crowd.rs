use raypick_core::Aabb;
use raypick_core::glam::{Affine3, Vec3};

use crate::Random;

/// Places for many copies of a model: turned, scaled and strewn through a cube that gives each the
/// room of a cube half as long again as its diagonal.
#[derive(Clone, Debug)]
pub struct Crowd {
    /// One for each copy.
    pub transforms: Vec<Affine3>,
    /// The cube.
    pub bounds: Aabb,
    velocities: Vec<Vec3>,
}

impl Crowd {
    /// For a model with these bounds.
    pub fn new(copies: usize, model: &Aabb, random: &mut Random) -> Self {
        let size = model.size().length();
        let half = 0.75 * size * libm::cbrtf(copies as f32);
        let mut place = |_| {
            let linear = random.rotation() * random.between(0.5, 1.5);
            Affine3::from_mat3_translation(linear, random.in_cube(half) - linear * model.center())
        };
        let transforms = (0..copies).map(&mut place).collect();
        let velocities = (0..copies).map(|_| random.direction() * 0.05 * size).collect();
        Self { transforms, bounds: Aabb::new([-half; 3], [half; 3]), velocities }
    }

    /// Moves a copy on by a twentieth of the model's size. It bounces off the cube's walls.
    pub fn step(&mut self, copy: usize) {
        let (place, velocity) =
            (&mut self.transforms[copy].translation, &mut self.velocities[copy]);
        let outside = place.abs().cmpgt(self.bounds.max);
        *velocity = Vec3::select(outside, velocity.copysign(-*place), *velocity);
        *place += *velocity;
    }
}
