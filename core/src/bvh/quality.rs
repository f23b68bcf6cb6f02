//! Deciding when a refitted tree has become slow enough to be worth building again.
//!
//! A ray visits a node about in proportion to its area. So the total area of the nodes is watched,
//! and their mean logarithm too, which one huge node cannot drown out. The root is left out: no
//! rebuild would shrink it.

use crate::geometry::Aabb;
use crate::geometry::float::min;

/// How much the areas may grow. Picks slow by about half as much, since meshes take their share.
const GROWTH: f64 = 1.5;
/// The same, as a difference in the bits of a float.
const LOG_GROWTH: i64 = (0.58 * (1 << 23) as f64) as i64;

/// Each instance has one, within the bytes that C sets aside for it, so it is kept small.
#[derive(Clone)]
#[repr(Rust, packed(4))]
pub(crate) struct Quality {
    area: f64,
    /// The bits of a float stand in for its logarithm.
    log_area: i64,
    built: Built,
    /// Leaves that have moved, come or gone since it was built.
    changes: u32,
}

/// The tree when it was new.
#[derive(Clone, Copy)]
struct Built {
    area: f32,
    mean_log: Rough,
    /// No node counts for more than this: however large it grows, a ray visits it once.
    root_area: Rough,
}

/// The top half of the bits of a float that is not negative, rounded up.
#[derive(Clone, Copy)]
struct Rough(u16);

impl Rough {
    const MAX: Self = Self((f32::MAX.to_bits() >> 16) as u16);

    fn new(bits: i64) -> Self {
        Self(((bits >> 16) + 1).min(Self::MAX.0.into()) as u16)
    }

    #[inline]
    fn get(self) -> f32 {
        f32::from_bits(u32::from(self.0) << 16)
    }
}

#[inline]
fn log(area: f32) -> i64 {
    area.to_bits().into()
}

impl Quality {
    /// That of a tree with no nodes yet.
    pub(crate) const NONE: Self = Self {
        area: 0.0,
        log_area: 0,
        built: Built { area: 0.0, mean_log: Rough(0), root_area: Rough::MAX },
        changes: 0,
    };

    /// All zeros, for a tree that is yet to be built. It counts changes, but no areas.
    pub(crate) const ZERO: Self =
        Self { built: Built { root_area: Rough(0), ..Self::NONE.built }, ..Self::NONE };

    /// Takes the areas counted so far as those of a new tree.
    pub(crate) fn mark_as_new(&mut self, nodes: u32, root: &Aabb) {
        let (area, mean_log) = (self.area as f32, Rough::new(self.mean_log(nodes)));
        self.built = Built { area, mean_log, root_area: Rough::new(log(root.area())) };
    }

    /// Notes that the area of a node has changed. A new node had none.
    #[inline]
    pub(crate) fn replace_area(&mut self, old: f32, new: f32) {
        let most = self.built.root_area.get();
        let counted = |area| f64::from(min(area, most));
        self.area += counted(new) - counted(old);
        self.log_area += log(new) - log(old);
    }

    /// Forgets the nodes' areas, so that they can all be counted again.
    pub(crate) fn clear_areas(&mut self) {
        (self.area, self.log_area) = (0.0, 0);
    }

    #[inline]
    pub(crate) fn count_changes(&mut self, leaves: u32) {
        self.changes = self.changes.saturating_add(leaves);
    }

    pub(crate) fn changes(&self) -> u32 {
        self.changes
    }

    /// A rebuild waits for enough changes to pay for it: fewer, the worse things are.
    pub(crate) fn calls_for_rebuild(&self, leaves: u32, nodes: u32, root: &Aabb) -> bool {
        let Built { area, mean_log, root_area } = self.built;
        // If the whole tree shrinks, its nodes should shrink with it.
        let shrinkage = (log(root.area()) - log(root_area.get())).min(0);
        let log_growth = self.mean_log(nodes) - log(mean_log.get()) - shrinkage;
        let now = self.area;
        let has_grown = |times: u8| {
            now > f64::from(area) * (1.0 + f64::from(times) * (GROWTH - 1.0))
                || log_growth > i64::from(times) * LOG_GROWTH
        };
        (has_grown(1) && self.changes > leaves / 8) || (has_grown(3) && self.changes > leaves / 256)
    }

    fn mean_log(&self, nodes: u32) -> i64 {
        (self.log_area as f64 / f64::from(nodes.max(2) - 1)) as i64
    }
}
