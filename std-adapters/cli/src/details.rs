//! What `--details` and `--snap` add to a hit.

use std::fmt;

use raypick::{Hit, Snap, Snapped};
use serde::Serialize;

use crate::stage::Stage;
use crate::text::{short, triple};

/// What the model lacks is `None`.
#[derive(Serialize)]
pub(crate) struct DetailRecord<'a> {
    mesh: Option<&'a str>,
    material: Option<&'a str>,
    corners: Option<[[f64; 3]; 3]>,
    vertices: Option<[u32; 3]>,
    polygon: Option<u32>,
    uv: Option<[f32; 2]>,
    smooth_normal: Option<[f32; 3]>,
    joint: Option<u32>,
    face: Option<u32>,
}

impl<'a> DetailRecord<'a> {
    pub(crate) fn new(stage: &'a Stage, hit: &Hit) -> Self {
        let (part, details) = (stage.asset.model.part(hit.part), stage.scene.details(hit));
        Self {
            mesh: part.and_then(|part| part.mesh_name()),
            material: part.and_then(|part| part.material_name()),
            corners: details.and_then(|it| Some(it.corners()?.map(|corner| stage.to_file(corner)))),
            vertices: details.map(|it| it.vertices()),
            polygon: details.map(|it| it.polygon()),
            uv: details.and_then(|it| Some(it.uv()?.into())),
            smooth_normal: details.and_then(|it| Some(it.smooth_normal()?.into())),
            joint: details.and_then(|it| Some(it.joint()?.0)),
            face: details.and_then(|it| Some(it.face()?.id().0)),
        }
    }
}

/// A line for each thing that it has.
impl fmt::Display for DetailRecord<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields = [
            ("mesh", self.mesh.map(|name| format!("{name:?}"))),
            ("material", self.material.map(|name| format!("{name:?}"))),
            ("corners", self.corners.map(|corners| corners.map(triple).join(" "))),
            ("vertices", self.vertices.map(|vertices| format!("{vertices:?}"))),
            ("polygon", self.polygon.map(|index| index.to_string())),
            ("uv", self.uv.map(|uv| uv.map(short).join(", "))),
            ("smooth normal", self.smooth_normal.map(|normal| normal.map(short).join(", "))),
            ("joint", self.joint.map(|node| format!("node {node}"))),
            ("face", self.face.map(|index| index.to_string())),
        ];
        let mut known = fields.into_iter().filter_map(|(name, value)| Some((name, value?)));
        known.try_for_each(|(name, value)| writeln!(f, "  {name}: {value}"))
    }
}

#[derive(Serialize)]
pub(crate) struct SnapRecord {
    snap: &'static str,
    circle: Option<CircleRecord>,
}

#[derive(Serialize)]
struct CircleRecord {
    center: [f64; 3],
    axis: [f32; 3],
    radius: f32,
}

impl SnapRecord {
    pub(crate) fn new(stage: &Stage, snapped: &Snapped) -> Self {
        let snap = match snapped.kind {
            Snap::Vertex => "vertex",
            Snap::Crease => "crease",
            Snap::Corner => "corner",
            Snap::Midpoint => "midpoint",
            Snap::Center => "center",
            _ => "edge",
        };
        let circle = snapped.circle.map(|it| CircleRecord {
            center: stage.to_file(it.center),
            axis: it.axis.into(),
            radius: it.radius,
        });
        Self { snap, circle }
    }
}

/// The end of a hit's line.
impl fmt::Display for SnapRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, ", snapped to the {}", self.snap)?;
        self.circle
            .iter()
            .try_for_each(|it| write!(f, " of a circle of radius {}", short(it.radius)))
    }
}
