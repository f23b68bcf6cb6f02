//! A transform, prepared for taking rays through it backwards.

use glam::{Affine3, Affine3A, Mat3, Vec3};

use super::float::{magnitude, max, min};
use super::{LocalRay, Matrix, inverse};
use crate::bytes::{Field, all_finite};
use crate::error::{Error, Result, ensure};

const KIND: Field<u32> = Field::at(0);
const FORWARD: Field<Affine3> = KIND.next();
const INVERSE: Field<Mat3> = FORWARD.next();

const IDENTITY: u32 = 0;
const INVERTIBLE: u32 = 1;
const SINGULAR: u32 = 2;

/// Past this skew, an inverse would lose more than `TRANSFORM_ROUNDING` allows for.
const MAX_SKEW: f32 = 32.0;
/// The same for the ratio of the longest axis to the shortest, if a second inverse follows.
const MAX_ASPECT: f32 = 256.0;

const NEEDS_DEFORM: Error =
    Error::Unsupported("the `deform` feature, for a transform that is flat or nearly so");

/// A view of an encoded transform and its inverse. Parts keep theirs in flash, so it is bytes.
#[derive(Clone, Copy)]
pub(crate) struct Transform<'a>(pub(crate) &'a [u8; Transform::LEN]);

impl Transform<'static> {
    pub(crate) const LEN: usize = INVERSE.end();

    /// The matrices of an identity placement are never read.
    pub(crate) const IDENTITY: Self = Self(&[0; Self::LEN]);

    #[cfg_attr(lanes, inline(always))]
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
            let placement = Transform(&Self::encode(&transform));
            placement.require_support()?;
            ensure(!placement.is_ill_conditioned(), NEEDS_DEFORM)?;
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

    /// Whether it squeezes one axis far more than another. A line's local coordinates then differ
    /// so much in size that turning them once more would round the smaller ones away.
    #[inline(always)]
    pub(crate) fn is_ill_conditioned(self) -> bool {
        if self.is_identity() {
            return false;
        }
        let Mat3 { x_axis, y_axis, z_axis } = FORWARD.get(self.0).matrix3;
        let [x, y, z] = [magnitude(x_axis), magnitude(y_axis), magnitude(z_axis)];
        max(max(x, y), z) > MAX_ASPECT * min(min(x, y), z)
    }

    /// The same transform, with its inverse given up. Not for the identity.
    pub(crate) fn as_flat(self) -> [u8; Transform::LEN] {
        let mut bytes = *self.0;
        KIND.set(&mut bytes, SINGULAR);
        bytes
    }

    /// Whether it turns space inside out. One that flattens space does not.
    pub(crate) fn mirrors(self) -> bool {
        let Mat3 { x_axis, y_axis, z_axis } = self.forward().matrix3;
        let [x, y, z] = [x_axis, y_axis, z_axis].map(|axis| axis / magnitude(axis));
        x.dot(y.cross(z)) < -1e-6
    }

    #[cfg_attr(lanes, inline(always))]
    pub(crate) fn forward(self) -> Affine3 {
        if self.is_identity() { Affine3::IDENTITY } else { FORWARD.get(self.0) }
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

    /// The same line in the space that is placed, unless that has been flattened. It is put in
    /// `room` if it differs. The direction is not renormalised, so distances stay in world units.
    #[inline(always)]
    pub(crate) fn line_within<'l>(
        self,
        line: &'l LocalRay,
        room: &'l mut Option<LocalRay>,
    ) -> Option<&'l LocalRay> {
        if self.is_identity() {
            return Some(line);
        }
        self.localize(line, room);
        room.as_ref()
    }

    #[cfg_attr(not(lanes), inline(never))]
    fn localize(self, line: &LocalRay, local: &mut Option<LocalRay>) {
        let (translation, inverse) = self.way_back();
        let (origin, direction) = (inverse * (line.origin - translation), inverse * line.direction);
        *local = (!self.is_singular()).then_some(LocalRay { origin, direction });
    }

    /// What to subtract from a point, and then to multiply it by, to localise it.
    #[inline(always)]
    pub(crate) fn way_back(self) -> (Vec3, Mat3) {
        (FORWARD.get(self.0).translation, INVERSE.get(self.0))
    }

    /// A local normal in the outer space, by the inverse transpose: a mirror keeps the front face.
    #[inline]
    pub(crate) fn transform_normal(self, normal: Vec3) -> Vec3 {
        if KIND.get(self.0) != INVERTIBLE {
            return normal;
        }
        let Mat3 { x_axis, y_axis, z_axis } = INVERSE.get(self.0);
        Vec3::new(x_axis.dot(normal), y_axis.dot(normal), z_axis.dot(normal))
    }
}
