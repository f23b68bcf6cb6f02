//! The closest hit on one mesh, and the memory that it takes.

use anyhow::Result;

use super::{Heat, cast, mean_ratio, table};
use crate::chart::Bars;
use crate::clock::geometric_mean;
use crate::peer::{Contender, Embree};
use crate::report::{Report, Table};
use crate::subject::Subject;

pub(crate) fn run(
    subjects: &[Subject],
    embree: Option<&Embree>,
    report: &mut Report,
) -> Result<Bars> {
    let (mut times, mut bars) = (None, Bars::default());
    let (mut all_heats, mut all_sizes) = (Vec::new(), Vec::new());
    for Subject { name, mesh, .. } in subjects {
        let contenders = Contender::all(mesh, embree)?;
        let heats = cast(&contenders, &mesh.bounds())?;
        let times = times.get_or_insert_with(|| table("Closest hit", &contenders));
        heats.iter().for_each(|heat| heat.add_to(times, name));

        let mean = |nth: usize| geometric_mean(heats.iter().map(|heat: &Heat| heat.times[nth]));
        bars.contenders = contenders.iter().map(|contender| contender.name).collect();
        bars.groups.push((name.clone(), (0..contenders.len()).map(mean).collect()));
        let sizes = contenders.iter().map(|it| it.bytes as f64 / mesh.indices.len() as f64);
        all_sizes.push(sizes.collect::<Vec<_>>());
        all_heats.extend(heats);
    }
    times.iter().for_each(Table::print);

    let head = ["Model", "Triangles"].into_iter().chain(bars.contenders.iter().copied());
    let mut memory = Table::new("Bytes a triangle", head);
    for (subject, sizes) in subjects.iter().zip(&all_sizes) {
        let labels = [subject.name.clone(), subject.mesh.indices.len().to_string()];
        memory.row(labels.into_iter().chain(sizes.iter().map(|size| format!("{size:.1}"))));
    }
    memory.print();

    for (key, name) in
        [("ray_vs_embree", "Embree"), ("ray_vs_parry", "parry3d"), ("ray_vs_obvhs", "obvhs")]
    {
        if let Some(contender) = bars.contenders.iter().position(|other| *other == name) {
            report.ratio(key, mean_ratio(&all_heats, contender));
        }
    }
    let bytes = all_sizes.iter().map(|sizes| sizes[0]).sum::<f64>() / subjects.len() as f64;
    report.ratio("bytes_per_triangle", bytes);
    Ok(bars)
}
