//! A ball's query in progress: the visitor that takes it to the triangles, and keeps its hits.

use glam::Vec3;

use super::ball::{Ball, OnSolid};
use super::flow::Flow;
use super::frame::{Frame, FrameTest};
use super::leaf;
use super::placed::{Piece, Placed, spheres};
use super::point::nearest_triangle;
use crate::bvh::{Ranks, STOP, traverse};
use crate::geometry::closest::Closest;
use crate::geometry::float::normalize;
use crate::geometry::{Solid, Transform};
use crate::mesh::{Surface, TriangleTree, fast};
use crate::query::hit::{Contact, Hit};
use crate::query::scope::{Scope, Target};
use crate::query::traverse::{Descent, Visitor};
use crate::simd::{Backend, Baseline, Job, Lanes, bits};

/// Is given every hit. Without one, only the closest is wanted.
type Found<'f> = Option<&'f mut dyn FnMut(&Hit) -> Flow>;

pub(super) struct Search<'a, 'f> {
    ball: &'a Ball<'a>,
    world: &'a Frame,
    found: Found<'f>,
    /// The closest so far, or the last that was found.
    hit: Option<Hit>,
    /// It comes nearer as hits are found.
    reach: f32,
    flow: Flow,
}

impl Search<'_, '_> {
    pub(super) fn run(scope: &Scope<'_>, ball: &Ball<'_>, found: Found<'_>) -> Option<Hit> {
        let (world, reach) = (&Frame::in_world(ball), ball.reach);
        let mut search = Search { ball, world, found, hit: None, reach, flow: Flow::Continue };
        search.visit(scope);
        search.hit
    }

    /// Whether it wants only the nearest point, and every point counts.
    #[inline(always)]
    fn is_plain_point(&self) -> bool {
        let Self { ball, found, .. } = self;
        found.is_none() && ball.sweep.is_none() && ball.rules.admit_all() && !ball.has_planes()
    }

    /// Whether a hit would be kept, if the rules let it through.
    #[inline(always)]
    fn wants(&self, target: &Target<'_, '_>, distance: f32, triangle: Option<u32>) -> bool {
        let wins_tie = |best: &Hit| {
            (target.instance.index, target.index, triangle)
                < (best.instance.index, best.part.0, best.triangle)
        };
        let best = self.hit.as_ref().filter(|_| self.found.is_none());
        distance < self.reach
            || (distance == self.reach && distance.is_finite() && best.is_none_or(wins_tie))
    }

    #[inline(always)]
    fn add(&mut self, hit: Hit) {
        if self.ball.rules.admit(&hit) {
            match &mut self.found {
                Some(found) => self.flow = found(&hit),
                None => self.reach = hit.distance,
            }
            self.hit = Some(hit);
        }
    }

    #[inline(never)]
    fn add_triangle(&mut self, placed: &Placed<'_, '_>, piece: &Piece) {
        let (ball, triangle) = (self.ball, Some(piece.id));
        let Some(Closest { score: distance, weights }) = ball.on_triangle(&piece.in_world) else {
            return;
        };
        if self.wants(&placed.target, distance, triangle) {
            let point = piece.in_world.at(weights);
            let normal = placed.normal(piece).unwrap_or_else(|| self.facing(point));
            let front = normal.dot(ball.sight(point)) <= 0.0;
            let barycentric = placed.part.topology().fold_weights(weights);
            let contact = Contact { triangle, distance, point, normal, barycentric, front };
            self.add(Hit::new(&placed.target, contact));
        }
    }

    /// Adds the nearest of a part's solids.
    fn add_solids(&mut self, target: &Target<'_, '_>, solids: &mut dyn Iterator<Item = Solid>) {
        let mut best = None::<OnSolid>;
        for solid in solids {
            let reach = best.map_or(self.reach, |best| best.distance);
            if self.box_test(self.world).rank_box(&solid.bounds(), self.ball.limit(reach)).is_some()
            {
                best = self.ball.on_solid(&solid, reach).or(best);
            }
        }
        if let Some(OnSolid { distance, point, normal }) = best
            && self.wants(target, distance, None)
        {
            let (normal, barycentric) = (normal.unwrap_or_else(|| self.facing(point)), Vec3::ZERO);
            let contact =
                Contact { triangle: None, distance, point, normal, barycentric, front: true };
            self.add(Hit::new(target, contact));
        }
        self.end_part();
    }

    /// The normal of what has none of its own.
    #[cold]
    fn facing(&self, point: Vec3) -> Vec3 {
        normalize(-self.ball.sight(point)).unwrap_or(Vec3::Y)
    }

    #[inline(always)]
    fn in_mesh(&mut self, frame: &Frame, target: Target<'_, '_>, tree: &impl TriangleTree) {
        if let Some(placed) = &Placed::new(target, &frame.to_world) {
            let job = InMesh { search: self, frame, placed, tree };
            if cfg!(simd) { Backend::run_on_best(job) } else { job.run(Baseline) }
        }
        self.end_part();
    }

    fn end_part(&mut self) {
        if self.flow == Flow::SkipPart {
            self.flow = Flow::Continue;
        }
    }
}

impl<'a, 'w> Visitor<'w> for Search<'a, '_> {
    type Shape = Frame;
    type InWorld = &'a Frame;
    type BoxTest<'s> = FrameTest<'a, 's, Baseline>;

    const INVERTS: bool = false;

    fn shape_in_world(&self) -> &'a Frame {
        self.world
    }

    #[inline(always)]
    fn localize(frame: &Frame, transform: Transform<'_>) -> Frame {
        if transform.is_identity() { *frame } else { frame.within(&transform.forward()) }
    }

    fn box_test<'s>(&self, frame: &'s Frame) -> FrameTest<'a, 's, Baseline> {
        FrameTest { ball: self.ball, frame, lanes: Baseline }
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        if self.flow == Flow::Continue { self.ball.limit(self.reach) } else { STOP }
    }

    fn layers(&self) -> u32 {
        self.ball.rules.layers
    }

    fn stops_at_spheres(&self) -> bool {
        false
    }

    #[inline(never)]
    fn spheres(&mut self, target: Target<'_, 'w>) {
        if let Some(part) = &target.part() {
            self.add_solids(&target, &mut spheres(part).map(Solid::from));
        }
    }

    #[inline(never)]
    fn triangles(&mut self, frame: &Frame, target: Target<'_, 'w>, surface: &Surface<'_>) {
        self.in_mesh(frame, target, surface);
    }

    fn thin(&mut self, frame: &Frame, target: Target<'_, 'w>, surface: &Surface<'_>) {
        self.triangles(frame, target, surface);
    }

    #[inline(never)]
    fn solid(&mut self, target: Target<'_, 'w>, solid: &Solid) {
        self.add_solids(&target, &mut [*solid].into_iter());
    }

    #[inline(never)]
    fn fast(&mut self, frame: &Frame, target: Target<'_, 'w>, tree: fast::Tree<'w>) {
        match cfg!(simd) {
            true => self.in_mesh(frame, target, &tree),
            false => self.triangles(frame, target, &tree.into()),
        }
    }
}

/// The way through one mesh, which alone is compiled for each back end.
struct InMesh<'s, 'a, 'f, T> {
    search: &'s mut Search<'a, 'f>,
    frame: &'s Frame,
    placed: &'s Placed<'s, 's>,
    tree: &'s T,
}

impl<T: TriangleTree> Job for InMesh<'_, '_, '_, T> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Self { search, frame, placed, tree } = self;
        let test = &FrameTest { ball: search.ball, frame, lanes };
        if cfg!(simd) && placed.is_rigid && search.is_plain_point() {
            if let Some((address, lane)) = nearest_triangle(test, tree, search.reach)
                && let Some(piece) = &tree.leaf(address).and_then(|leaf| placed.piece(&leaf, lane))
            {
                search.add_triangle(placed, piece);
            }
            return;
        }
        traverse(
            tree,
            test,
            search.limit(),
            #[inline(always)]
            |address| {
                let Some(leaf) = &tree.leaf(address) else { return search.limit() };
                let ranks = &mut Ranks::default();
                let mut wanted = leaf::rank(test, leaf, search.limit(), ranks);
                while let Some(lane) = take_first(&mut wanted, ranks, search.limit()) {
                    if let Some(piece) = &placed.piece(leaf, lane) {
                        search.add_triangle(placed, piece);
                    }
                }
                search.limit()
            },
        );
    }
}

/// The lane of the lowest rank, if that is within the limit.
#[inline(always)]
fn take_first(wanted: &mut u32, Ranks(ranks): &Ranks, limit: f32) -> Option<usize> {
    let key = |lane: usize| ranks[lane & 7].abs().to_bits();
    let first = bits(*wanted).map(|lane| u64::from(key(lane)) << 3 | lane as u64).min()?;
    *wanted &= !(1 << (first & 7));
    (f32::from_bits((first >> 3) as u32) <= limit).then_some(first as usize & 7)
}
