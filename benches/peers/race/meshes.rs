//! Rays at one mesh, and the memory that it takes.

use anyhow::Result;

use super::calls;
use super::heat::{cast, mean_ratio, table};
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
    let (mut times, mut memory, mut bars) = (None, None, Bars::default());
    let (mut all_heats, mut our_sizes) = (Vec::new(), Vec::new());
    for subject @ Subject { name, mesh, .. } in subjects {
        let mut contenders = Contender::all(mesh, embree)?;
        let closest = ..contenders.len();
        if let Some(embree) = embree {
            contenders.extend(calls::contenders(subject, embree)?);
        }
        let (heats, closest) = (cast(&contenders, &mesh.bounds())?, &contenders[closest]);
        let times = times.get_or_insert_with(|| table("Closest hit", closest));
        heats.iter().for_each(|heat| heat.add_to(times, name, closest));

        let mean = |name: &&str| geometric_mean(heats.iter().map(|heat| heat.time(name)));
        bars.contenders = closest.iter().map(|contender| contender.name).collect();
        bars.groups.push((name.clone(), bars.contenders.iter().map(mean).collect()));
        all_heats.extend(heats.into_iter().map(|heat| (name.as_str(), heat)));

        let triangles = mesh.indices.len();
        let size = |it: &Contender<'_>| Some((it.name, it.bytes? as f64 / triangles as f64));
        let (names, sizes): (Vec<_>, Vec<_>) = contenders.iter().filter_map(size).unzip();
        let head = ["Model", "Triangles"].into_iter().chain(names);
        let cells = sizes.iter().map(|size| format!("{size:.1}"));
        let row = [name.clone(), triangles.to_string()].into_iter().chain(cells);
        memory.get_or_insert_with(|| Table::new("Bytes a triangle", head)).row(row);
        our_sizes.push(sizes[0]);
    }
    times.iter().chain(&memory).for_each(Table::print);

    // A peer with several ways to do the work is given its fastest.
    for (key, peer) in
        [("ray_vs_embree", "Embree"), ("ray_vs_parry", "parry3d"), ("ray_vs_obvhs", "obvhs")]
    {
        let ways = bars.contenders.iter().filter(|name| name.starts_with(peer));
        let ratios =
            ways.map(|way| mean_ratio(all_heats.iter().map(|(_, heat)| heat), "raypick", way));
        ratios.reduce(f64::max).into_iter().for_each(|ratio| report.ratio(key, ratio));
    }
    report.ratio("bytes_per_triangle", our_sizes.iter().sum::<f64>() / subjects.len() as f64);
    if embree.is_some() {
        calls::summarize(&all_heats, report);
    }
    Ok(bars)
}
