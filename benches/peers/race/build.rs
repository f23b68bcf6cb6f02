//! Baking a mesh, and opening it once it is baked, against Embree's build.

use anyhow::Result;
use raypick::Model;

use crate::clock::{self, on_wall};
use crate::peer::{Embree, Mode, parry};
use crate::report::{Report, Table};
use crate::subject::Subject;

/// Does some work, and returns the seconds that it took.
type Job<'a> = Box<dyn Fn() -> f64 + 'a>;

pub(crate) fn run(
    Subject { name, mesh, .. }: &Subject,
    embree: Option<&Embree>,
    report: &mut Report,
) -> Result<()> {
    let bake = || raypick::from_triangles(&mesh.positions, &mesh.indices);
    let (baked, folder) = (bake()?, tempfile::tempdir()?);
    let file = folder.path().join("baked.rpk");
    raypick::save(&baked, &file)?;

    let mut jobs: Vec<(&str, Job<'_>)> = vec![
        ("raypick: bake", Box::new(|| on_wall(|| bake().expect("a bake")))),
        (
            "raypick: open in memory",
            Box::new(|| on_wall(|| Model::from_bytes(baked.as_bytes()).expect("a model"))),
        ),
        (
            "raypick: read the file and open",
            Box::new(|| on_wall(|| raypick::load(&file).expect("a model"))),
        ),
        ("parry3d: build, on one thread", Box::new(|| on_wall(|| parry::mesh(mesh)))),
    ];
    if let Some(embree) = embree {
        // Filling its buffers is not counted.
        let build = move || {
            let draft = embree.mesh(mesh, Mode::Default);
            on_wall(|| draft.commit())
        };
        jobs.push(("Embree: build", Box::new(build)));
    }
    let seconds = clock::race(jobs.len(), 1, |job, _| jobs[job].1());

    let mut table = Table::new(format!("Building {name} on two threads"), ["Work", "ms"]);
    for ((work, _), seconds) in jobs.iter().zip(&seconds) {
        table.row([(*work).into(), format!("{:.1}", 1e3 * seconds)]);
    }
    table.print();
    if let [bake, open, _, _, embree] = seconds[..] {
        report.ratio("build_vs_embree", bake / embree);
        report.ratio("open_vs_embree", open / embree);
    }
    Ok(())
}
