//! The triangles that the descent looks at.
//!
//! A small mesh is held whole. Of a large one, the sample comes to hold the triangles that matter:
//! the rest of the mesh streams past, and any that is uncovered replaces one that has long been
//! covered.

use super::{
    cover::{Claim, claim},
    mesh::{Mesh, Triangle},
    table::{Row, Spheres, Table, load_vector, store_vector},
};

const MAX_TRIANGLES: usize = 4096;

/// A large prime. Steps of this size scatter over a mesh, and reach every triangle before any twice.
const STRIDE: u64 = 2_654_435_761;

type Entries<'a> = Table<'a, Entry, 11>;

pub(super) struct Sample<'a> {
    entries: Entries<'a>,
    /// The last triangle taken from the mesh.
    cursor: u32,
    /// The last entry considered for replacement.
    hand: usize,
}

impl<'a> Sample<'a> {
    pub(super) fn scratch_words(triangles: usize) -> usize {
        Entries::words(triangles.min(MAX_TRIANGLES))
    }

    pub(super) fn new(mesh: &Mesh, scratch: &mut &'a mut [u32]) -> Option<Self> {
        let capacity = MAX_TRIANGLES.min(mesh.count() as usize);
        let mut sample = Self { entries: Table::carve(scratch, capacity)?, cursor: 0, hand: 0 };
        for index in 0..capacity {
            let triangle = mesh.unit_triangle(sample.advance(mesh));
            sample.entries.set(index, Entry { triangle, owner: 0, wanted: false });
        }
        Some(sample)
    }

    /// Calls `visit` for each triangle that no sphere contains.
    pub(super) fn for_each_uncovered(
        &mut self,
        spheres: &Spheres,
        mut visit: impl FnMut(&Triangle, Claim),
    ) {
        for index in 0..self.entries.len() {
            let Some(entry) = self.entries.get(index) else { break };
            let claim = claim(spheres, &entry.triangle, entry.owner);
            let uncovered = claim.gap > 0.0;
            if uncovered {
                visit(&entry.triangle, claim);
            }
            if uncovered || claim.owner != entry.owner {
                self.entries.set(
                    index,
                    Entry { owner: claim.owner, wanted: entry.wanted || uncovered, ..entry },
                );
            }
        }
    }

    /// Tests `count` more triangles of the mesh, and takes in the uncovered ones. `guesses` holds
    /// the sphere that each triangle had when it was last tested.
    pub(super) fn refresh(
        &mut self,
        mesh: &Mesh,
        spheres: &Spheres,
        guesses: &mut [u32],
        count: u32,
    ) {
        if self.entries.len() == guesses.len() {
            return;
        }
        for _ in 0..count {
            let index = self.advance(mesh);
            let Some(guess) = guesses.get_mut(index as usize) else { continue };
            let triangle = mesh.unit_triangle(index);
            let Claim { owner, gap } = claim(spheres, &triangle, *guess as usize);
            *guess = owner as u32;
            if gap > 0.0 {
                self.admit(Entry { triangle, owner, wanted: true });
            }
        }
    }

    fn advance(&mut self, mesh: &Mesh) -> u32 {
        let next = (u64::from(self.cursor) + STRIDE).checked_rem(mesh.count().into());
        self.cursor = next.unwrap_or_default() as u32;
        self.cursor
    }

    /// Replaces an entry by the clock rule: one that was wanted since the hand last came by stays.
    fn admit(&mut self, newcomer: Entry) {
        for _ in 0..self.entries.len() {
            self.hand = if self.hand + 1 < self.entries.len() { self.hand + 1 } else { 0 };
            match self.entries.get(self.hand) {
                Some(entry) if entry.wanted => {
                    self.entries.set(self.hand, Entry { wanted: false, ..entry });
                }
                _ => break,
            }
        }
        self.entries.set(self.hand, newcomer);
    }
}

#[derive(Clone, Copy)]
struct Entry {
    triangle: Triangle,
    owner: usize,
    /// Whether the triangle was uncovered lately.
    wanted: bool,
}

impl Row<11> for Entry {
    fn load(&[ax, ay, az, bx, by, bz, cx, cy, cz, owner, wanted]: &[u32; 11]) -> Self {
        let triangle =
            [load_vector([ax, ay, az]), load_vector([bx, by, bz]), load_vector([cx, cy, cz])];
        Self { triangle, owner: owner as usize, wanted: wanted != 0 }
    }

    fn store(self) -> [u32; 11] {
        let [[ax, ay, az], [bx, by, bz], [cx, cy, cz]] = self.triangle.map(store_vector);
        [ax, ay, az, bx, by, bz, cx, cy, cz, self.owner as u32, self.wanted.into()]
    }
}
