//! `raypick info`.

use std::io::Write;

use raypick::{Aabb, Layout, Part};
use serde::Serialize;

use crate::args::Info;
use crate::failure::Result;
use crate::measure::{Measures, measure};
use crate::stage::Stage;
use crate::text::{json_line, printable, short, triple};
use crate::tree::{self, NodeRecord};

#[derive(Serialize)]
struct Summary<'a> {
    #[serde(flatten)]
    elements: Elements,
    area: f64,
    min: [f64; 3],
    max: [f64; 3],
    /// Whether the area and the bounds are estimates.
    estimated: bool,
    unit: Option<&'static str>,
    spheres: usize,
    nodes: usize,
    parts: usize,
    layout: &'static str,
    bytes: usize,
    pose_bytes: usize,
    animations: Vec<Animation<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tree: Option<Vec<NodeRecord<'a>>>,
}

/// Over all the parts of a model.
#[derive(Serialize)]
pub(crate) struct Elements {
    pub(crate) triangles: usize,
    pub(crate) lines: usize,
    pub(crate) points: usize,
}

impl Elements {
    pub(crate) fn of<'a>(model: &'a raypick::Model) -> Self {
        let total = |count: fn(&Part<'a>) -> u32| {
            model.parts().fold(0_usize, |sum, part| sum.saturating_add(count(&part) as usize))
        };
        Self {
            triangles: total(Part::triangle_count),
            lines: total(Part::line_count),
            points: total(Part::point_count),
        }
    }
}

#[derive(Serialize)]
struct Animation<'a> {
    name: &'a str,
    duration: f32,
}

pub(crate) fn layout_name(model: &raypick::Model) -> &'static str {
    match model.parts().find(|part| part.shape().is_none()).map(|part| part.layout()) {
        Some(None) => "spheres-only",
        Some(Some(Layout::Compact)) => "compact",
        _ => "fast",
    }
}

pub(crate) fn run(Info { subject, tree }: &Info, out: &mut impl Write) -> Result {
    let stage = Stage::new(subject)?;
    let model = &stage.asset.model;
    let Measures { area, bounds, is_estimate } = measure(&stage.instance()?);
    let bounds = if bounds.is_empty() { Aabb::new([0.0; 3], [0.0; 3]) } else { bounds };
    let summary = Summary {
        elements: Elements::of(model),
        area,
        min: stage.to_file(bounds.min),
        max: stage.to_file(bounds.max),
        estimated: is_estimate,
        unit: stage.asset.unit,
        spheres: model.sphere_count(),
        nodes: model.nodes().len(),
        parts: stage.parts().count(),
        layout: layout_name(model),
        bytes: model.as_bytes().len(),
        pose_bytes: model.pose_len(),
        animations: stage
            .asset
            .clips
            .iter()
            .map(|clip| Animation { name: clip.name(), duration: clip.duration() })
            .collect(),
        tree: tree.then(|| tree::depth_first(model)),
    };
    if subject.json {
        return Ok(json_line(out, &summary)?);
    }
    let Elements { triangles, lines, points } = summary.elements;
    writeln!(out, "triangles  {triangles}")?;
    for (name, number) in [("lines", lines), ("points", points)].into_iter().filter(|it| it.1 > 0) {
        writeln!(out, "{name:10} {number}")?;
    }
    writeln!(out, "parts      {}", summary.parts)?;
    writeln!(out, "nodes      {}", summary.nodes)?;
    writeln!(out, "spheres    {}", summary.spheres)?;
    let about = if is_estimate { "about " } else { "" };
    writeln!(out, "area       {about}{}", short(area as f32))?;
    writeln!(out, "bounds     {about}{} to {}", triple(summary.min), triple(summary.max))?;
    if let Some(unit) = summary.unit {
        writeln!(out, "unit       {unit}")?;
    }
    writeln!(
        out,
        "baked      {} bytes, {}; {} bytes a pose",
        summary.bytes, summary.layout, summary.pose_bytes
    )?;
    for (index, Animation { name, duration }) in summary.animations.iter().enumerate() {
        let name = if name.is_empty() { "(no name)".into() } else { printable(name) };
        writeln!(out, "animation  {index}: {name}, {} s", short(*duration))?;
    }
    if let Some(nodes) = &summary.tree {
        writeln!(out)?;
        tree::write(out, nodes)?;
    }
    Ok(())
}
