//! The three sets of rays.

use raypick::glam::Vec3;
use raypick::{Aabb, Camera, Ray, Viewport, look_at};
use raypick_testkit::Random;

const SIDE: u32 = 512;

/// *hover*: a ray for each pixel of a view that the box fills, in scan order. *shuffled*: the same
/// in random order. *random*: as many, from a sphere of twice the radius to points in the box.
pub(crate) fn sets(bounds: &Aabb) -> raypick::Result<[(&'static str, Vec<Ray>); 3]> {
    let camera = filling(bounds)?;
    let pixels = (0..SIDE * SIDE).map(|n| [(n % SIDE) as f32 + 0.5, (n / SIDE) as f32 + 0.5]);
    // Every peer's rays are endless.
    let endless = |ray: Ray| Ray::new(ray.origin(), ray.direction());
    let hover = pixels.map(|pixel| endless(camera.ray(pixel))).collect::<Result<Vec<_>, _>>()?;

    let (mut random, mut shuffled) = (Random(5), hover.clone());
    (1..shuffled.len()).for_each(|last| shuffled.swap(last, random.below(last + 1)));
    let random = hover.iter().map(|_| random.ray_at(bounds)).collect();
    Ok([("hover", hover), ("shuffled", shuffled), ("random", random)])
}

/// A camera that looks at the box's broadest face, a little askew, from where its longest side
/// spans the view.
fn filling(bounds: &Aabb) -> raypick::Result<Camera> {
    const FOV: f32 = 0.8;
    let size = bounds.size();
    let facing = Vec3::AXES[size.min_position()];
    let up = if facing == Vec3::Y { Vec3::Z } else { Vec3::Y };
    let distance = 0.5 * size.max_element() / (0.5 * FOV).tan() + 0.25 * size.min_element();
    let eye = bounds.center() + (facing + Vec3::splat(0.3)).normalize() * distance;
    let (viewport, view) =
        (Viewport::new(SIDE as f32, SIDE as f32), look_at(eye, bounds.center(), up)?);
    Camera::perspective(viewport, view, FOV, 0.01 * distance, 10.0 * distance)
}
