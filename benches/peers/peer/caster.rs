//! The one thing that every contender does.

use raypick::Ray;

pub(crate) trait Caster {
    /// Finds the closest hit and its triangle, and returns its distance. A query that asks only
    /// whether there is a hit returns zero for one.
    fn cast(&self, ray: &Ray) -> Option<f32>;

    /// Keeps the virtual call out of the timed loop.
    fn cast_all(&self, rays: &[Ray], distances: &mut [Option<f32>]) {
        rays.iter().zip(distances).for_each(|(ray, distance)| *distance = self.cast(ray));
    }
}
