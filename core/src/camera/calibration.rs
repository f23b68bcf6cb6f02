//! Solving a touch panel's input transform from touches on known targets.
//!
//! With both sets of points measured from their means, the least-squares matrix is
//! `Σ target·touchᵀ` times the inverse of `Σ touch·touchᵀ`. It is worked out in doubles, with the
//! four basic operations in a fixed order, so every target gets the same bits.

use super::InputTransform;
use crate::error::{Result, require};

/// Points are in a line if they spread across it by less than this share of their spread along it.
const THINNEST: f64 = 1e-3;

/// The fit must account for this share of the targets' spread, as a ratio of determinants. A
/// perfect fit has 1, and one that folds the screen into a line has 0.
const LOOSEST_FIT: f64 = 0.5;

impl InputTransform {
    /// The transform that takes `touches`, as a panel reported them, closest to the `targets` that
    /// were shown, in screen pixels. It finds scale, offset, rotation, skew and mirroring. Three
    /// pairs fit exactly, and more are fitted by least squares.
    ///
    /// ```
    /// use raypick_core::InputTransform;
    ///
    /// let targets = [[20.0, 20.0], [300.0, 20.0], [20.0, 220.0]];
    /// let touches = [[3700.0, 400.0], [3700.0, 3760.0], [500.0, 400.0]];
    /// let input = InputTransform::calibrate(&touches, &targets)?;
    /// assert!(input.apply([2100.0, 2080.0]).abs_diff_eq([160.0, 120.0].into(), 1e-3));
    /// # Ok::<(), raypick_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the two differ in number or are fewer than three, a number is not finite, the touches or
    /// the targets lie in a line, or no transform comes near to fitting them.
    pub fn calibrate(touches: &[[f32; 2]], targets: &[[f32; 2]]) -> Result<Self> {
        require(touches.len() == targets.len(), "a calibration needs one touch for each target")?;
        require(touches.len() >= 3, "a calibration needs at least three touches")?;
        let is_finite = touches.iter().chain(targets).flatten().all(|it| it.is_finite());
        require(is_finite, "a calibration touch or target is not finite")?;

        let (touches, targets) = (Points::new(touches), Points::new(targets));
        let (of_touches, of_targets) = (touches.scatter(&touches), targets.scatter(&targets));
        require(of_targets.has_area(), "the calibration targets lie in a line")?;
        require(of_touches.has_area(), "the calibration touches lie in a line")?;

        let mixed = targets.scatter(&touches);
        let over = |other: &Scatter| mixed.determinant() / other.determinant();
        let fits = over(&of_touches) * over(&of_targets) >= LOOSEST_FIT;
        require(fits, "the calibration touches do not follow the targets; are they in order?")?;

        let ([[xx, xy], [_, yy]], determinant) = (of_touches.0, of_touches.determinant());
        let row = |[with_x, with_y]: [f64; 2], mean: f64| {
            let a = (with_x * yy - with_y * xy) / determinant;
            let b = (with_y * xx - with_x * xy) / determinant;
            [a as f32, b as f32, (mean - a * touches.mean[0] - b * touches.mean[1]) as f32]
        };
        let input =
            Self::from_rows(row(mixed.0[0], targets.mean[0]), row(mixed.0[1], targets.mean[1]));
        input.check().map(|()| input)
    }
}

struct Points<'a> {
    all: &'a [[f32; 2]],
    mean: [f64; 2],
}

impl<'a> Points<'a> {
    fn new(all: &'a [[f32; 2]]) -> Self {
        let add = |[x, y]: [f64; 2], at: &[f32; 2]| [x + f64::from(at[0]), y + f64::from(at[1])];
        let ([x, y], count) = (all.iter().fold([0.0; 2], add), all.len() as f64);
        Self { all, mean: [x / count, y / count] }
    }

    fn centered(&self) -> impl Iterator<Item = [f64; 2]> {
        self.all.iter().map(|&[x, y]| [f64::from(x) - self.mean[0], f64::from(y) - self.mean[1]])
    }

    fn scatter(&self, others: &Self) -> Scatter {
        let mut rows = [[0.0; 2]; 2];
        for (point, [x, y]) in self.centered().zip(others.centered()) {
            for (row, coordinate) in rows.iter_mut().zip(point) {
                *row = [row[0] + coordinate * x, row[1] + coordinate * y];
            }
        }
        Scatter(rows)
    }
}

/// The rows of a sum of outer products of centred points.
struct Scatter([[f64; 2]; 2]);

impl Scatter {
    fn determinant(&self) -> f64 {
        let [[a, b], [c, d]] = self.0;
        a * d - b * c
    }

    /// For points with themselves, whose eigenvalues are their squared spreads.
    fn has_area(&self) -> bool {
        let least = THINNEST * (self.0[0][0] + self.0[1][1]);
        self.determinant() > least * least
    }
}
