//! `raypick pick`.

use std::io::{self, Write};

use raypick::{
    Camera, Fingertip, Hit, IdPixel, Plane, Query, Raster, Ray, Snap, Snapped, ThickRay,
};

use crate::args::{self, Method, Pick};
use crate::failure::{Failure, Result, tell};
use crate::hits::{self, Extras};
use crate::input::Queries;
use crate::stage::Stage;
use crate::view;

pub(crate) fn run(args: &Pick, out: &mut impl Write) -> Result {
    check_usage(args)?;
    let needs_creases =
        snaps(args).any(|it| !matches!(it, Snap::Vertex | Snap::Edge | Snap::VertexOrEdge));
    let mut stage = Stage::with_details(&args.subject, args.details || needs_creases)?;
    if stage.parts().any(|part| part.faces().is_none()) {
        let cause = format!("{}: it was baked without --details", args.subject.model.display());
        if needs_creases {
            return Err(Failure::Input(format!("{cause}, and so has no creases to snap to")));
        } else if args.details {
            tell("warning", &cause);
        }
    }
    if args.method == Method::IdBuffer || args.radius.is_some() {
        stage.need_triangles(&args.subject)?;
    }
    // The camera frames the whole model, so that a pixel means the same whatever is left out.
    let camera = view::camera(&args.camera, &stage)?;
    stage.hide(&args.exclusions.hide, &args.subject)?;
    let planes = stage.planes(&args.exclusions.clip)?;
    let is_drawn = |hit: &Hit| stage.scene.is_side_drawn(hit);
    let picker = Picker { args, camera, planes, stage: &stage, is_drawn: &is_drawn };
    let at = args.at.map(|at| at.map(f64::from));
    let given = at.as_ref().map(|at| &at[..]).or(args.ray.as_ref().map(|ray| &ray[..]));
    match given {
        Some(query) => Ok(picker.write(out, &picker.answer(query).map_err(Failure::Usage)?)?),
        None => picker.answer_lines(out),
    }
}

fn snaps(args: &Pick) -> impl Iterator<Item = Snap> {
    args.snap.iter().map(|snap| match snap {
        args::Snap::Vertex => Snap::Vertex,
        args::Snap::Edge => Snap::Edge,
        args::Snap::VertexOrEdge => Snap::VertexOrEdge,
        args::Snap::Crease => Snap::Crease,
        args::Snap::Corner => Snap::Corner,
        args::Snap::Midpoint => Snap::Midpoint,
        args::Snap::Center => Snap::Center,
    })
}

fn check_usage(args: &Pick) -> Result {
    Err(Failure::usage(match (args.method, args.radius) {
        (_, Some(..0.0)) => "--radius cannot be negative",
        _ if args.point_size.is_some_and(|size| size < 0.0) => "--point-size cannot be negative",
        (Method::Spheres | Method::IdBuffer, Some(_)) => "--radius works only with --method exact",
        (Method::Spheres | Method::IdBuffer, _) if args.thick.is_some() => {
            "--thick works only with --method exact"
        }
        (Method::IdBuffer, _) if args.all => {
            "an ID buffer holds only the nearest hit, so --all cannot use it"
        }
        _ => return Ok(()),
    }))
}

struct Answer {
    hits: Vec<Hit>,
    snapped: Option<Snapped>,
}

struct Picker<'a> {
    args: &'a Pick,
    stage: &'a Stage,
    camera: Camera,
    planes: Vec<Plane>,
    is_drawn: &'a dyn Fn(&Hit) -> bool,
}

impl Picker<'_> {
    fn answer_lines(&self, out: &mut impl Write) -> Result {
        let mut queries = Queries::new();
        while let Some(query) = queries.next(out)? {
            self.write(out, &self.answer(&query).map_err(|cause| queries.failure(cause))?)?;
        }
        Ok(())
    }

    fn answer(&self, query: &[f64]) -> std::result::Result<Answer, String> {
        let hits = match (query, self.args.method, self.args.radius) {
            (&[x, y], Method::IdBuffer, _) => self.read_pixel([x as f32, y as f32]),
            (&[x, y], _, Some(radius)) => {
                return self.touch([x as f32, y as f32], radius).map_err(|error| error.to_string());
            }
            (&[x, y], ..) => {
                self.camera.try_ray([x as f32, y as f32]).and_then(|ray| self.cast(ray))
            }
            (&[ox, oy, oz, dx, dy, dz], Method::Exact | Method::Spheres, None) => {
                let direction = [dx, dy, dz].map(|value| value as f32);
                Ray::new(self.stage.to_scene([ox, oy, oz]), direction)
                    .and_then(|ray| self.cast(ray))
            }
            ([_, _, _, _, _, _], ..) => {
                return Err("--radius and an ID buffer need a pixel, not a ray".into());
            }
            _ => {
                return Err(format!(
                    "expected 2 numbers for a pixel or 6 for a ray, found {}",
                    query.len()
                ));
            }
        };
        hits.map(|hits| Answer { hits, snapped: None }).map_err(|error| error.to_string())
    }

    fn query<Shape>(&self, shape: Shape) -> Query<'_, Shape> {
        let query = Query::new(shape).clip_planes(&self.planes);
        let query = if self.args.cull_single_sided { query.filter(self.is_drawn) } else { query };
        if self.args.cull_back { query.cull_back() } else { query }
    }

    fn cast(&self, ray: Ray) -> raypick::Result<Vec<Hit>> {
        if let Some(radius) = self.args.thick {
            let ball = self.query(ThickRay::new(ray, radius)?);
            return Ok(self.stage.scene.sweep(ball).into_iter().collect());
        }
        let (scene, query) = (&self.stage.scene, self.query(ray));
        let query = if self.args.method == Method::Spheres { query.spheres() } else { query };
        Ok(if self.args.all {
            raypick::pick_all(scene, query)
        } else {
            scene.pick(query).into_iter().collect()
        })
    }

    fn touch(&self, cursor: [f32; 2], radius: f32) -> raypick::Result<Answer> {
        let (scene, finger) = (&self.stage.scene, Fingertip::new(&self.camera, cursor, radius)?);
        let query = self.query(finger.point_size(self.args.point_size.unwrap_or(0.0))?);
        let snapped = snaps(self.args).find_map(|kind| scene.snap(query, &[kind]));
        let hits = if self.args.all {
            scene.touch_all(query, &mut vec![Hit::EMPTY; self.stage.parts().count()]).to_vec()
        } else {
            snapped.map(|snapped| snapped.hit).or_else(|| scene.touch(query)).into_iter().collect()
        };
        Ok(Answer { hits, snapped })
    }

    /// Draws a window of one pixel.
    fn read_pixel(&self, cursor @ [x, y]: [f32; 2]) -> raypick::Result<Vec<Hit>> {
        let (raster, mut pixel) =
            (Raster::new(&self.camera).window(x as u32, y as u32, 1, 1), [IdPixel::EMPTY]);
        Ok(self
            .stage
            .scene
            .draw_ids(self.query(raster), &mut pixel)?
            .pick(cursor)
            .into_iter()
            .collect())
    }

    fn write(&self, out: &mut impl Write, answer: &Answer) -> io::Result<()> {
        let extras = Extras { details: self.args.details, snapped: answer.snapped };
        hits::write(out, self.stage, &self.args.subject, &answer.hits, extras)
    }
}
