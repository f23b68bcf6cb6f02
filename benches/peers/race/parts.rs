//! A model in its own parts, against Embree with an instance for each part and with one mesh.

use anyhow::Result;
use raypick::{Part, Triangle};

use super::heat::{cast, table};
use crate::peer::{Contender, Embree, Mode, ours};
use crate::subject::{Subject, in_source_order, weld};

pub(crate) fn run(subject: &Subject, embree: &Embree) -> Result<()> {
    let model = &subject.loaded;
    if model.parts().count() < 2 {
        return Ok(());
    }
    let (mut shapes, mut copies) = (Vec::<Vec<Triangle>>::new(), Vec::new());
    for part in model.parts().filter(|part| part.triangles().next().is_some()) {
        let shape = in_own_space(part);
        let known = shapes.iter().position(|other| alike(other, &shape));
        copies.push((known.unwrap_or(shapes.len()), part.transform()));
        shapes.extend(known.is_none().then_some(shape));
    }
    let build =
        |shape: Vec<Triangle>| embree.mesh(&weld(shape.into_iter()), Mode::Default).commit();
    let scenes: Vec<_> = shapes.into_iter().map(build).collect();
    let instanced = embree.instances(copies.iter().map(|(shape, at)| (&scenes[*shape], *at)));

    let contenders = [
        Contender::new("raypick", ours::scene_of(model.clone())?),
        Contender::new("Embree instanced", instanced.commit()),
        Contender::new("Embree flattened", embree.mesh(&subject.mesh, Mode::Default).commit()),
    ];
    let mut table =
        table(&format!("{} parts of {} meshes", copies.len(), scenes.len()), &contenders);
    cast(&contenders, &subject.mesh.bounds())?
        .iter()
        .for_each(|heat| heat.add_to(&mut table, &subject.name, &contenders));
    table.print();
    Ok(())
}

fn in_own_space(part: Part<'_>) -> Vec<Triangle> {
    let inverse = part.transform().inverse();
    let back = |triangle: Triangle| triangle.corners.map(|corner| inverse.transform_point3(corner));
    in_source_order(part).map(|triangle| Triangle { corners: back(triangle) }).collect()
}

/// Whether two parts place the same mesh, so that Embree too can share it.
fn alike(a: &[Triangle], b: &[Triangle]) -> bool {
    let corners = |shape: &[Triangle]| shape.iter().flat_map(|it| it.corners).collect::<Vec<_>>();
    let tolerance = 1e-4 * raypick::Aabb::from_points(corners(a)).size().length();
    a.len() == b.len()
        && corners(a).into_iter().zip(corners(b)).all(|(a, b)| a.distance(b) <= tolerance)
}
