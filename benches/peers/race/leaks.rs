//! Rays from inside a closed mesh at its vertices and edges. Each that misses is a leak.

use std::collections::BTreeSet;

use anyhow::Result;
use raypick::Ray;
use raypick::glam::Vec3;
use raypick_testkit::{Mesh, Random};

use crate::peer::{Contender, Embree};
use crate::report::{Report, Table};

/// Each vertex and edge is aimed at from this many points.
const ORIGINS: usize = 24;

pub(crate) fn run(embree: Option<&Embree>, report: &mut Report) -> Result<()> {
    let (mut table, mut ours) = (None, 0);
    for (place, center) in
        [("At the origin", Vec3::ZERO), ("1,000 away", Vec3::new(600.0, 640.0, 480.0))]
    {
        let sphere = Mesh::icosphere(5).map(|point| point + center);
        let (contenders, rays) = (Contender::all(&sphere, embree)?, rays(&sphere, center)?);
        let leaks =
            |it: &Contender<'_>| rays.iter().filter(|ray| it.caster.cast(ray).is_none()).count();
        let leaks: Vec<_> = contenders.iter().map(leaks).collect();
        ours += leaks[0];

        let head = ["Sphere"].into_iter().chain(contenders.iter().map(|it| it.name));
        let table = table
            .get_or_insert_with(|| Table::new(format!("Leaks among {} rays", rays.len()), head));
        table.row([place.into()].into_iter().chain(leaks.iter().map(usize::to_string)));
    }
    table.iter().for_each(Table::print);
    report.count("leaks", ours);
    Ok(())
}

fn rays(sphere: &Mesh, center: Vec3) -> raypick::Result<Vec<Ray>> {
    let edges = sphere.indices.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let edges: BTreeSet<_> = edges.map(|(a, b)| (a.min(b) as usize, a.max(b) as usize)).collect();
    let middles = edges.iter().map(|&(a, b)| sphere.positions[a].midpoint(sphere.positions[b]));
    let targets = sphere.positions.iter().copied().chain(middles);

    let mut random = Random(13);
    let origins: Vec<_> = (0..ORIGINS).map(|_| center + random.in_cube(0.5)).collect();
    targets
        .flat_map(|target| origins.iter().map(move |origin| Ray::new(*origin, target - *origin)))
        .collect()
}
