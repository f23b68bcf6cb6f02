//! A stage of the user's own model files.

use std::f32::consts::FRAC_PI_2;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use raypick::Stage::Baking;
use raypick::glam::{Affine3, Vec3};
use raypick::{Aabb, Asset, Clip, Loader};

use super::object::{Motion, Object, Recipe};
use super::{Stage, points_of};
use crate::report::{Result, printable, tell};

/// How the models are placed.
#[derive(clap::Args, Clone, Copy, Default)]
pub(crate) struct Arrangement {
    /// Leave several models where their files put them, as the parts of one assembly
    #[arg(long)]
    in_place: bool,
    /// Stand up models whose up is +z
    #[arg(long)]
    z_up: bool,
}

/// The first model keeps its size and place. The others stand in a row beside it, as large as it.
pub(crate) fn open(paths: &[PathBuf], arrangement: Arrangement) -> Result<Stage> {
    let upright =
        if arrangement.z_up { Affine3::from_rotation_x(-FRAC_PI_2) } else { Affine3::IDENTITY };
    let mut placed = Vec::new();
    let mut previous = None;
    for path in paths {
        let object = load(path)?;
        let points = object.model.parts().flat_map(points_of);
        let bounds = Aabb::from_points(points.map(|point| upright.transform_point3(point)));
        if bounds.is_empty() || bounds.min == bounds.max {
            return Err(format!("{}: it has nothing with a size", path.display()).into());
        }
        let place = previous.map_or(Affine3::IDENTITY, |previous| beside(&previous, &bounds));
        if !arrangement.in_place {
            previous = Some(Aabb::from_points(
                [bounds.min, bounds.max].map(|corner| place.transform_point3(corner)),
            ));
        }
        placed.push((object, place * upright));
    }
    Stage::new(placed)
}

/// Scales a box to its neighbour's size, and stands it to the right on the same floor.
fn beside(neighbour: &Aabb, bounds: &Aabb) -> Affine3 {
    let size = neighbour.size().max_element();
    let foot = |bounds: &Aabb, x| Vec3::new(x, bounds.min.y, bounds.center().z);
    Affine3::from_translation(foot(neighbour, neighbour.max.x + 0.25 * size))
        * Affine3::from_scale(Vec3::splat(size / bounds.size().max_element()))
        * Affine3::from_translation(-foot(bounds, bounds.min.x))
}

fn load(path: &Path) -> Result<Object> {
    let Asset { model, clips, warnings, unit, .. } = loader().details().load(path)?;
    for warning in warnings {
        tell("warning", &format!("{}: {warning}", path.display()));
    }
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let comes_apart = clips.is_empty() && !model.parts().any(|part| part.deforms());
    let motions = clips.into_iter().enumerate().map(motion).collect();
    let path = path.to_owned();
    let recipe: Recipe = Arc::new(move |spheres, progress| {
        let baking = |stage, share| progress(if stage == Baking { share } else { 0.0 });
        Ok(loader().spheres(spheres).progress(&baking).load(&path)?.model)
    });
    Ok(Object { name, model, unit, recipe, motions, comes_apart })
}

fn loader<'a>() -> Loader<'a> {
    Loader::new().recenter().lines()
}

fn motion((index, clip): (usize, Clip)) -> Motion {
    let name = match clip.name() {
        "" => format!("Clip {index}"),
        name => printable(name),
    };
    let duration = clip.duration().max(f32::MIN_POSITIVE);
    Motion { name, play: Box::new(move |time, pose| clip.apply(time % duration, pose)) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stage::{Parts, parts};

    const TWO_PARTS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 2 2 0\no a\nf 1 2 3\no b\nf 2 4 3\n";
    const LARGE: &str = "v 0 5 0\nv 100 5 0\nv 0 105 0\nf 1 2 3\n";

    /// The stage reads its files again to fit spheres, so their folder comes with it.
    fn stage(files: &[&str], arrangement: Arrangement) -> (Stage, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        let write = |(nth, text)| {
            let path = folder.path().join(format!("{nth}.obj"));
            std::fs::write(&path, text).map(|()| path).unwrap()
        };
        let paths: Vec<_> = files.iter().enumerate().map(write).collect();
        (open(&paths, arrangement).unwrap(), folder)
    }

    fn far_corner(files: &[&str], arrangement: Arrangement) -> Vec3 {
        Aabb::from_points(stage(files, arrangement).0.points()).max.round()
    }

    #[test]
    fn models_stand_in_a_row_unless_left_in_place() {
        let (row, files) = (Arrangement::default(), [TWO_PARTS, LARGE, LARGE]);
        assert_eq!(far_corner(&files, row), Vec3::new(7.0, 2.0, 0.0));
        let in_place = Arrangement { in_place: true, ..row };
        assert_eq!(far_corner(&files, in_place), Vec3::new(100.0, 105.0, 0.0));
        let z_up = Arrangement { z_up: true, ..row };
        assert_eq!(far_corner(&[LARGE], z_up), Vec3::new(100.0, 0.0, -5.0));
    }

    #[test]
    fn a_still_model_comes_apart_and_its_sphere_sets_follow() {
        let (mut stage, _folder) = stage(&[TWO_PARTS], Arrangement::default());
        let (second, _) = parts(stage.scene()).nth(1).unwrap();
        let handles = stage.handles(&Parts::from([second])).unwrap();
        stage.displace(&handles, Vec3::Z).unwrap();
        stage.show(|key, _| key == second).unwrap();
        stage.start_fitting();
        stage.finish_fitting().unwrap();
        for scene in [stage.scene(), stage.fitted().unwrap()] {
            let places = parts(scene).map(|(_, it)| (it.transform().translation, it.is_visible()));
            assert_eq!(Vec::from_iter(places), [(Vec3::ZERO, false), (Vec3::Z, true)]);
        }
    }
}
