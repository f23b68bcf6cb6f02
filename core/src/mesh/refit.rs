//! Fitting a mesh in the fast layout to the vertices in its leaves: its boxes, then its sphere.
//!
//! A fast leaf promises that it has no degenerate triangle, and a box that it holds a triangle. So
//! a refit strikes such triangles from their leaves, and empties the box of a leaf that has no other.
//! Queries then need not know that a mesh can change.

use glam::{Vec3, Vec3A, Vec4};

use super::fast::{self, LeafMut};
use super::record::MeshRecord;
use super::spheres::Spheres;
use crate::bvh::{Boxes, ChildSlot, FloatTree, FloatTreeMut, Link, Node, ROOT, Tree};
use crate::geometry::float::{MODERATE, ROUNDING, largest, magnitude, max, sqrt};
use crate::geometry::{Aabb, Sphere, fold_each};
use crate::simd::{Backend, F32x8, Job, Lanes, bits};

/// What has changed in a mesh.
pub(super) trait Changes {
    /// A bit for each slot of a node that has something new below it. It is asked once.
    #[inline(always)]
    fn slots(&mut self, _node: u32) -> u32 {
        0xff
    }

    /// Brings the vertices and triangles of the `nth` leaf up to date.
    #[inline(always)]
    fn update(&mut self, _nth: u32, _leaf: &mut LeafMut<'_>) {}
}

/// Every leaf is new, and has been written.
struct Written;

impl Changes for Written {}

/// Every leaf has the indices of its vertices, and this gives their positions.
struct Indexed<F>(F);

impl<F: Fn(u32) -> Vec3> Changes for Indexed<F> {
    #[inline(always)]
    fn update(&mut self, _: u32, leaf: &mut LeafMut<'_>) {
        leaf.look_up_vertices(&self.0);
    }
}

impl MeshRecord {
    /// As [`Self::fit`], for leaves that have indices in place of positions.
    pub(crate) fn fill(&mut self, file: &mut [u8], position: impl Fn(u32) -> Vec3) {
        refit_tree(self.tree.of_mut(file), self.nodes, Indexed(position));
        self.follow_tree(file);
    }

    /// Gives the boxes and the sphere to a mesh whose links and leaves are in the file.
    pub(crate) fn fit(&mut self, file: &mut [u8]) {
        let tree = self.tree.of_mut(file);
        refit_tree(tree, self.nodes, Written);
        self.follow_tree(file);
    }

    /// Takes its bounds and its one sphere from its tree.
    pub(super) fn follow_tree(&mut self, file: &mut [u8]) {
        let tree = FloatTree(self.tree.of(file));
        self.bounds = tree.node_bounds(ROOT);
        let is_empty = self.bounds.is_empty();
        self.bounding_sphere =
            if is_empty { Sphere::new(Vec3::ZERO, 0.0) } else { sphere_around(tree, &self.bounds) };
        self.spheres.len = if is_empty { 0 } else { 4 };
        Spheres::write(self.spheres.of_mut(file), [self.bounding_sphere].into_iter());
    }
}

pub(super) fn refit_tree(tree: &mut [u8], nodes: u32, changes: impl Changes) {
    Backend::run_on_best(&mut Refit { tree, nodes, changes });
}

struct Refit<'a, C> {
    tree: &'a mut [u8],
    nodes: u32,
    changes: C,
}

impl<C: Changes> Job for &mut Refit<'_, C> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        self.node(lanes, ROOT);
    }
}

impl<C: Changes> Refit<'_, C> {
    /// It changes no link, so the recursion is no deeper than a valid tree.
    #[inline(always)]
    fn node(&mut self, lanes: impl Lanes, address: u32) {
        for slot in bits(self.changes.slots(address) & 0xff) {
            let at = ChildSlot::new(address, slot);
            let bounds = match FloatTree(self.tree).link(at) {
                Link::EMPTY => continue,
                link if link.is_leaf() => self.leaf(lanes, link.address()),
                link => {
                    lanes.out_of_line(
                        #[inline(always)]
                        || self.node(lanes, link.address()),
                    );
                    FloatTree(self.tree).node_bounds(link.address())
                }
            };
            FloatTreeMut(self.tree).set_bounds(at, &bounds);
        }
    }

    #[inline(always)]
    fn leaf(&mut self, lanes: impl Lanes, address: u32) -> Aabb {
        let Some(leaf) = &mut LeafMut::new(self.tree, address) else { return Aabb::EMPTY };
        self.changes.update(fast::leaf_number(self.nodes, address), leaf);
        let vertices = leaf.vertices(lanes);
        let mut present = lanes.nonzero(leaf.triangles());
        for lane in bits(present & !clearly_have_area(vertices, leaf)) {
            present ^= u32::from(leaf.strike_if_degenerate(lane)) << lane;
        }
        if present == 0 { Aabb::EMPTY } else { bounds_with_margin(vertices) }
    }
}

/// A bit for each triangle that passes the quick test of `Triangle::is_degenerate`.
#[inline(always)]
fn clearly_have_area<L: Lanes>([x, y, z]: [F32x8<L>; 3], leaf: &LeafMut<'_>) -> u32 {
    #[inline(always)]
    fn sides<L: Lanes>(along: F32x8<L>, leaf: &LeafMut<'_>) -> [F32x8<L>; 2] {
        let [a, b, c] = along.at_corners(leaf.triangles());
        [b - a, c - a]
    }
    #[inline(always)]
    fn magnitude<L: Lanes>(x: F32x8<L>, y: F32x8<L>, z: F32x8<L>) -> F32x8<L> {
        x.abs().max(y.abs()).max(z.abs())
    }
    let ([px, qx], [py, qy], [pz, qz]) = (sides(x, leaf), sides(y, leaf), sides(z, leaf));
    let size = magnitude(py * qz - pz * qy, pz * qx - px * qz, px * qy - py * qx);
    let noise = magnitude(px, py, pz) * magnitude(qx, qy, qz) * ROUNDING;
    let (least, most) = (MODERATE.start, MODERATE.end);
    noise.max(F32x8::splat(x.lanes(), least)).lt(size) & size.lt(F32x8::splat(x.lanes(), most))
}

/// No smaller than what [`fast::with_margin`] gives: a quarter more margin pays for the rounding.
#[inline(always)]
fn bounds_with_margin<L: Lanes>([x, y, z]: [F32x8<L>; 3]) -> Aabb {
    #[inline(always)]
    fn halves<L: Lanes>(along: F32x8<L>) -> [Vec4; 2] {
        let [a, b, c, d, e, f, g, h] = along.to_array();
        [Vec4::new(a, b, c, d), Vec4::new(e, f, g, h)]
    }
    let ([x0, x1], [y0, y1], [z0, z1]) = (halves(x), halves(y), halves(z));
    let low = fold_each([x0.min(x1), y0.min(y1), z0.min(z1)], Vec4::min);
    let high = fold_each([x0.max(x1), y0.max(y1), z0.max(z1)], Vec4::max);
    let margin = largest(high.max(-low)) * (1.25 * ROUNDING) + Vec3A::splat(f32::MIN_POSITIVE);
    Aabb::new(low - margin, high + margin)
}

/// How far down the tree the sphere looks. Its cost must not grow with the mesh.
const SPHERE_LEVELS: u32 = 3;

/// The sphere about the middle of a tree that reaches the farthest corner of its upper boxes.
fn sphere_around(tree: FloatTree<'_>, bounds: &Aabb) -> Sphere {
    // Measured in this unit, no square overflows or underflows.
    let (center, unit) = (bounds.center(), bounds.size().max_element());
    let mut search = Farthest { tree, center, scale: 1.0 / unit, squared: 0.0 };
    search.visit(Link::node(ROOT), SPHERE_LEVELS);
    let radius = unit * sqrt(search.squared);
    Sphere { center, radius: radius + ROUNDING * (radius + magnitude(center)) }
}

struct Farthest<'a> {
    tree: FloatTree<'a>,
    center: Vec3,
    scale: f32,
    squared: f32,
}

impl Farthest<'_> {
    fn visit(&mut self, link: Link, levels: u32) {
        let Some(node) = self.tree.float_node(link) else { return };
        let Boxes { low, high, .. } = node.boxes(crate::simd::Baseline);
        let reach = |low: F32x8<_>, high: F32x8<_>, center: f32| {
            (high - center).max(low * -1.0 + center) * self.scale
        };
        let Vec3 { x, y, z } = self.center;
        let (x, y, z) =
            (reach(low[0], high[0], x), reach(low[1], high[1], y), reach(low[2], high[2], z));
        let reaches = (x * x + y * y + z * z).to_array();
        for slot in bits(low[0].le(high[0])) {
            let (reach, child) = (reaches[slot & 7], node.link(slot));
            if child.is_leaf() || levels == 1 {
                self.squared = max(reach, self.squared);
            } else if reach > self.squared {
                self.visit(child, levels - 1);
            }
        }
    }
}
