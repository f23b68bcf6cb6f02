//! Projections, in one form whatever convention they came in.

use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::error::{Error, Result, ensure, require};
use crate::geometry::float::{length, magnitude};
use crate::geometry::{LocalRay, Matrix};

/// What a projection matrix maps its near and far planes to, and which way its y runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClipSpace {
    near: f32,
    far: f32,
    y_down: bool,
}

impl ClipSpace {
    /// Depth from −1 to 1, y up: OpenGL, WebGL, three.js and raylib.
    pub const OPENGL: Self = Self::new(-1.0, 1.0);
    /// Depth from 0 to 1, y up: Direct3D, XNA, Metal and WebGPU.
    pub const DIRECT3D: Self = Self::new(0.0, 1.0);
    /// Depth from 0 to 1, y down. A viewport of negative height makes Vulkan [`Self::DIRECT3D`].
    pub const VULKAN: Self = Self { y_down: true, ..Self::DIRECT3D };

    /// Any depths for the near and the far plane, such as the −1 and 0 of some consoles; y up.
    pub const fn new(near: f32, far: f32) -> Self {
        Self { near, far, y_down: false }
    }

    /// The same with the two depths swapped, for reversed-z.
    #[must_use]
    pub const fn reversed(self) -> Self {
        Self { near: self.far, far: self.near, ..self }
    }
}

/// A row of a matrix: a linear function of a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Row {
    pub(super) slope: Vec3,
    pub(super) offset: f32,
}

impl Row {
    const fn new(x: f32, y: f32, z: f32, offset: f32) -> Self {
        Self { slope: Vec3::new(x, y, z), offset }
    }

    pub(super) fn at(&self, point: Vec3) -> f32 {
        self.slope.dot(point) + self.offset
    }

    pub(super) fn times(&self, factor: f32) -> Self {
        Self { slope: self.slope * factor, offset: self.offset * factor }
    }

    pub(super) fn minus(&self, other: &Self, factor: f32) -> Self {
        Self {
            slope: self.slope - other.slope * factor,
            offset: self.offset - other.offset * factor,
        }
    }
}

/// A point after projection, before the division by `w`.
pub(super) struct Clip {
    pub(super) position: Vec2,
    pub(super) w: f32,
    near: f32,
    far: f32,
}

/// How view space is mapped to the screen: perspective or orthographic, of either handedness,
/// centred or not.
///
/// It keeps the near and far planes themselves in place of the matrix's depth row, so a huge or
/// infinite far plane costs no precision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    pub(super) x: Row,
    pub(super) y: Row,
    pub(super) w: Row,
    /// Zero on the near plane and positive behind it. `near + far` is a multiple of `w`.
    pub(super) near: Row,
    /// Zero on the far plane and positive before it.
    pub(super) far: Row,
    reversed: bool,
}

impl Projection {
    /// The projection that a matrix from any library stands for.
    ///
    /// Its near plane may be oblique, as for a reflection or a portal. Nothing is seen along a line
    /// of sight that does not cross that plane.
    ///
    /// # Errors
    /// If the matrix is singular, not finite or transposed, or does not fit `clip_space`. An eye on
    /// the visible side of an oblique near plane turns the depths round, and so does not fit.
    ///
    /// A matrix counts as transposed if its last column is what a bottom row usually is, such as
    /// (0, 0, ±1, 0) or (0, 0, 0, 1), and its bottom row is not. If yours is meant so, double all
    /// of it, which gives the same projection. Where both look right, nothing can be told.
    pub fn from_matrix(matrix: impl Matrix, clip_space: ClipSpace) -> Result<Self> {
        let matrix = matrix.into_mat4();
        let span = clip_space.far - clip_space.near;
        require(matrix.is_finite(), "the projection matrix holds a NaN or an infinity")?;
        require(span.is_normal(), "the near and far clip depths are equal or not finite")?;
        let transposed =
            "the projection matrix is transposed: its translation belongs in elements 12 to 14";
        require(!is_transposed(&matrix), transposed)?;
        let rows = matrix.transpose().to_cols_array_2d();
        let [x, y, z, w] = rows.map(|[x, y, z, offset]| Row::new(x, y, z, offset));
        Self {
            x,
            y: y.times(if clip_space.y_down { -1.0 } else { 1.0 }),
            w,
            near: z.minus(&w, clip_space.near).times(1.0 / span),
            far: z.minus(&w, clip_space.far).times(-1.0 / span),
            reversed: span < 0.0,
        }
        .checked()
    }

    /// A right-handed perspective projection that looks down −z. `fov_y` is the vertical field of
    /// view in radians, `aspect` is width over height, and `far` may be infinite.
    ///
    /// # Errors
    /// Unless 0 < `fov_y` < π, 0 < `aspect` and 0 < `near` < `far`.
    pub fn perspective(fov_y: f32, aspect: f32, near: f32, far: f32) -> Result<Self> {
        let open = fov_y > 0.0 && fov_y < core::f32::consts::PI;
        require(open, "the field of view must be between 0 and 180 degrees")?;
        require(near > 0.0, "a perspective camera's near plane must be above zero")?;
        let zoom = cotangent(0.5 * fov_y);
        let near_row = Row::new(0.0, 0.0, -1.0, -near);
        let far_row = Row::new(0.0, 0.0, near / far, near);
        Self::centered(zoom, aspect, near < far, [Row::new(0.0, 0.0, -1.0, 0.0), near_row, far_row])
    }

    /// A right-handed orthographic projection that looks down −z and sees `height` units from top
    /// to bottom. `near` may be negative.
    ///
    /// # Errors
    /// Unless 0 < `height`, 0 < `aspect` and `near` < `far`, all finite.
    pub fn orthographic(height: f32, aspect: f32, near: f32, far: f32) -> Result<Self> {
        require(height > 0.0 && height.is_finite(), "the view's height must be above zero")?;
        require(far.is_finite(), "an orthographic camera's far plane must be finite")?;
        let (near_row, far_row) = (Row::new(0.0, 0.0, -1.0, -near), Row::new(0.0, 0.0, 1.0, far));
        let rows = [Row::new(0.0, 0.0, 0.0, 1.0), near_row, far_row];
        Self::centered(2.0 / height, aspect, near < far, rows)
    }

    /// Its matrix for a renderer with this clip space.
    pub fn to_matrix(&self, clip_space: ClipSpace) -> Mat4 {
        let Self { x, y, w, near, far, .. } = self;
        let sum = near.minus(far, -1.0);
        let scale = (w.slope.dot(w.slope) + w.offset * w.offset)
            / (sum.slope.dot(w.slope) + sum.offset * w.offset);
        let z = far.times(clip_space.near).minus(near, -clip_space.far).times(scale);
        let y = y.times(if clip_space.y_down { -1.0 } else { 1.0 });
        let [x, y, z, w] = [*x, y, z, *w].map(|row| row.slope.extend(row.offset));
        Mat4::from_cols(x, y, z, w).transpose()
    }

    fn centered(zoom: f32, aspect: f32, ordered: bool, [w, near, far]: [Row; 3]) -> Result<Self> {
        require(aspect > 0.0 && aspect.is_finite(), "the aspect ratio must be above zero")?;
        require(ordered && near.offset.is_finite(), "the far plane must be beyond the near one")?;
        let (x, y) = (Row::new(zoom / aspect, 0.0, 0.0, 0.0), Row::new(0.0, zoom, 0.0, 0.0));
        // What `sight` needs of the middle line, in far less of firmware's flash than a call takes.
        let area = x.slope.x * zoom;
        let scale = 1.0 / area;
        let room = far.slope.z * (area * near.offset * scale) + far.offset;
        ensure(room > 0.0 && scale.is_finite(), Error::SingularCamera("projection"))?;
        Ok(Self { x, y, w, near, far, reversed: false })
    }

    fn checked(self) -> Result<Self> {
        let (x, y, near) = (self.x.slope, self.y.slope, self.near.slope);
        let noise = 1e-6 * magnitude(x) * magnitude(y) * magnitude(near);
        let singular = Error::SingularCamera("projection");
        ensure(x.cross(y).dot(near).abs() > noise || self.w.slope != Vec3::ZERO, singular)?;
        // A line of sight leads away from the eye, where w is zero.
        let leads_away = |(sight, _): (LocalRay, f32)| self.w.slope.dot(sight.direction) >= 0.0;
        // The middle one may miss an oblique near plane, and so may all the others.
        let fits = self.sight(Vec2::ZERO).is_some_and(leads_away)
            || self.eye().is_some_and(|eye| self.near.at(eye) < 0.0);
        ensure(fits || x.cross(y) != Vec3::ZERO, singular)?;
        let misfit = "the projection matrix is singular or does not fit its clip space: are its \
                      depths reversed, is it transposed, or is the eye past its oblique near plane?";
        require(fits, misfit).map(|()| self)
    }

    /// The point where the lines of sight meet, unless they are parallel.
    fn eye(&self) -> Option<Vec3> {
        let Self { x, y, w, .. } = self;
        // Cramer's rule for x = y = w = 0.
        let term = |own: &Row, a: &Row, b: &Row| a.slope.cross(b.slope) * own.offset;
        let determinant = x.slope.cross(y.slope).dot(w.slope);
        Some((term(x, y, w) + term(y, w, x) + term(w, x, y)) / -determinant)
            .filter(|eye| eye.is_finite())
    }

    /// The line of sight through a point of the square from −1 to 1, starting on the near plane,
    /// and how many times its direction it takes to reach the far plane. There is none where the
    /// line runs along an oblique near plane, or meets it behind the eye.
    pub(super) fn sight(&self, at: Vec2) -> Option<(LocalRay, f32)> {
        // The line is where two planes meet, and it starts where a third cuts them.
        let (column, row) = (self.x.minus(&self.w, at.x), self.y.minus(&self.w, at.y));
        let along = column.slope.cross(row.slope);
        let scale = 1.0 / along.dot(self.near.slope);
        let aside = row.slope * column.offset - column.slope * row.offset;
        let origin = (self.near.slope.cross(aside) - along * self.near.offset) * scale;
        let direction = along * scale;

        let (room, closing) = (self.far.at(origin), -self.far.slope.dot(direction));
        let reach = if closing > 0.0 { room / closing } else { f32::INFINITY };
        (room > 0.0 && scale.is_finite()).then_some((LocalRay { origin, direction }, reach))
    }

    pub(super) fn apply(&self, point: Vec3) -> Clip {
        let position = Vec2::new(self.x.at(point), self.y.at(point));
        Clip { position, w: self.w.at(point), near: self.near.at(point), far: self.far.at(point) }
    }

    /// From 0 at the lowest clip depth to 1 at the highest.
    pub(super) fn depth_of(&self, clip: &Clip) -> f32 {
        (if self.reversed { clip.far } else { clip.near }) / (clip.near + clip.far)
    }

    /// The inverse of [`Self::apply`] and [`Self::depth_of`]. Not finite if there is none.
    pub(super) fn point_at(&self, at: Vec2, depth: f32) -> Vec3 {
        let Some((sight, _)) = self.sight(at) else { return Vec3::NAN };
        let (past, ahead) = if self.reversed { (1.0 - depth, depth) } else { (depth, 1.0 - depth) };
        // Along the line, `near` grows by one for each step; solve near : far = past : ahead.
        let slope = self.far.slope.dot(sight.direction);
        let steps = past * self.far.at(sight.origin) / (ahead - past * slope);
        sight.origin + sight.direction * steps
    }

    /// The near plane, scaled to measure distances in view space.
    pub(super) fn unit_near(&self) -> Row {
        self.near.times(1.0 / length(self.near.slope))
    }
}

/// Whether the last column is what a projection has for its bottom row, and the bottom row is not.
///
/// The transpose of a projection is usually a projection too, so only its scale gives it away:
/// every library makes w either one, or the distance in front of the eye.
fn is_transposed(matrix: &Mat4) -> bool {
    const NOISE: f32 = 1e-6;
    let (bottom, last) = (matrix.row(3).truncate(), matrix.w_axis);
    let measures_distance = |slope: Vec3| (length(slope) - 1.0).abs() <= NOISE;
    let orthographic = last == Vec4::W && bottom != Vec3::ZERO;
    let perspective = measures_distance(last.truncate()) && !measures_distance(bottom);
    orthographic || (perspective && magnitude(bottom) > NOISE)
}

/// The cotangent of an angle between 0 and π/2, by Lambert's continued fraction. libm's tangent
/// would bring kilobytes of double-precision argument reduction into firmware.
fn cotangent(angle: f32) -> f32 {
    const QUARTER_TURN: f32 = core::f32::consts::FRAC_PI_2;
    /// What `QUARTER_TURN` lacks of π/2.
    const REMAINDER: f32 = -4.371_139e-8;
    let steep = angle > 0.5 * QUARTER_TURN;
    let x = if steep { (QUARTER_TURN - angle) + REMAINDER } else { angle };
    let tail = [9.0, 7.0, 5.0, 3.0, 1.0].into_iter().fold(11.0, |tail, odd| odd - x * x / tail);
    if steep { x / tail } else { tail / x }
}
