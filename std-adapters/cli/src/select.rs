//! `raypick select`.

use std::collections::BTreeMap;
use std::io::Write;

use raypick::{Element, IdPixel, PartId, Plane, Query, Region, Scene};
use serde::Serialize;

use crate::args::Select;
use crate::failure::{Failure, Result};
use crate::stage::Stage;
use crate::text::{describe, json_line};
use crate::view;

/// An 8K screen fits, in an ID buffer of 640 MiB.
const MOST_PIXELS: usize = 1 << 25;

#[derive(Serialize)]
struct Answer<'a> {
    parts: Vec<PartRecord<'a>>,
}

#[derive(Serialize)]
struct PartRecord<'a> {
    node: u32,
    name: &'a str,
    primitive: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    triangles: Option<&'a [u32]>,
}

pub(crate) fn run(args: &Select, out: &mut impl Write) -> Result {
    let mut stage = Stage::new(&args.subject)?;
    stage.need_triangles(&args.subject)?;
    let camera = view::camera(&args.camera, &stage)?;
    stage.hide(&args.exclusions.hide, &args.subject)?;
    let region = match (args.rect, args.circle) {
        (Some([x0, y0, x1, y1]), _) => Region::rectangle(&camera, [x0, y0], [x1, y1]),
        (_, Some([x, y, radius])) => Region::circle(&camera, [x, y], radius),
        _ => Region::lasso(&camera, args.lasso.as_ref().map_or(&[], |lasso| &lasso.0)),
    };
    let region = region.map_err(Failure::usage)?;
    if args.visible && region.raster().pixel_count() > MOST_PIXELS {
        return Err(Failure::usage(format!(
            "--visible takes a region of at most {MOST_PIXELS} pixels"
        )));
    }
    let planes = stage.planes(&args.exclusions.clip)?;
    let selected = select(args, &stage.scene, region, &planes).map_err(Failure::usage)?;
    let parts = selected.iter().filter_map(|(id, triangles)| {
        Some((stage.asset.model.part(*id)?, args.triangles.then_some(&triangles[..])))
    });

    if args.subject.json {
        let parts = parts.map(|(part, triangles)| PartRecord {
            node: part.node().0,
            name: part.name(),
            primitive: part.primitive(),
            triangles,
        });
        return Ok(json_line(out, &Answer { parts: parts.collect() })?);
    }
    if selected.is_empty() {
        writeln!(out, "no parts")?;
    }
    for (part, triangles) in parts {
        let list = triangles.map_or(String::new(), |triangles| format!(": {triangles:?}"));
        writeln!(out, "{}{list}", describe(&part))?;
    }
    Ok(())
}

/// Each part that is selected, with its triangles in order if those were asked for.
fn select(
    args: &Select,
    scene: &Scene,
    mut region: Region<'_>,
    planes: &[Plane],
) -> raypick::Result<BTreeMap<PartId, Vec<u32>>> {
    if args.crossing {
        region = region.crossing();
    }
    let mut pixels = Vec::new();
    let region = if args.visible {
        pixels.resize(region.raster().pixel_count(), IdPixel::EMPTY);
        region.visible(
            &scene.draw_ids(Query::new(region.raster()).clip_planes(planes), &mut pixels)?,
        )?
    } else {
        region
    };
    let (query, mut selected) =
        (Query::new(region).clip_planes(planes), BTreeMap::<_, Vec<_>>::new());
    if args.triangles {
        scene.select_elements(query, Element::Triangle, |_, part, triangle| {
            selected.entry(part.id()).or_default().push(triangle.index);
        })?;
    } else {
        scene.select(query, |_, part| _ = selected.insert(part.id(), Vec::new()));
    }
    selected.values_mut().for_each(|triangles| triangles.sort_unstable());
    Ok(selected)
}
