//! Giving a polygon of n corners all of its n − 2 triangles.
//!
//! A triangulator works on a projection, and drops the corners and loops that have no area there.
//! In space they may have some, and their edges are shared with the neighbouring faces.

use std::cmp::Reverse;

/// Keeps the edges of `triangles` as diagonals, unless they cross, and fills what lies between with
/// fans. Each side of the polygon is then in one triangle, and each diagonal in two.
pub(super) fn complete(count: usize, triangles: &[[usize; 3]], mut emit: impl FnMut([usize; 3])) {
    let edges = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let by_end = |(a, b): (usize, usize)| (a.max(b), Reverse(a.min(b)));
    let mut diagonals = Vec::from_iter(edges.chain([(0, count - 1)]).map(by_end));
    diagonals.sort_unstable();

    // The corners that no diagonal has cut off yet, in rising order.
    let (mut open, mut diagonals) = (Vec::new(), diagonals.into_iter().peekable());
    for end in 0..count {
        while let Some((_, Reverse(start))) = diagonals.next_if(|&(next, _)| next == end) {
            let Ok(at) = open.binary_search(&start) else { continue };
            open[at..].windows(2).for_each(|side| emit([side[0], side[1], end]));
            open.truncate(at + 1);
        }
        open.push(end);
    }
}
