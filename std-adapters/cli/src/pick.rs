//! `raypick pick`.

use std::io::{self, Write};

use raypick::{Camera, Fingertip, Hit, IdPixel, Plane, Query, Raster, Ray, Side, Snap};
use serde::Serialize;

use crate::args::{self, Method, Pick};
use crate::failure::{Failure, Result};
use crate::input::Queries;
use crate::stage::Stage;
use crate::text::{describe, json_line, short, triple};
use crate::view;

pub(crate) fn run(args: &Pick, out: &mut impl Write) -> Result {
    check_usage(args)?;
    let mut stage = Stage::new(&args.subject)?;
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

fn check_usage(args: &Pick) -> Result {
    Err(Failure::usage(match (args.method, args.radius) {
        (_, Some(..0.0)) => "--radius cannot be negative",
        (Method::Spheres | Method::IdBuffer, Some(_)) => "--radius works only with --method exact",
        (Method::IdBuffer, _) if args.all => {
            "an ID buffer holds only the nearest hit, so --all cannot use it"
        }
        _ => return Ok(()),
    }))
}

struct Picker<'a> {
    args: &'a Pick,
    stage: &'a Stage,
    camera: Camera,
    planes: Vec<Plane>,
    is_drawn: &'a dyn Fn(&Hit) -> bool,
}

#[derive(Serialize)]
struct Answer<'a> {
    hits: Vec<HitRecord<'a>>,
}

#[derive(Serialize)]
struct HitRecord<'a> {
    node: u32,
    name: &'a str,
    primitive: u32,
    triangle: Option<u32>,
    distance: f32,
    point: [f64; 3],
    normal: [f32; 3],
    barycentric: Option<[f32; 3]>,
    offset: f32,
    side: &'static str,
}

impl Picker<'_> {
    fn answer_lines(&self, out: &mut impl Write) -> Result {
        let mut queries = Queries::new();
        while let Some(query) = queries.next(out)? {
            self.write(out, &self.answer(&query).map_err(|cause| queries.failure(cause))?)?;
        }
        Ok(())
    }

    fn answer(&self, query: &[f64]) -> std::result::Result<Vec<Hit>, String> {
        let hits = match (query, self.args.method, self.args.radius) {
            (&[x, y], Method::IdBuffer, _) => self.read_pixel([x as f32, y as f32]),
            (&[x, y], _, Some(radius)) => self.touch([x as f32, y as f32], radius),
            (&[x, y], ..) => self.camera.try_ray([x as f32, y as f32]).map(|ray| self.cast(ray)),
            (&[ox, oy, oz, dx, dy, dz], Method::Exact | Method::Spheres, None) => {
                let direction = [dx, dy, dz].map(|value| value as f32);
                Ray::new(self.stage.to_scene([ox, oy, oz]), direction).map(|ray| self.cast(ray))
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
        hits.map_err(|error| error.to_string())
    }

    fn query<Shape>(&self, shape: Shape) -> Query<'_, Shape> {
        let query = Query::new(shape).clip_planes(&self.planes);
        let query = if self.args.cull_single_sided { query.filter(self.is_drawn) } else { query };
        if self.args.cull_back { query.cull_back() } else { query }
    }

    fn cast(&self, ray: Ray) -> Vec<Hit> {
        let (scene, query) = (&self.stage.scene, self.query(ray));
        let query = if self.args.method == Method::Spheres { query.spheres() } else { query };
        if self.args.all {
            raypick::pick_all(scene, query)
        } else {
            scene.pick(query).into_iter().collect()
        }
    }

    fn touch(&self, cursor: [f32; 2], radius: f32) -> raypick::Result<Vec<Hit>> {
        let finger = Fingertip::new(&self.camera, cursor, radius)?;
        let query = self.query(match self.args.snap {
            None => finger,
            Some(args::Snap::Vertex) => finger.snap(Snap::Vertex),
            Some(args::Snap::Edge) => finger.snap(Snap::Edge),
            Some(args::Snap::VertexOrEdge) => finger.snap(Snap::VertexOrEdge),
        });
        Ok(if self.args.all {
            self.stage
                .scene
                .touch_all(query, &mut vec![Hit::EMPTY; self.stage.parts().count()])
                .to_vec()
        } else {
            self.stage.scene.touch(query).into_iter().collect()
        })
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

    fn write(&self, out: &mut impl Write, hits: &[Hit]) -> io::Result<()> {
        let model = &self.stage.asset.model;
        let hits = hits.iter().filter_map(|hit| Some((hit, model.part(hit.part)?)));
        if self.args.subject.json {
            return json_line(
                out,
                &Answer {
                    hits: hits.map(|(hit, part)| record(self.stage, hit, part.name())).collect(),
                },
            );
        }
        if hits.clone().next().is_none() {
            writeln!(out, "no hit")?;
        }
        for (hit, part) in hits {
            let what =
                hit.triangle.map_or("a sphere".into(), |triangle| format!("triangle {triangle}"));
            let back = if hit.side == Side::Back { " from behind" } else { "" };
            let offset = if hit.offset > 0.0 {
                format!(", {:.2} px away", hit.offset)
            } else {
                String::new()
            };
            let (point, distance) = (triple(self.stage.to_file(hit.point)), short(hit.distance));
            writeln!(
                out,
                "{}: {what}{back} at {point}, distance {distance}{offset}",
                describe(&part)
            )?;
        }
        Ok(())
    }
}

fn record<'a>(stage: &Stage, hit: &Hit, name: &'a str) -> HitRecord<'a> {
    HitRecord {
        node: hit.node.0,
        name,
        primitive: hit.primitive,
        triangle: hit.triangle,
        distance: hit.distance,
        point: stage.to_file(hit.point),
        normal: hit.normal.into(),
        barycentric: hit.triangle.map(|_| hit.barycentric.into()),
        offset: hit.offset,
        side: if hit.side == Side::Front { "front" } else { "back" },
    }
}
