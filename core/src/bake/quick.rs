//! The quick bake of a mesh: a linear tree, whose leaves are runs of triangles.
//!
//! Vertices are shared by index alone, and no triangle is left out. The refit that gives the tree
//! its boxes strikes out those that are degenerate.

use glam::Vec3A;

use super::mesh_data::MeshData;
use crate::bvh::build::morton::Key;
use crate::bvh::build::{Bounds, Join, LinearWorkspace, Note, Primitives, RunEmitter};
use crate::bvh::{Child, Link};
use crate::format::Span;
use crate::geometry::Aabb;
use crate::geometry::float::MAX_COORDINATE;
use crate::mesh::{Corners, Layout, LeafMap, MeshRecord, TreeWriter, fast};

/// They are pointers, so that only a program which asks for a quick bake links them.
pub(super) struct QuickSteps {
    pub(super) bounds_if_sound: fn(&MeshData<'_>) -> Option<Aabb>,
    pub(super) build: fn(&mut QuickMesh<'_>, Join),
    pub(super) write: fn(&mut QuickMesh<'_>, Span, &mut [u8]),
}

impl QuickSteps {
    pub(super) const NEW: Self = Self { bounds_if_sound, build, write };
}

/// What they work on.
pub(super) struct QuickMesh<'a> {
    pub(super) data: &'a MeshData<'a>,
    pub(super) record: MeshRecord,
    pub(super) scratch: &'a mut [u32],
    pub(super) groups: &'a mut u32,
}

/// The box around all the vertices, used or not, unless one of them or an index is bad.
fn bounds_if_sound(data: &MeshData<'_>) -> Option<Aabb> {
    let (mut low, mut high, mut in_range) = (Vec3A::MAX, Vec3A::MIN, true);
    for vertex in 0..data.vertex_count() as u32 {
        let position = Vec3A::from(data.position(vertex));
        in_range &= position.abs().cmple(Vec3A::splat(MAX_COORDINATE)).all();
        (low, high) = (low.min(position), high.max(position));
    }
    (in_range && data.indices_are_in_range()).then(|| Aabb::new(low, high))
}

fn build(QuickMesh { data, record, scratch, groups }: &mut QuickMesh<'_>, join: Join) {
    let counts = LinearWorkspace::new(scratch).build(*data, &record.bounds, join);
    record.tree = Span::from_bytes(0, fast::tree_len(counts.nodes, counts.leaves));
    (record.nodes, **groups) = (counts.nodes, counts.groups);
}

/// Writes the links, and leaves that have indices in place of positions. Then it refits.
fn write(
    QuickMesh { data, record, scratch, groups }: &mut QuickMesh<'_>,
    maps: Span,
    file: &mut [u8],
) {
    let ranges = [record.tree.range(), record.high_bits.range(), maps.range()];
    let Ok([tree, high_bits, maps]) = file.get_disjoint_mut(ranges) else { return };
    let out = TreeWriter::new(Layout::Fast, record.nodes, tree, high_bits);
    LinearWorkspace::new(scratch).emit(**groups, &mut Store { out, maps, leaves: 0 });
    let data = **data;
    record.fill(
        file,
        #[inline(always)]
        move |vertex| data.position(vertex),
    );
}

impl Primitives for MeshData<'_> {
    #[inline(always)]
    fn bounds(&self, id: u32) -> Bounds {
        let [a, b, c] = self.corners(id);
        self.noted_bounds(&[a, b, c, 0])
    }

    #[inline(always)]
    fn noted_bounds(&self, &[a, b, c, _]: &Note) -> Bounds {
        Bounds::of_corners([
            self.position(a).into(),
            self.position(b).into(),
            self.position(c).into(),
        ])
    }

    /// A triangle's note has its vertices, and their places in its leaf.
    #[inline]
    fn deal(&self, keys: &[Key], notes: &mut [Note]) -> u64 {
        // Fetching everything first lets the cache misses overlap.
        for (note, key) in notes.iter_mut().zip(keys) {
            let [a, b, c] = self.corners(key[1]);
            *note = [a, b, c, 0];
        }
        let (mut places, mut first, mut starts) = (Places::new(), 0, 1);
        for (nth, &mut [a, b, c, ref mut corners]) in notes.iter_mut().enumerate() {
            *corners = places.of([a, b, c]);
            if (places.len > 8) | (nth == first + 8) {
                places.start_leaf();
                (first, starts) = (nth, starts | 1 << nth);
                *corners = places.of([a, b, c]);
            }
        }
        starts
    }
}

/// Gives vertices their places in one leaf after another.
struct Places {
    /// For each hash, the last vertex that had it, above its leaf's number, above its place. If two
    /// collide, one may get a second place, which does no harm.
    seen: [u64; 128],
    /// The leaf's number, shifted.
    leaf: u64,
    len: u64,
}

impl Places {
    const NEXT_LEAF: u64 = 16;

    #[inline(always)]
    fn new() -> Self {
        Self { seen: [0; _], leaf: Self::NEXT_LEAF, len: 0 }
    }

    #[inline(always)]
    fn start_leaf(&mut self) {
        (self.leaf, self.len) = (self.leaf + Self::NEXT_LEAF, 0);
    }

    /// Three bits for each corner. It has no branch, since none could be predicted.
    #[inline(always)]
    fn of(&mut self, [a, b, c]: [u32; 3]) -> u32 {
        let mut place = |vertex: u32| {
            let seen = &mut self.seen[(vertex.wrapping_mul(0x9e37_79b9) >> 25) as usize];
            let key = u64::from(vertex) << 32 | self.leaf;
            let is_new = *seen ^ key >= Self::NEXT_LEAF;
            let place = core::hint::select_unpredictable(is_new, self.len, *seen ^ key);
            (*seen, self.len) = (key | place, self.len + u64::from(is_new));
            place as u32
        };
        place(a) | place(b) << 3 | place(c) << 6
    }
}

struct Store<'a, 'm> {
    out: TreeWriter<'a>,
    maps: &'m mut [u8],
    leaves: u32,
}

impl RunEmitter for Store<'_, '_> {
    fn reserve(&mut self) -> u32 {
        self.out.reserve()
    }

    #[inline]
    fn leaf(&mut self, keys: &[Key], notes: &[Note]) -> Link {
        let first = notes.first().map_or(0, |note| note[0]);
        let (mut vertices, mut triangles, mut high_bits) = ([first; 8], [Corners::NONE; 8], [0; 8]);
        for (lane, (&[_, id], &[a, b, c, places])) in (0..8).zip(keys.iter().zip(notes)) {
            let places = places as usize;
            let places @ [i, j, k] = [places & 7, places >> 3 & 7, places >> 6 & 7];
            (vertices[i], vertices[j], vertices[k]) = (a, b, c);
            triangles[lane] = Corners::new(places, id);
            high_bits[lane] = (id >> Corners::ID_BITS) as u8;
        }
        LeafMap::write(self.maps, self.leaves, &vertices, &triangles);
        self.leaves += 1;
        self.out.indexed_leaf(&vertices, &triangles, high_bits)
    }

    fn node(&mut self, address: u32, children: &[Child]) {
        self.out.node(address, children);
    }
}
