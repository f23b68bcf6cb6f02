//! The queries that need details, lines or points.

use raypick_core::{Element, IdPixel, Region, Result, Snap};

use crate::digest::Digest;
use crate::queries::{Ask, Round};

pub const ALL: [(&str, u32, Ask); 4] =
    [("details", 200, details), ("creases", 30, creases), ("thin", 40, thin), ("brush", 60, brush)];

fn details(round: &Round<'_>, digest: &mut Digest) -> Result<()> {
    if let Some(it) = round.scene.pick(round.ray()).and_then(|hit| round.scene.details(&hit)) {
        let vectors = it.corners().into_iter().flatten().chain(it.smooth_normal());
        digest.floats(vectors.flat_map(|vector| vector.to_array()));
        digest.floats(
            it.uv().unwrap_or_default().to_array().into_iter().chain(it.face().map(|it| it.area())),
        );
        digest.words(it.vertices());
    }
    Ok(())
}

fn creases(round: &Round<'_>, digest: &mut Digest) -> Result<()> {
    for kind in [Snap::Crease, Snap::Corner, Snap::Midpoint, Snap::Center] {
        if let Some(snapped) = round.scene.snap(round.finger()?, &[kind]) {
            digest.hits([snapped.hit]);
            digest.floats(
                snapped.circle.into_iter().flat_map(|it| it.axis.extend(it.radius).to_array()),
            );
        }
    }
    Ok(())
}

fn thin(round: &Round<'_>, digest: &mut Digest) -> Result<()> {
    digest.hits(round.scene.touch(round.finger()?));
    digest.hits(round.scene.touch(round.finger()?.point_size(20.0)?));
    Ok(())
}

fn brush(Round { scene, camera, cursor, .. }: &Round<'_>, digest: &mut Digest) -> Result<()> {
    let (brush, mut pixels) =
        (Region::circle(camera, *cursor, 2.0)?.crossing(), [IdPixel::EMPTY; 36]);
    let ids = scene.draw_ids(brush.raster(), &mut pixels[..brush.raster().pixel_count()])?;
    let wide = Region::circle(camera, *cursor, 30.0)?;
    for (region, element) in [(brush.visible(&ids)?, Element::Triangle), (wide, Element::Vertex)] {
        // A sum, since they come in no particular order.
        let mut sum = 0;
        scene.select_elements(region, element, |id, _, it| sum += (it.index + 1) << id.index())?;
        digest.words([sum]);
    }
    Ok(())
}
