//! A transform with its inverse, for taking rays through it backwards.

use glam::{Affine3, Affine3A, Mat3, Vec3, Vec3A, Vec4, Vec4Swizzles};

use super::float::{magnitude, max, min};
use super::{LocalRay, Matrix, inverse};
use crate::bytes::{Encoded, Field, all_finite};
use crate::error::{Error, Result, ensure};

const KIND: Field<u32> = Field::at(0);
const FORWARD: Field<Affine3> = KIND.next();
const INVERSE: Field<Mat3> = FORWARD.next();

const IDENTITY: u32 = 0;
const INVERTIBLE: u32 = 1;
const SINGULAR: u32 = 2;

/// Past this skew, an inverse would lose more than `TRANSFORM_ROUNDING` allows for.
pub(crate) const MAX_SKEW: f32 = 32.0;
/// The same for the ratio of the longest axis to the shortest, if a second inverse follows.
const MAX_ASPECT: f32 = 256.0;
/// And for its condition number times the skew of that second transform.
const MAX_JOINT_SKEW: f32 = 48.0;
/// More than the skew of any scale followed by a rotation.
const UNSKEWED: f32 = 1.01;

const NEEDS_DEFORM: Error =
    Error::Unsupported("the `deform` feature, for a near-singular transform");

/// A view of an encoded transform and its inverse. Parts keep theirs in flash, so it is bytes.
#[derive(Clone, Copy)]
pub(crate) struct Transform<'a>(pub(crate) &'a [u8; Transform::LEN]);

impl Transform<'static> {
    pub(crate) const LEN: usize = INVERSE.end();

    /// The matrices of an identity are never read.
    pub(crate) const IDENTITY: Self = Self(&[0; Self::LEN]);

    #[cfg_attr(not(small_stack), inline(always))]
    pub(crate) fn write(bytes: &mut [u8; Self::LEN], forward: &Affine3A) {
        if *forward == Affine3A::IDENTITY {
            *bytes = *Self::IDENTITY.0;
            return;
        }
        FORWARD.set(bytes, (*forward).into());
        let inverse = inverse(&forward.matrix3, MAX_SKEW);
        KIND.set(bytes, if inverse.is_some() { INVERTIBLE } else { SINGULAR });
        INVERSE.set(bytes, inverse.unwrap_or(Mat3::ZERO));
    }

    /// Half of [`Self::write`]. Until the other half, only the forward matrix may be read.
    #[inline(always)]
    pub(crate) fn write_forward(bytes: &mut [u8; Self::LEN], forward: &Affine3) {
        KIND.set(bytes, INVERTIBLE);
        FORWARD.set(bytes, *forward);
    }

    /// The other half, from the nine numbers of the inverse.
    #[inline(always)]
    pub(crate) fn write_inverse(bytes: &mut [u8; Self::LEN], (a, b, last): (Vec4, Vec4, f32)) {
        a.write(bytes, INVERSE.start());
        b.write(bytes, INVERSE.start() + Vec4::LEN);
        last.write(bytes, INVERSE.start() + 2 * Vec4::LEN);
    }

    pub(crate) fn encode(forward: &Affine3) -> [u8; Self::LEN] {
        let mut bytes = [0; Self::LEN];
        Self::write(&mut bytes, &(*forward).into());
        bytes
    }

    /// A transform that a caller gives, if it is one and this build can follow a ray through it.
    #[inline(always)]
    pub(crate) fn check(transform: impl Matrix) -> Result<Affine3> {
        let transform = transform.into_affine()?;
        if !cfg!(feature = "deform") {
            let encoded = Transform(&Self::encode(&transform));
            encoded.require_support()?;
            ensure(!encoded.is_ill_conditioned(), NEEDS_DEFORM)?;
        }
        Ok(transform)
    }
}

impl Transform<'_> {
    #[inline(always)]
    pub(crate) fn is_identity(self) -> bool {
        KIND.get(self.0) == IDENTITY
    }

    /// Whether there is no usable inverse, so that geometry must be moved forward to the ray.
    #[inline(always)]
    pub(crate) fn is_singular(self) -> bool {
        KIND.get(self.0) == SINGULAR
    }

    /// Moving geometry forward is the `deform` feature's work. What is scaled to nothing needs none.
    #[inline(always)]
    pub(crate) fn require_support(self) -> Result<()> {
        let mut matrix = self.0.as_chunks().0.iter().skip(FORWARD.start() / 4).take(9);
        let supported = cfg!(feature = "deform")
            || !self.is_singular()
            || matrix.all(|entry| f32::from_le_bytes(*entry) == 0.0);
        ensure(supported, NEEDS_DEFORM)
    }

    pub(crate) fn is_valid(self) -> bool {
        KIND.get(self.0) <= SINGULAR && all_finite(self.0)
    }

    /// Whether it squeezes one axis far more than another. A ray's local coordinates then differ
    /// so much in size that turning them once more would round the smaller ones away.
    #[inline(always)]
    fn is_ill_conditioned(self) -> bool {
        if self.is_identity() {
            return false;
        }
        let Mat3 { x_axis, y_axis, z_axis } = FORWARD.get(self.0).matrix3;
        let [x, y, z] = [magnitude(x_axis), magnitude(y_axis), magnitude(z_axis)];
        max(max(x, y), z) > MAX_ASPECT * min(min(x, y), z)
    }

    /// Whether a ray would lose too much through its inverse and then that of `inner`, whose skew
    /// multiplies the error of coordinates that this one has already spread apart.
    #[inline(always)]
    pub(crate) fn is_ill_conditioned_with(self, inner: Transform<'_>) -> bool {
        if self.is_identity() || inner.is_identity() {
            return false;
        }
        let condition =
            largest_entry(&FORWARD.get(self.0).matrix3) * largest_entry(&INVERSE.get(self.0));
        self.is_ill_conditioned()
            || (condition > MAX_JOINT_SKEW / MAX_SKEW
                && inner.is_more_skewed_than(max(MAX_JOINT_SKEW / condition, UNSKEWED)))
    }

    #[cold]
    #[inline(never)]
    fn is_more_skewed_than(self, skew: f32) -> bool {
        inverse(&FORWARD.get(self.0).matrix3.into(), skew).is_none()
    }

    /// Whether it turns space inside out. One that flattens space does not.
    pub(crate) fn mirrors(self) -> bool {
        mirrors(&self.forward().matrix3)
    }

    #[cfg_attr(not(small_stack), inline(always))]
    pub(crate) fn forward(self) -> Affine3 {
        if self.is_identity() { Affine3::IDENTITY } else { FORWARD.get(self.0) }
    }

    /// The first, second or third four numbers of the forward matrix, unless it is the identity.
    #[inline(always)]
    pub(crate) fn stored_numbers(self, nth: usize) -> Vec4 {
        Vec4::read(self.0, FORWARD.start() + nth * Vec4::LEN)
    }

    /// This transform, applied after `inner`.
    #[inline]
    pub(crate) fn after(self, inner: Transform<'_>) -> Affine3 {
        match (self.is_identity(), inner.is_identity()) {
            (true, _) => inner.forward(),
            (_, true) => self.forward(),
            _ => self.forward() * inner.forward(),
        }
    }

    /// The same ray in the inner space, unless the transform is singular. It is put in `local` if
    /// it differs. The direction is not renormalised, so distances stay in world units.
    #[inline(always)]
    pub(crate) fn localize<'r>(
        self,
        ray: &'r LocalRay,
        local: &'r mut Option<LocalRay>,
    ) -> Option<&'r LocalRay> {
        if self.is_identity() {
            return Some(ray);
        }
        self.apply_inverse(ray, local);
        local.as_ref()
    }

    #[cfg_attr(small_stack, inline(never))]
    fn apply_inverse(self, ray: &LocalRay, local: &mut Option<LocalRay>) {
        let (translation, inverse) = (FORWARD.get(self.0).translation, INVERSE.get(self.0));
        let (origin, direction) = (inverse * (ray.origin - translation), inverse * ray.direction);
        *local = (!self.is_singular()).then_some(LocalRay { origin, direction });
    }

    /// What to subtract from a point, and the columns to multiply it by then, to localise it.
    #[inline(always)]
    pub(super) fn aligned_inverse(self) -> (Vec3A, [Vec3A; 3]) {
        // Four floats are quicker to load than three. The spare one is never looked at.
        let vector = |at: usize| Vec3A::from_vec4(Vec4::read(self.0, at));
        let last = Vec4::read(self.0, INVERSE.end() - Vec4::LEN).yzw().into();
        let at = INVERSE.start();
        (vector(at - Vec3::LEN), [vector(at), vector(at + Vec3::LEN), last])
    }

    /// A local normal in the outer space, by the inverse transpose: a mirror keeps the front face.
    #[cfg_attr(not(small_stack), inline(always))]
    pub(crate) fn transform_normal(self, normal: Vec3) -> Vec3 {
        if KIND.get(self.0) != INVERTIBLE {
            return normal;
        }
        let Mat3 { x_axis, y_axis, z_axis } = INVERSE.get(self.0);
        Vec3::new(x_axis.dot(normal), y_axis.dot(normal), z_axis.dot(normal))
    }
}

#[inline(always)]
fn largest_entry(matrix: &Mat3) -> f32 {
    let Mat3 { x_axis, y_axis, z_axis } = *matrix;
    magnitude(Vec3::new(magnitude(x_axis), magnitude(y_axis), magnitude(z_axis)))
}

/// As [`Transform::mirrors`].
#[inline]
pub(crate) fn mirrors(matrix: &Mat3) -> bool {
    let [x, y, z] =
        [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis / magnitude(axis));
    x.dot(y.cross(z)) < -1e-6
}

/// A unit normal through a matrix whose inverse is not at hand, and need not exist.
pub(crate) fn transform_normal(matrix: &Mat3, normal: Vec3) -> Option<Vec3> {
    let Mat3 { x_axis: x, y_axis: y, z_axis: z } = *matrix * (1.0 / largest_entry(matrix));
    let cofactors = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
    super::float::normalize(cofactors * if mirrors(matrix) { -normal } else { normal })
}
