//! A ball, a box or a capsule in the world, under any transform.

use glam::{Mat3, Vec3};

use super::closest::{Measure, SquaredDistance, blend, chord};
use super::ellipsoid::Ellipsoid;
use super::float::{ROUNDING, clamp, direction_and_length, length, magnitude};
use super::{Aabb, Disc, Ray, Sphere, Triangle, inverse};

/// The skew at which a solid has no inside to speak of.
const FLAT: f32 = 1.0 / ROUNDING;

/// A unit shape, taken by `axes` and then moved to `center`. It is solid and convex.
#[derive(Clone, Copy)]
pub(crate) struct Solid {
    pub(crate) center: Vec3,
    pub(crate) axes: Mat3,
    pub(crate) form: Form,
}

#[derive(Clone, Copy)]
pub(crate) enum Form {
    Ball,
    /// From −1 to 1.
    Cube,
    /// A ball that is moved each way by this vector of the world, which is along its y axis.
    Capsule(Vec3),
}

impl From<Sphere> for Solid {
    fn from(Sphere { center, radius }: Sphere) -> Self {
        Self { center, axes: Mat3::IDENTITY * radius, form: Form::Ball }
    }
}

impl Solid {
    /// How far it reaches from its centre along a unit vector.
    pub(crate) fn reach(&self, along: Vec3) -> f32 {
        let local = self.axes.transpose() * along;
        match self.form {
            Form::Ball => length(local),
            Form::Cube => local.abs().element_sum(),
            Form::Capsule(spine) => length(local) + spine.dot(along).abs(),
        }
    }

    pub(crate) fn bounds(&self) -> Aabb {
        Aabb::around(self.center, Vec3::AXES.map(|axis| self.reach(axis)).into()).padded()
    }

    /// Its point that is nearest to another: that itself, if it is inside or within rounding of it.
    #[inline(never)]
    pub(crate) fn nearest(&self, point: Vec3) -> Vec3 {
        let offset = point - self.center;
        let nearest = match self.form {
            Form::Ball => Ellipsoid::new(&self.axes).nearest(offset),
            Form::Cube => self.nearest_in_cube(offset),
            Form::Capsule(spine) => self.nearest_in_capsule(spine, offset),
        };
        let is_inside = magnitude(nearest - offset) <= ROUNDING * magnitude(offset);
        if is_inside { point } else { self.center + nearest }
    }

    fn nearest_in_cube(&self, point: Vec3) -> Vec3 {
        if self.inverse(FLAT).is_some_and(|inverse| magnitude(inverse * point) <= 1.0) {
            return point;
        }
        let (mut least, mut nearest) = (f32::INFINITY, Vec3::ZERO);
        Self { center: Vec3::ZERO, ..*self }.for_each_flat(0, &mut |Triangle { corners }| {
            let closest = SquaredDistance.on_triangle(&corners.map(|corner| corner - point));
            if let Some(closest) = closest.filter(|it| it.score < least) {
                (least, nearest) = (closest.score, blend(&corners, closest.weights));
            }
            true
        });
        nearest
    }

    /// Seen along its spine, the tube is a flat ellipsoid. Past the tube's ends, a ball is nearest.
    fn nearest_in_capsule(&self, spine: Vec3, point: Vec3) -> Vec3 {
        let ball = |end: Vec3| end + Ellipsoid::new(&self.axes).nearest(point - end);
        let Some((axis, half)) = direction_and_length(spine) else { return ball(Vec3::ZERO) };
        let across = |v: Vec3| v - axis * v.dot(axis);
        let (x, z) = (self.axes.x_axis, self.axes.z_axis);
        let tube = Ellipsoid::new(&Mat3::from_cols(across(x), Vec3::ZERO, across(z)));
        let on_tube = tube.nearest(across(point)) + axis * point.dot(axis);
        // A shear leaves the tube's ends aslant, so ask each end's ball if the point is beyond it.
        let beyond = |outwards: Vec3| {
            let nearest = ball(outwards * half);
            let rounding = ROUNDING * (magnitude(point) + half);
            let is_in = magnitude(point - nearest) <= rounding;
            ((point - nearest).dot(outwards) > 0.0 || is_in).then_some(nearest)
        };
        beyond(axis).or_else(|| beyond(-axis)).unwrap_or(on_tube)
    }

    /// The first distance along a ray at which a ball touches it, and where.
    ///
    /// The distance to a convex solid is convex, so Newton's method never steps past the contact.
    #[inline(never)]
    pub(crate) fn sweep(&self, ray: &Ray, radius: f32) -> Option<(f32, Vec3)> {
        let size = self.bounds().magnitude() + magnitude(ray.origin()) + radius;
        let mut distance = ray.start;
        for left in (0..256).rev() {
            let center = ray.at(ray.admit(distance)?);
            let point = self.nearest(center);
            let (towards, gap) = direction_and_length(point - center).unwrap_or_default();
            // Only a ball that skims the surface takes that many steps.
            if gap - radius <= ROUNDING * size * if left == 0 { 64.0 } else { 1.0 } {
                return Some((distance, point));
            }
            // At most: the way across a small gap is rough.
            let closing = towards.dot(ray.direction()) + 0.5 * ROUNDING * size / gap;
            (closing > 0.0).then_some(())?;
            distance += (gap - radius) / closing;
        }
        None
    }

    /// A normal of the surface at or near a point, at any length, unless it is flat.
    pub(crate) fn normal_at(&self, point: Vec3) -> Option<Vec3> {
        let inverse = self.inverse(FLAT)?;
        let local = inverse * (point - self.center);
        let outwards = match self.form {
            Form::Ball => local,
            Form::Cube => {
                Vec3::select(local.abs().cmpeq(Vec3::splat(magnitude(local))), local, Vec3::ZERO)
            }
            Form::Capsule(spine) => {
                let half = (inverse * spine).y;
                local.with_y(local.y - clamp(local.y, -half, half))
            }
        };
        Some(inverse.transpose() * outwards)
    }

    /// From the world to the unit shape, unless it is flat or too skew.
    pub(super) fn inverse(&self, max_skew: f32) -> Option<Mat3> {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = self.axes;
        // Columns of one size keep the determinant in range.
        let sizes = Vec3::new(magnitude(x), magnitude(y), magnitude(z));
        let even = Mat3::from_cols(x / sizes.x, y / sizes.y, z / sizes.z);
        let Mat3 { x_axis, y_axis, z_axis } = inverse(&even.into(), max_skew)?;
        Some(Mat3::from_cols(x_axis / sizes, y_axis / sizes, z_axis / sizes))
    }

    /// The centres of its balls. With [`Self::for_each_flat`], they make up all of it.
    pub(crate) fn balls(&self) -> impl Iterator<Item = Vec3> + use<> {
        let centers = match self.form {
            Form::Ball => [Some(self.center), None],
            Form::Cube => [None, None],
            Form::Capsule(spine) => [Some(self.center - spine), Some(self.center + spine)],
        };
        centers.into_iter().flatten()
    }

    /// A disc of the unit ball, on the ball at `center`.
    pub(crate) fn disc(&self, center: Vec3, normal: Vec3, offset: f32) -> Option<Disc> {
        let unit = Disc::new(&Sphere::new(Vec3::ZERO, 1.0), normal, offset)?;
        let (right, up) = (self.axes * unit.right, self.axes * unit.up);
        Some(Disc { center: center + self.axes * unit.center, right, up })
    }

    /// Visits the faces of a box, or of a prism of so many sides that stands for a capsule's tube,
    /// until `visit` returns false.
    pub(crate) fn for_each_flat(
        &self,
        sides: u32,
        visit: &mut dyn FnMut(Triangle) -> bool,
    ) -> bool {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = self.axes;
        let spine = if let Form::Capsule(spine) = self.form { spine } else { y };
        // The ends' slices and the side, for one side of the polygon around the middle.
        let mut extrude = |Triangle { corners: [middle, a, b] }| {
            let (low, high) = (|point| point - spine, |point| point + spine);
            visit(Triangle::new(low(middle), low(a), low(b)))
                && visit(Triangle::new(high(middle), high(b), high(a)))
                && visit(Triangle::new(low(a), high(a), high(b)))
                && visit(Triangle::new(low(a), high(b), low(b)))
        };
        let center = self.center;
        match self.form {
            Form::Ball => true,
            Form::Cube => {
                let [a, b, c, d] = [x + z, z - x, -x - z, x - z].map(|corner| center + corner);
                let sides = [(a, b), (b, c), (c, d), (d, a)];
                sides.into_iter().all(|(from, to)| extrude(Triangle::new(center, from, to)))
            }
            Form::Capsule(_) => Disc { center, right: x, up: z }.fan(sides, &mut extrude),
        }
    }

    /// Visits triangles that cover where a plane cuts it, until `visit` returns false. Its centre is
    /// `height` in front of the plane. A round cut is a polygon of so many sides.
    #[inline(never)]
    pub(crate) fn for_each_in_cut(
        &self,
        (normal, height): (Vec3, f32),
        sides: u32,
        visit: &mut dyn FnMut(Triangle) -> bool,
    ) -> bool {
        let height_of = |point: Vec3| height + normal.dot(point - self.center);
        let slope = direction_and_length(self.axes.transpose() * normal);
        let disc = |center| {
            slope.and_then(|(normal, rise)| self.disc(center, normal, -height_of(center) / rise))
        };
        let mut hub = None;
        self.balls().filter_map(disc).all(|disc| disc.fan(sides, visit))
            && self.for_each_flat(sides, &mut |Triangle { corners }| {
                chord(corners.map(height_of).into()).is_none_or(|ends| {
                    let [from, to] = ends.map(|weights| blend(&corners, weights));
                    visit(Triangle::new(*hub.get_or_insert(from), from, to))
                })
            })
    }
}
