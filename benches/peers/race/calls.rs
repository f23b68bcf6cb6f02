//! Each of raypick's calls for a ray, against Embree's nearest equivalent.

use anyhow::Result;
use raypick::{Baker, Layout};

use super::heat::{Heat, mean_ratio};
use crate::peer::ours::{Any, Filtered, scene_of};
use crate::peer::{Contender, Embree, Mode, Occlusion};
use crate::report::{Report, Table};
use crate::subject::Subject;

/// A key, and the names of the two contenders whose times it divides.
const RATIOS: [[&str; 3]; 7] = [
    ["model", "raypick model", "Embree"],
    ["scene", "raypick", "Embree"],
    ["as_loaded", "raypick as loaded", "Embree"],
    ["filtered", "raypick filtered", "Embree"],
    ["any", "raypick any", "Embree occluded"],
    ["compact", "raypick compact", "Embree"],
    ["compact_vs_compact", "raypick compact", "Embree compact"],
];

/// Those that [`Contender::all`] lacks.
pub(super) fn contenders<'a>(subject: &Subject, embree: &'a Embree) -> Result<[Contender<'a>; 6]> {
    let Subject { mesh, loaded, .. } = subject;
    // Each has its own copy, so that none finds the caches warmed by the one before.
    let fast = || raypick::from_triangles(&mesh.positions, &mesh.indices);
    let compact = raypick::bake(Baker::new(&[mesh.data()]).layout(Layout::Compact))?;
    let compact = Contender::sized("raypick compact", compact.as_bytes().len(), scene_of(compact)?);
    let occlusion = Occlusion(embree.mesh(mesh, Mode::Default).commit());
    let without_distance = |contender| Contender { tolerance: f32::INFINITY, ..contender };
    Ok([
        Contender::new("raypick model", fast()?),
        Contender::new("raypick as loaded", scene_of(loaded.clone())?),
        Contender::new("raypick filtered", Filtered(scene_of(fast()?)?)),
        without_distance(Contender::new("raypick any", Any(scene_of(fast()?)?))),
        without_distance(Contender::new("Embree occluded", occlusion)),
        // Its vertices are rounded, and a grazing ray magnifies that.
        Contender { tolerance: 1e-3, ..compact },
    ])
}

/// Each heat comes with its model's name.
pub(super) fn summarize(heats: &[(&str, Heat)], report: &mut Report) {
    let head = ["Model", "Rays"].into_iter().chain(RATIOS.map(|[key, ..]| key));
    let mut each = Table::new("Each call, by model: raypick's share of Embree's time", head);
    for (model, heat) in heats {
        let ratios = RATIOS.map(|[_, ours, theirs]| format!("{:.2}", heat.ratio(ours, theirs)));
        each.row([(*model).into(), heat.set.into()].into_iter().chain(ratios));
    }
    each.print();

    let mut all =
        Table::new("Each call: raypick's share of Embree's time", ["Key", "Mean", "Worst"]);
    let heats = || heats.iter().map(|(_, heat)| heat);
    for [key, ours, theirs] in RATIOS {
        let mean = mean_ratio(heats(), ours, theirs);
        let worst = heats().map(|heat| heat.ratio(ours, theirs)).fold(0.0, f64::max);
        all.row([format!("`{key}`"), format!("{mean:.2}"), format!("{worst:.2}")]);
        report.ratio(key, mean);
        report.ratio(&format!("{key}_worst"), worst);
    }
    all.print();
}
