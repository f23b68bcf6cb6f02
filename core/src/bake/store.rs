//! Writing a mesh's data. The same code measures it first, by writing into no bytes.

use super::regions::{Cube, Regions};
use super::weld::WeldedLeaf;
use super::workbench::Workbench;
use super::{Baker, Source};
use crate::bvh::build::{self, Emitter, Item, Workspace};
use crate::bvh::{Child, ChildSlot, MAX_DEPTH};
use crate::format::Span;
use crate::mesh::deform::{FIRST_SPHERE, WHOLE};
use crate::mesh::{Layout, LeafMap, Spheres, TreeWriter, fast};

/// Sets the lengths of the mesh's spans.
pub(super) fn measure(baker: &Baker<'_>, mut bench: Workbench<'_>) {
    let (nodes, leaves) = if bench.record().layout().is_none() {
        (0, 0)
    } else if baker.quick_steps(bench.data).is_some() {
        (bench.record().nodes, bench.record().fast_leaves())
    } else {
        build::count(&Workspace::new(bench.tree).first(*bench.kept as usize), MAX_DEPTH)
    };
    bench.update(|record| record.nodes = nodes);

    // The counts alone measure a rigid mesh in the fast layout.
    let is_fast = bench.record().layout() == Some(Layout::Fast);
    let (tree, deformation) = if is_fast && !bench.source(baker).deforms() {
        (fast::tree_len(nodes, leaves), 0)
    } else {
        emit(baker, &mut bench, Default::default())
    };
    let high_bits =
        if is_fast { fast::high_bits_len(tree, bench.data.triangle_count()) } else { 0 };
    bench.update(|record| {
        [record.tree, record.high_bits, record.deformation] =
            [tree, high_bits, deformation].map(|len| Span::from_bytes(0, len));
    });
}

/// Writes the mesh's data where its record's spans and `maps` say, in bytes that are zero.
pub(super) fn write(baker: &Baker<'_>, bench: &mut Workbench<'_>, maps: Span, file: &mut [u8]) {
    if let Some(steps) = baker.quick_steps(bench.data) {
        return bench.quickly(|mesh| (steps.write)(mesh, maps, file));
    }
    let [tree, high_bits, spheres, deformation] = bench.record().spans().map(|span| span.range());
    let spans = file.get_disjoint_mut([tree, high_bits, spheres, deformation, maps.range()]);
    let Ok([tree, high_bits, spheres, deformation, maps]) = spans else { return };
    Spheres::write(spheres, bench.spheres());
    emit(baker, bench, Spans { tree, high_bits, deformation, maps });
    if let Some(refit) = bench.data.refit {
        bench.update(|record| refit(record, file));
    }
}

#[derive(Default)]
struct Spans<'a> {
    tree: &'a mut [u8],
    high_bits: &'a mut [u8],
    deformation: &'a mut [u8],
    /// Empty unless the mesh is dynamic.
    maps: &'a mut [u8],
}

/// Returns the lengths in bytes of the tree and of the deformation table.
fn emit(baker: &Baker<'_>, bench: &mut Workbench<'_>, spans: Spans<'_>) -> (usize, usize) {
    let Spans { tree, high_bits, deformation, maps } = spans;
    let (source, record, spheres) = (bench.source(baker), bench.record(), bench.spheres().len());
    let (layout, nodes, is_packed) = (baker.layout, record.nodes, record.is_packed());
    let workspace = Workspace::new(bench.tree).first(*bench.kept as usize);
    let first_slot = FIRST_SPHERE + spheres;

    if is_packed && !tree.is_empty() {
        // A packed region needs its node's cube, and a node is written after its children.
        let out = TreeWriter::new(layout, nodes, tree, &mut []);
        let mut store = Store { source, layout, out, regions: None, first_slot, maps, leaves: 0 };
        build::emit(&workspace, MAX_DEPTH, &mut store);
    }

    let regions = source.deforms().then(|| {
        let count = first_slot + 8 * nodes as usize;
        let mut regions = Regions::new(deformation, count, source, &record, bench.tallies);
        let ids = Workspace::ids(workspace.items());
        regions.write(WHOLE, ids.clone(), None, None);
        if is_packed && spheres == 1 {
            regions.share_whole(FIRST_SPHERE);
            return regions;
        }
        for sphere in 0..spheres {
            let owners = bench.owners.iter().chain(core::iter::repeat(&0));
            let owned = ids.clone().zip(owners).filter(|(_, owner)| **owner as usize == sphere);
            regions.write(FIRST_SPHERE + sphere, owned.map(|(id, _)| id), None, None);
        }
        regions
    });

    let out = TreeWriter::new(layout, nodes, tree, high_bits);
    let mut store = Store { source, layout, out, regions, first_slot, maps, leaves: 0 };
    if record.layout().is_some() {
        build::emit(&workspace, MAX_DEPTH, &mut store);
    }
    (store.out.len(), store.regions.map_or(0, |regions| regions.len()))
}

struct Store<'a> {
    source: Source<'a>,
    layout: Layout,
    out: TreeWriter<'a>,
    regions: Option<Regions<'a>>,
    first_slot: usize,
    maps: &'a mut [u8],
    leaves: u32,
}

impl Store<'_> {
    fn write_region(&mut self, at: ChildSlot, items: &[Item], leaf: Option<&WeldedLeaf>) {
        if let Some(regions) = &mut self.regions {
            let cube = regions.is_packed.then(|| Cube::new(self.out.cube(at.node)));
            regions.write(
                self.first_slot + self.layout.slot_number(at),
                Workspace::ids(items),
                leaf,
                cube,
            );
        }
    }
}

impl Emitter for Store<'_> {
    fn reserve(&mut self) -> u32 {
        self.out.reserve()
    }

    fn leaf(&mut self, at: ChildSlot, items: &[Item]) -> Child {
        let Some(leaf) = self.source.leaf(items) else { return Child::EMPTY };
        self.write_region(at, items, Some(&leaf));
        LeafMap::write(self.maps, self.leaves, &leaf.vertices, &leaf.cluster.triangles);
        self.leaves += 1;
        self.out.leaf(&leaf.cluster)
    }

    fn node(&mut self, address: u32, children: &[Child]) {
        self.out.node(address, children);
    }

    fn inner(&mut self, at: ChildSlot, items: &[Item]) {
        self.write_region(at, items, None);
    }
}
