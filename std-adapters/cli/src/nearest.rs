//! `raypick nearest`.

use std::io::Write;

use raypick::{Query, Volume};

use crate::args::Nearest;
use crate::failure::{Failure, Result};
use crate::hits;
use crate::input::Queries;
use crate::stage::Stage;

pub(crate) fn run(args: &Nearest, out: &mut impl Write) -> Result {
    let mut stage = Stage::new(&args.subject)?;
    stage.hide(&args.exclusions.hide, &args.subject)?;
    let planes = stage.planes(&args.exclusions.clip)?;
    let answer = |point| -> raypick::Result<_> {
        let point = stage.to_scene(point);
        let volume = args.within.map_or(Volume::around(point), |it| Volume::sphere(point, it))?;
        Ok(stage.scene.nearest(Query::new(volume).clip_planes(&planes)))
    };
    if let Some(point) = args.point {
        let hit = answer(point).map_err(Failure::usage)?;
        return Ok(hits::write(
            out,
            &stage,
            &args.subject,
            hit.as_slice(),
            hits::Extras::default(),
        )?);
    }
    let mut queries = Queries::new();
    while let Some(query) = queries.next(out)? {
        let point = query.as_slice().try_into().map_err(|_| {
            queries.failure(format_args!("expected 3 numbers for a point, found {}", query.len()))
        })?;
        let hit = answer(point).map_err(|cause| queries.failure(cause))?;
        hits::write(out, &stage, &args.subject, hit.as_slice(), hits::Extras::default())?;
    }
    Ok(())
}
