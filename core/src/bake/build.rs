//! The heavy work on each mesh: its tree and its spheres.

use super::workbench::{Workbench, set_bits};
use super::{Baker, Source, fit};
use crate::bvh::MAX_DEPTH;
use crate::bvh::build::{Builder, Clusters, Workspace};
use crate::format::Span;
use crate::geometry::float::{length, max};
use crate::geometry::{Aabb, Sphere};
use crate::mesh::{Layout, Topology};

/// Builds the tree, and meanwhile finds the bounding sphere.
pub(super) fn build(baker: &Baker<'_>, mut bench: Workbench<'_>) {
    // A quick or a dynamic mesh only gets room for it here, and the sphere from its finished tree.
    let one_sphere = Span { start: 0, len: 4 };
    if let Some(shape) = &bench.data.shape {
        let (bounds, sphere) = shape.bounds();
        *bench.kept = 0;
        bench.spheres.iter_mut().for_each(|words| *words = to_words(&sphere));
        return bench.update(|record| {
            (record.bounds, record.bounding_sphere, record.spheres) = (bounds, sphere, one_sphere);
            if !baker.spheres_only {
                record.set_shape(shape);
            }
        });
    }
    if let Some(steps) = baker.quick_steps(bench.data) {
        bench.quickly(|mesh| (steps.build)(mesh, baker.join));
        (baker.progress)(bench.data.triangle_count());
        return bench.update(|record| record.spheres = one_sphere);
    }
    let source = bench.source(baker);
    let (mut kept, mut whole) = (0, None);
    let (tree, used) = (&mut *bench.tree, &*bench.used);
    (baker.join)(&mut || kept = build_tree(baker, &source, tree), &mut || {
        whole = (!source.data.is_dynamic()).then(|| MeshBounds::of(&source, used)).flatten();
    });
    *bench.kept = kept as u32;
    if source.data.is_dynamic() {
        return bench.update(|record| record.spheres = one_sphere);
    }

    let whole = whole.filter(|_| kept > 0);
    bench.update(|record| record.bounds = whole.map_or(Aabb::EMPTY, |whole| whole.bounds));
    if let Some(MeshBounds { bounds, sphere, rounding_error }) = whole {
        bench.update(|record| {
            record.unpadded_size = match record.layout() {
                Some(Layout::Fast) => 0.0,
                Some(Layout::Compact) | None => bounds.magnitude() + record.grid_excess(),
            };
            record.rounding_error = rounding_error;
            (record.bounding_sphere, record.spheres) = (sphere, one_sphere);
        });
        bench.spheres.iter_mut().take(1).for_each(|words| *words = to_words(&sphere));
    }
}

/// Returns the number of triangles in it.
fn build_tree(baker: &Baker<'_>, source: &Source<'_>, words: &mut [u32]) -> usize {
    let triangles = source.data.triangle_count();
    let boxes = (0..triangles as u32).filter_map(|id| Some((id, source.bounds(id)?)));
    let mut workspace = Workspace::new(words).fill(boxes);
    let kept = workspace.items().len();
    if baker.spheres_only {
        (baker.progress)(triangles);
        return kept;
    }
    let always_fit = source.data.topology == Topology::Points;
    let clusters = Clusters {
        label: &|items| source.label(items),
        always_fit,
        saves_space: source.rounding.is_some(),
    };
    let builder = Builder { clusters: Some(clusters), join: baker.join, progress: baker.progress };
    builder.build(&mut workspace, MAX_DEPTH);
    (baker.progress)(triangles - kept);
    kept
}

#[derive(Clone, Copy)]
struct MeshBounds {
    bounds: Aabb,
    sphere: Sphere,
    rounding_error: f32,
}

impl MeshBounds {
    fn of(source: &Source<'_>, used: &[u32]) -> Option<Self> {
        let positions = set_bits(used).map(|vertex| source.position(vertex));
        let error = |vertex| length(source.position(vertex) - source.data.position(vertex));
        Some(Self {
            bounds: Aabb::from_points(positions.clone()),
            sphere: Sphere::from_points(positions).ok()?,
            rounding_error: source
                .rounding
                .map_or(0.0, |_| set_bits(used).map(error).fold(0.0, max)),
        })
    }
}

/// Replaces the bounding sphere with a set of smaller ones.
pub(super) fn fit_spheres(baker: &Baker<'_>, mut bench: Workbench<'_>, scratch: &mut [u32]) {
    let (source, kept) = (bench.source(baker), *bench.kept as usize);
    let workspace = Workspace::new(bench.tree).first(kept);
    let Some(owners) = bench.owners.get_mut(..kept) else { return };
    if kept < 2 {
        return owners.fill(0);
    }
    let triangle = |nth: u32| {
        let id = Workspace::ids(workspace.items().get(nth as usize..).unwrap_or_default()).next();
        source.data.corners(id.unwrap_or(0)).map(|vertex| source.position(vertex))
    };
    let (most, mut count) = (bench.spheres.len(), 0);
    let mut slots = bench.spheres.iter_mut();
    fit::fit(&triangle, owners, most, scratch, &mut |sphere| {
        if let Some(words) = slots.next() {
            (*words, count) = (to_words(&sphere), count + 1);
        }
    });
    bench.update(|record| record.spheres = Span { start: 0, len: 4 * count });
    let around_all = Sphere::enclosing(bench.record().bounding_sphere.center, bench.spheres());
    bench.update(|record| record.bounding_sphere = around_all);
}

fn to_words(Sphere { center, radius }: &Sphere) -> [u32; 4] {
    [center.x, center.y, center.z, *radius].map(f32::to_bits)
}
