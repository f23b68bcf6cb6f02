//! `raypick bake`.

use std::io::Write;

use raypick::{Asset, Layout};

use crate::args::{self, Bake};
use crate::failure::{Failure, Result};
use crate::info::{Elements, layout_name};
use crate::stage::{is_baked, load};
use crate::text::{count, printable, short, triple};

pub(crate) fn run(args: &Bake, out: &mut impl Write) -> Result {
    if args.reading.crease.is_some() && !args.details {
        return Err(Failure::usage("creases are kept only with --details, so --crease needs it"));
    }
    let (input, output) = (args.model.display(), args.output.display());
    if same_file::is_same_file(&args.model, &args.output).unwrap_or(false) {
        return Err(Failure::Input(format!(
            "{output}: that is the input, which bake will not overwrite"
        )));
    }
    let named_rpk = args.output.extension().is_some_and(|end| end.eq_ignore_ascii_case("rpk"));
    if !named_rpk && is_baked(&args.output) == Some(false) {
        return Err(Failure::Input(format!(
            "{output}: it is there and is no .rpk file, so bake will not overwrite it"
        )));
    }
    let changes_how = args.layout.is_some()
        || args.spheres.is_some()
        || args.spheres_only
        || args.clips
        || args.recenter
        || args.details
        || args.reading.lines;
    if changes_how && is_baked(&args.model) == Some(true) {
        return Err(Failure::Input(format!(
            "{input}: it is baked already; to change how, bake its source"
        )));
    }

    let layout = if matches!(args.layout, Some(args::Layout::Compact)) {
        Layout::Compact
    } else {
        Layout::Fast
    };
    let loader = args.reading.loader().layout(layout).spheres(args.spheres.unwrap_or(1).into());
    let loader = if args.clips { loader.clips() } else { loader };
    let loader = if args.details { loader.details() } else { loader };
    let loader = if args.recenter { loader.recenter() } else { loader };
    let loader = args.max_bytes.map_or(loader, |most| loader.max_bytes(most));
    let asset = load(if args.spheres_only { loader.spheres_only() } else { loader }, &args.model)?;
    raypick::save(&asset.model, &args.output)?;
    writeln!(out, "wrote {}", printable(&output.to_string()))?;
    if let Some(names) = &args.names {
        // This replaces only a file of names, so neither the input nor the output.
        raypick::save_names(&asset.model, names)?;
        writeln!(out, "wrote {}", printable(&names.display().to_string()))?;
    }
    report(&asset, args.details, out)
}

fn report(asset: &Asset, has_details: bool, out: &mut impl Write) -> Result {
    let Asset { model, clips, .. } = asset;
    let (bytes, layout) = (model.as_bytes().len(), layout_name(model));
    let Elements { triangles, lines, points } = Elements::of(model);
    let kinds = [(triangles, "triangle"), (lines, "line"), (points, "point")];
    let kinds = Vec::from_iter(kinds.into_iter().filter(|(number, _)| *number > 0));
    let contents =
        Vec::from_iter(kinds.iter().map(|&(number, noun)| count(number, noun))).join(", ");
    let each = if let [(_, noun)] = kinds[..] { format!("a {noun}") } else { "each".into() };
    let (parts, spheres) =
        (count(model.parts().count(), "part"), count(model.sphere_count(), "sphere"));
    writeln!(out, "  {contents} in {parts}, {spheres}")?;
    writeln!(
        out,
        "  {bytes} bytes, {layout}: {:.1} {each}",
        bytes as f64 / (triangles + lines + points) as f64
    )?;
    if model.origin() != [0.0; 3] {
        writeln!(out, "  origin: {} in the source's coordinates", triple(model.origin()))?;
    }
    let length = |error: f32| {
        let share = 100.0 * error / model.bounds().size().length().max(f32::MIN_POSITIVE);
        format!("{} units, {share:.4}% of the model's size", short(error))
    };
    if let Some(error) = asset.simplification_error {
        let hint = if layout == "fast" { "; --layout compact would keep more" } else { "" };
        writeln!(out, "  simplification error: about {}{hint}", length(error))?;
    }
    if layout == "compact" {
        let in_model = |part: raypick::Part<'_>| {
            let error = raypick::Sphere::new([0.0; 3], part.rounding_error());
            error
                .transform(raypick::glam::Affine3::from_mat3(part.transform().matrix3))
                .map_or(0.0, |error| error.radius)
        };
        let error = model.parts().map(in_model).fold(0.0, f32::max);
        writeln!(out, "  rounding error: at most {}", length(error))?;
    }
    if model.parts().any(|part| part.deforms()) {
        writeln!(out, "  kept: skins and morph targets; a pose takes {} bytes", model.pose_len())?;
    }
    let clip_bytes: usize = model.clips().map(|clip| clip.as_bytes().len()).sum();
    let clips = match count(clips.len(), "animation clip") {
        _ if clips.is_empty() => String::new(),
        left_out if clip_bytes == 0 => left_out + " (--clips keeps animations), ",
        kept => {
            writeln!(out, "  kept: {kept}, in {clip_bytes} of those bytes")?;
            String::new()
        }
    };
    let triangles = if layout == "spheres-only" { "triangles, " } else { "" };
    let looks = if has_details { "textures" } else { "normals and textures" };
    Ok(writeln!(out, "  left out: {triangles}{clips}{looks}")?)
}
