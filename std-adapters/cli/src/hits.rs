//! Writing hits, as text or JSON.

use std::io::{self, Write};

use raypick::{Hit, Side, Snapped, Topology};
use serde::Serialize;

use crate::args::Subject;
use crate::details::{DetailRecord, SnapRecord};
use crate::stage::Stage;
use crate::text::{describe, json_line, short, triple};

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
    #[serde(flatten)]
    snap: Option<SnapRecord>,
    #[serde(flatten)]
    details: Option<DetailRecord<'a>>,
}

/// What to write of the hits besides.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extras {
    pub(crate) details: bool,
    /// If the one hit is a snap.
    pub(crate) snapped: Option<Snapped>,
}

pub(crate) fn write(
    out: &mut impl Write,
    stage: &Stage,
    subject: &Subject,
    hits: &[Hit],
    extras: Extras,
) -> io::Result<()> {
    let model = &stage.asset.model;
    let hits = hits.iter().filter_map(|hit| Some((hit, model.part(hit.part)?)));
    if subject.json {
        return json_line(
            out,
            &Answer {
                hits: hits.map(|(hit, part)| record(stage, hit, part.name(), extras)).collect(),
            },
        );
    }
    if hits.clone().next().is_none() {
        writeln!(out, "no hit")?;
    }
    for (hit, part) in hits {
        let what = hit.triangle.map_or(
            if part.shape().is_some() { "a shape" } else { "a sphere" }.into(),
            |index| match part.topology() {
                Topology::Lines => format!("line {index}"),
                Topology::Points => format!("point {index}"),
                _ => format!("triangle {index}"),
            },
        );
        let back = if hit.side == Side::Back { " from behind" } else { "" };
        let offset =
            if hit.offset > 0.0 { format!(", {:.2} px away", hit.offset) } else { String::new() };
        let (point, distance) = (triple(stage.to_file(hit.point)), short(hit.distance));
        let snap =
            extras.snapped.map_or(String::new(), |it| SnapRecord::new(stage, &it).to_string());
        writeln!(
            out,
            "{}: {what}{back} at {point}, distance {distance}{offset}{snap}",
            describe(&part)
        )?;
        if extras.details {
            write!(out, "{}", DetailRecord::new(stage, hit))?;
        }
    }
    Ok(())
}

fn record<'a>(stage: &'a Stage, hit: &Hit, name: &'a str, extras: Extras) -> HitRecord<'a> {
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
        snap: extras.snapped.map(|snapped| SnapRecord::new(stage, &snapped)),
        details: extras.details.then(|| DetailRecord::new(stage, hit)),
    }
}
