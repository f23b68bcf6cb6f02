//! The first look at each mesh: refusing bad input, and finding its bounds and its grids.

use glam::Vec3;

use super::workbench::{Workbench, set_bits};
use super::{Baker, MeshData, Source};
use crate::error::{Error, Result, ensure};
use crate::geometry::Aabb;
use crate::geometry::float::{MAX_COORDINATE, magnitude};
use crate::mesh::Grid;
use crate::mesh::{Corners, Layout};

/// Limits that can be checked before any memory is set aside.
pub(super) fn check_size(baker: &Baker<'_>) -> Result<()> {
    for (index, data) in baker.meshes.iter().enumerate() {
        if let Some(cause) = data.misfit() {
            return Err(Error::InvalidMesh { mesh: index as u32, cause });
        }
        if data.is_dynamic() && (baker.layout != Layout::Fast || baker.spheres_only) {
            let cause = "a dynamic mesh needs its triangles, in the fast layout";
            return Err(Error::InvalidMesh { mesh: index as u32, cause });
        }
        if data.topology.is_thin() && baker.spheres_only {
            let cause = "spheres alone cannot stand for lines or points";
            return Err(Error::InvalidMesh { mesh: index as u32, cause });
        }
        let (triangles, targets) = (data.triangle_count(), data.morph_targets.len());
        let fits_compact = baker.layout != Layout::Compact || triangles <= 1 << Corners::ID_BITS;
        ensure(fits_compact, Error::TooLarge("a compact mesh has at most 8,388,608 triangles"))?;
        ensure(triangles <= 1 << 28, Error::TooLarge("a mesh has at most 268,435,456 triangles"))?;
        ensure(
            data.vertex_count() <= 1 << 30,
            Error::TooLarge("a mesh has at most 2^30 vertices"),
        )?;
        ensure(
            targets <= u16::MAX.into(),
            Error::TooLarge("a mesh has at most 65,535 morph targets"),
        )?;
    }
    Ok(())
}

pub(super) fn survey(baker: &Baker<'_>, mut bench: Workbench<'_>) -> Result<()> {
    bench.clear();
    let (mesh, data, source) = (bench.index, bench.data, bench.source(baker));
    let (triangles, vertices) = (data.triangle_count() as u32, data.vertex_count());
    bench.update(|record| {
        (record.triangles, record.color) = (triangles, u32::from_le_bytes(data.color));
    });
    // A quick bake need not know which vertices are used, if all are sound.
    if let Some(bounds) = baker.quick_steps(data).and_then(|steps| (steps.bounds_if_sound)(data)) {
        let offset_grid = Grid::over(&Aabb::EMPTY);
        bench.update(|record| (record.bounds, record.offset_grid) = (bounds, offset_grid));
        return Ok(());
    }
    for triangle in 0..triangles {
        for index in data.corners(triangle) {
            let word =
                bench.used.get_mut(index as usize / 32).filter(|_| (index as usize) < vertices);
            *word.ok_or(Error::IndexOutOfRange { mesh, triangle, index })? |= 1 << (index % 32);
        }
    }

    let (mut bounds, mut offsets, mut joints) = (Aabb::EMPTY, Aabb::EMPTY, 0);
    set_bits(bench.used).try_for_each(|vertex| {
        let checked = |point: Vec3| {
            ensure(magnitude(point) <= MAX_COORDINATE, Error::InvalidVertex { mesh, vertex })?;
            Ok(Aabb::new(point, point))
        };
        bounds = bounds.merge(&checked(data.position(vertex))?);
        for target in data.morph_targets {
            offsets = offsets.merge(&checked(source.offset(target, vertex))?);
        }
        if source.joints_per_vertex != 0 {
            joints = joints_needed(&source, vertex)
                .ok_or(Error::InvalidWeights { mesh, vertex })?
                .max(joints);
        }
        Ok(())
    })?;

    bench.update(|record| {
        record.joints = joints;
        record.morph_targets = data.morph_targets.len() as u32;
        (record.bounds, record.offset_grid) = (bounds, Grid::over(&offsets));
    });
    Ok(())
}

/// One more than the highest joint that pulls on a vertex, if its weights can be normalised.
fn joints_needed(source: &Source<'_>, vertex: u32) -> Option<u32> {
    let weights = source.skin(vertex).map(|(_, weight)| weight);
    (weights.clone().all(|weight| weight >= 0.0) && weights.sum::<f32>().is_normal())
        .then_some(())?;
    source.influences(vertex).last().map(|(joint, _)| u32::from(*joint) + 1)
}

/// Gives each run of meshes with the same grid number one grid, and each mesh its layout.
pub(super) fn lay_grids(baker: &Baker<'_>, words: &mut [u32]) {
    let layout = Some(baker.layout).filter(|_| !baker.spheres_only);
    let (mut words, mut meshes) = (words, baker.meshes);
    // Not `chunk_by`, which has a path that panics.
    while let Some((first, others)) = meshes.split_first() {
        let shares =
            |other: &&MeshData<'_>| layout == Some(Layout::Compact) && other.grid == first.grid;
        let len = 1 + others.iter().take_while(shares).count();
        let run;
        (run, meshes) = meshes.split_at_checked(len).unwrap_or_default();
        let words = super::workbench::take(&mut words, Workbench::len(baker, run));
        let bounds = Workbench::of(baker, 0, run, words)
            .map(|bench| bench.record().bounds.merge(&bench.data.grid_bounds));
        let grid = Grid::over(&bounds.fold(Aabb::EMPTY, |all, bounds| all.merge(&bounds)));
        for mut bench in Workbench::of(baker, 0, run, words) {
            let topology = bench.data.topology;
            bench.update(|record| {
                record.grid = grid;
                record.set_layout(layout, topology);
            });
        }
    }
}
