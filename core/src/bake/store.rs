//! Writing a mesh's data. The same code measures it first, by writing into no bytes.

use super::regions::Regions;
use super::workbench::Workbench;
use super::{Baker, Source};
use crate::bvh::build::{self, Emitter, Item, Workspace};
use crate::bvh::{Child, ChildSlot, Corners, Layout, Link, MAX_DEPTH, compact, fast, wide};
use crate::bytes::{Encoded, Writer, chunk_mut};
use crate::geometry::Sphere;
use crate::model::deformation::{FIRST_SPHERE, WHOLE};
use crate::model::format::{Span, mesh};

/// Sets the lengths of the mesh's spans.
pub(super) fn measure(baker: &Baker<'_>, mut bench: Workbench<'_>) {
    let workspace = Workspace::new(bench.tree).first(*bench.kept as usize);
    let (nodes, leaves) =
        if baker.spheres_only { (0, 0) } else { build::count(&workspace, MAX_DEPTH) };
    bench.set(mesh::NODES, nodes);

    // The counts alone measure a rigid mesh in the fast layout.
    let is_fast = bench.get(mesh::LAYOUT) == mesh::FAST;
    let (tree, deformation) = if is_fast && !bench.source(baker).deforms() {
        let units = (leaves as usize).saturating_mul(fast::LEAF_STEP as usize);
        (units.saturating_add(fast::first_leaf(nodes) as usize).saturating_mul(wide::UNIT), 0)
    } else {
        emit(baker, &mut bench, Default::default())
    };
    let has_high_bits = is_fast && bench.data.triangle_count() > 1 << Corners::ID_BITS;
    bench.set(mesh::TREE, Span::from_bytes(0, tree));
    bench.set(
        mesh::HIGH_BITS,
        Span::from_bytes(0, if has_high_bits { tree / wide::UNIT } else { 0 }),
    );
    bench.set(mesh::DEFORMATION, Span::from_bytes(0, deformation));
}

/// Writes the mesh's data where its record's spans say, in bytes that are zero.
pub(super) fn write(baker: &Baker<'_>, bench: &mut Workbench<'_>, file: &mut [u8]) {
    let ranges = mesh::SPANS.map(|field| bench.get(field).range());
    let Ok([tree, high_bits, spheres, deformation]) = file.get_disjoint_mut(ranges) else { return };
    bench.spheres().enumerate().for_each(|(nth, sphere)| sphere.write(spheres, nth * Sphere::LEN));
    emit(baker, bench, Spans { tree, high_bits, deformation });
}

#[derive(Default)]
struct Spans<'a> {
    tree: &'a mut [u8],
    high_bits: &'a mut [u8],
    deformation: &'a mut [u8],
}

/// Returns the lengths in bytes of the tree and of the deformation table.
fn emit(baker: &Baker<'_>, bench: &mut Workbench<'_>, spans: Spans<'_>) -> (usize, usize) {
    let Spans { tree, high_bits, deformation } = spans;
    let (source, nodes, spheres) =
        (bench.source(baker), bench.get(mesh::NODES), bench.spheres().len());
    let grids = [bench.get(mesh::GRID), bench.get(mesh::OFFSET_GRID)];
    let workspace = Workspace::new(bench.tree).first(*bench.kept as usize);
    let first_slot = FIRST_SPHERE + spheres;

    let regions = source.deforms().then(|| {
        let count = first_slot + 8 * nodes as usize;
        let mut regions = Regions::new(deformation, count, source, grids, bench.tallies);
        let ids = Workspace::ids(workspace.items());
        regions.write(WHOLE, ids.clone(), None);
        for sphere in 0..spheres {
            let owners = bench.owners.iter().chain(core::iter::repeat(&0));
            let owned = ids.clone().zip(owners).filter(|(_, owner)| **owner as usize == sphere);
            regions.write(FIRST_SPHERE + sphere, owned.map(|(id, _)| id), None);
        }
        regions
    });

    let layout = baker.layout;
    let next_leaf = match layout {
        Layout::Fast => fast::first_leaf(nodes),
        Layout::Compact => nodes * layout.node_step(),
    };
    let mut store =
        Store { source, layout, tree, high_bits, next_node: 0, next_leaf, regions, first_slot };
    if !baker.spheres_only {
        build::emit(&workspace, MAX_DEPTH, &mut store);
    }
    let tree = if layout == Layout::Fast {
        wide::offset(store.next_leaf)
    } else {
        store.next_leaf as usize
    };
    (tree, store.regions.map_or(0, |regions| regions.out.position()))
}

struct Store<'a> {
    source: Source<'a>,
    layout: Layout,
    tree: &'a mut [u8],
    high_bits: &'a mut [u8],
    next_node: u32,
    next_leaf: u32,
    regions: Option<Regions<'a>>,
    first_slot: usize,
}

impl Emitter for Store<'_> {
    fn reserve(&mut self) -> u32 {
        let address = self.next_node;
        self.next_node += self.layout.node_step();
        address
    }

    fn leaf(&mut self, at: ChildSlot, items: &[Item]) -> Child {
        let Some(leaf) = self.source.weld(items) else { return Child::EMPTY };
        let address = self.next_leaf;
        self.next_leaf = address.saturating_add(match self.layout {
            Layout::Fast => {
                if let Some(bytes) = chunk_mut(self.tree, wide::offset(address)) {
                    fast::write_leaf(bytes, &leaf.cluster);
                }
                if let Some(bytes) = chunk_mut(self.high_bits, address as usize) {
                    *bytes = leaf.cluster.high_bits;
                }
                fast::LEAF_STEP
            }
            Layout::Compact => {
                let mut out =
                    Writer::new(self.tree.get_mut(address as usize..).unwrap_or_default());
                compact::write_leaf(&mut out, &leaf.cluster);
                out.position() as u32
            }
        });
        if let Some(regions) = &mut self.regions {
            regions.write(
                self.first_slot + self.layout.slot_number(at),
                Workspace::ids(items),
                Some(&leaf),
            );
        }
        Child { link: Link::leaf(address), bounds: leaf.cluster.bounds() }
    }

    fn node(&mut self, address: u32, children: &[Child]) {
        match self.layout {
            Layout::Fast => wide::set_node(self.tree, address, children),
            Layout::Compact => compact::set_node(self.tree, address, children),
        }
    }

    fn inner(&mut self, at: ChildSlot, items: &[Item]) {
        if let Some(regions) = &mut self.regions {
            regions.write(
                self.first_slot + self.layout.slot_number(at),
                Workspace::ids(items),
                None,
            );
        }
    }
}
