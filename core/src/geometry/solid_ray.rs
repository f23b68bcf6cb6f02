//! Where a ray enters a solid: in the space of the unit shape, where that is a simple sum.

use glam::Vec3;

use super::float::{direction_and_length, max, min, sqrt};
use super::solid::{Form, Solid};
use super::{MAX_SKEW, Ray};

/// The steps along a line at which it enters something and leaves it.
type Interval = (f32, f32);

const WHOLE_LINE: Interval = (f32::NEG_INFINITY, f32::INFINITY);

impl Solid {
    /// The distance at which a ray enters it, or the start of the ray's range if that is inside.
    #[inline(never)]
    pub(crate) fn intersect(&self, ray: &Ray) -> Option<f32> {
        let Some(inverse) = self.inverse(MAX_SKEW) else {
            return self.sweep(ray, 0.0).map(|(distance, _)| distance);
        };
        // From the ray's nearest point to the centre, little is lost in the way through the inverse.
        let offset = ray.origin() - self.center;
        let middle = -offset.dot(ray.direction());
        let origin = inverse * (offset + ray.direction() * middle);
        let (direction, speed) = direction_and_length(inverse * ray.direction())?;
        let (enters, leaves) = match self.form {
            Form::Ball => in_ball(origin, direction),
            Form::Cube => {
                let slab = |of: fn(Vec3) -> f32| in_slab(of(origin), of(direction), 1.0);
                both(both(slab(|it| it.x), slab(|it| it.y)), slab(|it| it.z))
            }
            Form::Capsule(spine) => in_capsule(origin, direction, (inverse * spine).y),
        }?;
        (middle + leaves / speed >= ray.start).then_some(())?;
        ray.admit(max(middle + enters / speed, ray.start))
    }
}

fn in_ball(origin: Vec3, direction: Vec3) -> Option<Interval> {
    let squared = direction.length_squared();
    if !squared.is_normal() {
        return (origin.length_squared() <= 1.0).then_some(WHOLE_LINE);
    }
    let middle = -origin.dot(direction) / squared;
    let room = 1.0 - (origin + direction * middle).length_squared();
    let half = (room >= 0.0).then(|| sqrt(room / squared))?;
    Some((middle - half, middle + half))
}

fn in_slab(origin: f32, direction: f32, half: f32) -> Option<Interval> {
    if !direction.is_normal() {
        return (origin.abs() <= half).then_some(WHOLE_LINE);
    }
    let (low, high) = ((-half - origin) / direction, (half - origin) / direction);
    Some((min(low, high), max(low, high)))
}

fn in_capsule(origin: Vec3, direction: Vec3, half: f32) -> Option<Interval> {
    let endless = in_ball(origin.with_y(0.0), direction.with_y(0.0));
    let tube = both(endless, in_slab(origin.y, direction.y, half));
    let ends = [half, -half].map(|end| in_ball(origin - Vec3::Y * end, direction));
    ends.into_iter().chain([tube]).flatten().reduce(|a, b| (min(a.0, b.0), max(a.1, b.1)))
}

fn both(a: Option<Interval>, b: Option<Interval>) -> Option<Interval> {
    Some((max(a?.0, b?.0), min(a?.1, b?.1))).filter(|(enters, leaves)| enters <= leaves)
}
