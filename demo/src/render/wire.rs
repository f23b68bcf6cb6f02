//! Lines and points, as pixels with depths.

use raypick::glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use raypick::{ClipSpace, Plane};

use super::sight::Sight;
use crate::viewer::Wireframe;

/// How many pixels' widths a line may be behind a surface, and still be on it.
const LIFT: f32 = 4.0;

/// A pixel that a line or a point covers some of.
pub(super) struct Speck {
    pub(super) index: usize,
    pub(super) coverage: f32,
    /// A little less than the true one, so that it shows on the surface that it lies in.
    pub(super) depth: f32,
}

pub(super) struct Pen<'a> {
    sight: &'a Sight,
    section: Option<Plane>,
    /// From the world to (w × column, w × row, depth, w).
    to_screen: Mat4,
    /// That of a line, in pixels. A point's radius is as much.
    width: f32,
}

impl<'a> Pen<'a> {
    pub(super) fn new(sight: &'a Sight, section: Option<Plane>, width: f32) -> Self {
        let camera = &sight.camera;
        let to_clip = camera.projection().to_matrix(ClipSpace::OPENGL) * Mat4::from(camera.view());
        let (half, w) = (camera.viewport().size() / 2.0, to_clip.row(3));
        let middle = camera.viewport().origin() + half;
        let (column, row) =
            (w * middle.x + to_clip.row(0) * half.x, w * middle.y - to_clip.row(1) * half.y);
        let depth = sight.forward().extend(sight.depth_of(Vec3::ZERO));
        let to_screen = Mat4::from_cols(column, row, depth, w).transpose();
        Self { sight, section, to_screen, width }
    }

    pub(super) fn draw(&self, wireframe: &Wireframe, mut plot: impl FnMut(Speck)) {
        wireframe.lines.iter().for_each(|ends| _ = self.line(*ends, &mut plot));
        wireframe.points.iter().for_each(|point| self.point(*point, &mut plot));
    }

    /// A point on the screen, and how far it is inside each thing that clips it.
    fn project(&self, point: Vec3) -> (Vec4, [f32; 6]) {
        let at = self.to_screen * point.extend(1.0);
        let [right, bottom] = self.sight.size.map(|side| side as f32 * at.w);
        let height = self.section.map_or(0.0, |plane| plane.distance_to(point));
        (at, [at.x, at.y, at.z, right - at.x, bottom - at.y, height])
    }

    fn point(&self, point: Vec3, plot: &mut impl FnMut(Speck)) {
        let (at, margins) = self.project(point);
        if margins.iter().all(|margin| *margin >= 0.0) {
            let center = at.xy() / at.w;
            let (first, last) = (center - self.width, center + self.width);
            for y in first.y as usize..=last.y as usize {
                for x in first.x as usize..=last.x as usize {
                    let distance = center.distance(Vec2::new(x as f32, y as f32) + 0.5);
                    self.touch([x, y], self.width + 0.5 - distance, at.z, plot);
                }
            }
        }
    }

    /// Steps along the axis in which it is longer, and covers a few pixels across the other.
    fn line(&self, ends: [Vec3; 2], plot: &mut impl FnMut(Speck)) -> Option<()> {
        // Over w, all four change evenly across the screen.
        let [from, to] = self.clip(ends)?.map(|at| at.with_w(1.0) / at.w);
        let span = (to - from).xy();
        let along = span.abs().max_position();
        let (first, last) = (from[along].min(to[along]), from[along].max(to[along]));
        let reach = 0.5 * self.width * span.length() / (last - first) + 0.5;
        for step in first.round() as usize..last.round() as usize {
            let at = from.lerp(to, (step as f32 + 0.5 - from[along]) / span[along]);
            let middle = at[1 - along];
            for across in (middle - reach) as usize..=(middle + reach) as usize {
                let pixel = if along == 0 { [step, across] } else { [across, step] };
                self.touch(pixel, reach - (across as f32 + 0.5 - middle).abs(), at.z / at.w, plot);
            }
        }
        Some(())
    }

    fn clip(&self, ends: [Vec3; 2]) -> Option<[Vec4; 2]> {
        let [(from, starts), (to, ends)] = ends.map(|end| self.project(end));
        let (mut first, mut last) = (0.0_f32, 1.0_f32);
        for (start, end) in starts.into_iter().zip(ends) {
            match (start >= 0.0, end >= 0.0) {
                (true, true) => {}
                (true, false) => last = last.min(start / (start - end)),
                (false, true) => first = first.max(start / (start - end)),
                (false, false) => return None,
            }
        }
        (first < last).then(|| [first, last].map(|share| from.lerp(to, share)))
    }

    #[inline]
    fn touch(&self, [x, y]: [usize; 2], coverage: f32, depth: f32, plot: &mut impl FnMut(Speck)) {
        let [width, height] = self.sight.size;
        if x < width && y < height && coverage > 0.0 {
            let depth = depth - LIFT * self.sight.step_across(depth).length();
            plot(Speck { index: y * width + x, coverage: coverage.min(1.0), depth });
        }
    }
}
