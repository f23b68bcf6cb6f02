//! `raypick select`.

use std::io::Write;

use raypick::{Part, Query, Region};
use serde::Serialize;

use crate::args::Select;
use crate::failure::{Failure, Result};
use crate::stage::Stage;
use crate::text::{describe, json_line};
use crate::view;

#[derive(Serialize)]
struct Answer<'a> {
    parts: Vec<PartRecord<'a>>,
}

#[derive(Serialize)]
struct PartRecord<'a> {
    node: u32,
    name: &'a str,
    primitive: u32,
}

pub(crate) fn run(args: &Select, out: &mut impl Write) -> Result {
    let mut stage = Stage::new(&args.subject)?;
    stage.need_triangles(&args.subject)?;
    let camera = view::camera(&args.camera, &stage)?;
    stage.hide(&args.exclusions.hide, &args.subject)?;
    let region = match args.rect {
        Some([x0, y0, x1, y1]) => Region::rectangle(&camera, [x0, y0], [x1, y1]),
        None => Region::lasso(&camera, args.lasso.as_ref().map_or(&[], |lasso| &lasso.0)),
    };
    let region = region.map_err(Failure::usage)?;

    let planes = stage.planes(&args.exclusions.clip)?;
    let mut parts = Vec::new();
    let query = Query::new(if args.crossing { region.crossing() } else { region });
    stage.scene.select(query.clip_planes(&planes), |_, part| parts.push(part));
    parts.sort_by_key(Part::id);

    if args.subject.json {
        let parts = parts.iter().map(|part| PartRecord {
            node: part.node().0,
            name: part.name(),
            primitive: part.primitive(),
        });
        return Ok(json_line(out, &Answer { parts: parts.collect() })?);
    }
    if parts.is_empty() {
        writeln!(out, "no parts")?;
    }
    Ok(parts.iter().try_for_each(|part| writeln!(out, "{}", describe(part)))?)
}
