//! Deciding when a tree has become slow enough to be worth building again.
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

#[derive(Clone, Copy)]
struct Areas {
    sum: f64,
    /// The bits of a float stand in for its logarithm.
    log_sum: i64,
}

#[derive(Clone)]
pub(super) struct Quality {
    now: Areas,
    built: Built,
    moves: u32,
    /// Arrivals and departures.
    turnover: u32,
}

/// The tree when it was new.
#[derive(Clone, Copy)]
struct Built {
    members: u32,
    area: f64,
    mean_log: i64,
    root_log: i64,
}

fn log(area: f32) -> i64 {
    area.to_bits().into()
}

impl Quality {
    pub(super) const NONE: Self = Self {
        now: Areas { sum: 0.0, log_sum: 0 },
        built: Built { members: 0, area: 0.0, mean_log: 0, root_log: 0 },
        moves: 0,
        turnover: 0,
    };

    /// Takes the areas counted so far as those of a new tree.
    pub(super) fn mark_as_new(&mut self, members: u32, nodes: u32, root: &Aabb) {
        let (area, mean_log) = (self.now.sum, self.mean_log(nodes));
        self.built = Built { members, area, mean_log, root_log: log(root.area()) };
    }

    #[inline]
    pub(super) fn replace_area(&mut self, old: f32, new: f32) {
        self.now.sum += f64::from(min(new, f32::MAX)) - f64::from(min(old, f32::MAX));
        self.now.log_sum += log(new) - log(old);
    }

    #[inline]
    pub(super) fn count_move(&mut self) {
        self.moves = self.moves.saturating_add(1);
    }

    /// Counts an arrival or a departure. False once they amount to an eighth of the tree, which
    /// spreads the cost of a rebuild over them.
    pub(super) fn bears_turnover(&mut self) -> bool {
        self.turnover = self.turnover.saturating_add(1);
        self.count_move();
        self.turnover <= self.built.members / 8
    }

    /// Even then a rebuild waits for enough moves to pay for it: fewer, the worse things are.
    pub(super) fn calls_for_rebuild(&self, nodes: u32, root: &Aabb) -> bool {
        let Built { members, area, mean_log, root_log } = self.built;
        // If the whole scene shrinks, its nodes should shrink with it.
        let shrinkage = (log(root.area()) - root_log).min(0);
        let worn = self.now.sum > GROWTH * area
            || self.mean_log(nodes) - mean_log - shrinkage > LOG_GROWTH;
        (worn && self.moves > members / 8)
            || (self.now.sum > 2.5 * area && self.moves > members / 256)
    }

    fn mean_log(&self, nodes: u32) -> i64 {
        (self.now.log_sum as f64 / f64::from(nodes.max(2) - 1)) as i64
    }
}
