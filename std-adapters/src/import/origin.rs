//! Moving a model in map coordinates near the origin, before `f32` loses its detail.
//!
//! The distance may be in the vertices, in any node's translation, or spread over both. So each
//! node's frame is given a *shift*: the point of the old frame that is the origin of the new. A node
//! that places a mesh takes the mesh's offset, and a bare node that is far away comes to the model.
//! The translations between the new frames are then small, and are worked out in `f64`.

use glam::{DAffine3, DMat3, DVec3, Vec3};
use raypick_core::glam::Affine3;

use super::document::{Document, Mesh, Node};
use super::report::Report;

/// From here on, an `f32` cannot tell a thousandth of a unit.
pub(super) const FAR: f64 = 1e4;
/// A model is far only if it is this many times its own size away, so that moving it gains four bits.
const SIZES_AWAY: f64 = 16.0;

#[derive(Clone, Copy)]
pub(super) struct Bounds(DVec3, DVec3);

impl Bounds {
    pub(super) fn of(points: impl Iterator<Item = DVec3>) -> Self {
        let empty = Self(DVec3::INFINITY, DVec3::NEG_INFINITY);
        points.fold(empty, |Self(low, high), point| Self(low.min(point), high.max(point)))
    }

    /// None if it is empty.
    fn corners(self) -> impl Iterator<Item = DVec3> {
        let corner = move |nth: usize| {
            DVec3::from(std::array::from_fn(|axis| [self.0, self.1][nth >> axis & 1][axis]))
        };
        (0..if self.0.x <= self.1.x { 8 } else { 0 }).map(corner)
    }

    fn is_far(self, offset: DVec3) -> bool {
        let distance = offset.abs().max_element();
        distance.is_finite() && distance >= FAR.max(SIZES_AWAY * (self.1 - self.0).max_element())
    }

    /// A point in whole units near its middle, if it is far from the origin.
    pub(super) fn far_center(self) -> Option<DVec3> {
        Some((0.5 * (self.0 + self.1)).round()).filter(|&center| self.is_far(center))
    }
}

/// What a document's nodes do not say of their places.
pub(super) struct Placement<'a> {
    /// Added to every root.
    pub(super) base: DVec3,
    /// Each node's transform before it was rounded. Nodes past its end lost nothing.
    pub(super) exact: &'a [DAffine3],
    /// A node that a clip turns or scales must keep its pivot. Nodes past the end have none.
    pub(super) is_animated: &'a [bool],
}

impl Placement<'_> {
    pub(super) const AS_IT_IS: Self = Self { base: DVec3::ZERO, exact: &[], is_animated: &[] };

    fn local(&self, nodes: &[Node], node: usize) -> DAffine3 {
        self.exact.get(node).copied().unwrap_or_else(|| widen(nodes[node].transform))
    }

    fn is_animated(&self, node: usize) -> bool {
        self.is_animated.get(node) == Some(&true)
    }

    /// From each node to the file's coordinates.
    fn world_transforms(&self, nodes: &[Node]) -> Vec<DAffine3> {
        let (mut world, mut is_known) =
            (vec![DAffine3::IDENTITY; nodes.len()], vec![false; nodes.len()]);
        let parent = |&node: &usize| nodes[node].parent.map(|parent| parent as usize);
        let mut path = Vec::new();
        for start in 0..nodes.len() {
            path.extend(std::iter::successors(Some(start), parent).take_while(|&it| !is_known[it]));
            while let Some(node) = path.pop() {
                let above =
                    parent(&node).map_or(DAffine3::from_translation(self.base), |it| world[it]);
                (world[node], is_known[node]) = (above * self.local(nodes, node), true);
            }
        }
        world
    }
}

/// Applies the base and the meshes' offsets. A far model is moved if `recenter` is set, and reported
/// otherwise. Returns what to subtract from each node's keyframes of translation.
pub(super) fn settle(
    document: &mut Document,
    placement: &Placement<'_>,
    recenter: bool,
    report: &mut Report<'_>,
) -> Vec<DVec3> {
    let world = placement.world_transforms(&document.nodes);
    let spaces = space_bounds(&document.meshes);
    let bounds = world_bounds(document, &world, &spaces);
    let mut shifts = vec![DVec3::ZERO; world.len()];
    let mut origin = DVec3::ZERO;
    if recenter {
        origin = bounds.far_center().unwrap_or_default();
        offset_meshes(document, &spaces, placement);
        for (index, node) in document.nodes.iter().enumerate() {
            let (is_bare, world) = (node.meshes.is_empty() || node.skin.is_some(), world[index]);
            if !is_bare {
                shifts[index] = document.meshes[node.meshes.start as usize].offset;
            } else if !placement.is_animated(index) && bounds.is_far(world.translation - origin) {
                shifts[index] = preimage(world, origin).unwrap_or_default();
            }
        }
    } else if let Some(center) = bounds.far_center() {
        let distance = center.abs().max_element() as f32;
        report.warn(format_args!(
            "the model is {distance} from the origin, where coordinates are rounded to steps of \
             {}; --recenter keeps its precision",
            distance.next_up() - distance
        ));
    }
    document.origin = origin.into();
    shift_frames(document, placement, &shifts, origin - placement.base)
}

/// For each mesh, a box around all those in its space.
fn space_bounds(meshes: &[Mesh]) -> Vec<Bounds> {
    let own_corners = |mesh: &Mesh| {
        let start = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        let points = mesh.positions.iter().copied().map(Vec3::from);
        let (low, high) = points.fold(start, |(low, high), it| (low.min(it), high.max(it)));
        Bounds(low.as_dvec3() + mesh.offset, high.as_dvec3() + mesh.offset).corners()
    };
    let spaces = meshes.chunk_by(|a, b| a.space == b.space);
    let each = |space: &[Mesh]| {
        std::iter::repeat_n(Bounds::of(space.iter().flat_map(own_corners)), space.len())
    };
    spaces.flat_map(each).collect()
}

/// A skinned mesh is taken to follow its first joint, which is near enough.
fn world_bounds(document: &Document, world: &[DAffine3], spaces: &[Bounds]) -> Bounds {
    let placing = document.nodes.iter().zip(world).filter(|(node, _)| !node.meshes.is_empty());
    Bounds::of(placing.flat_map(|(node, own)| {
        let joint = node.skin.and_then(|skin| document.skins[skin as usize].first());
        let to_world = joint.map_or(*own, |it| world[it.node as usize] * widen(it.inverse_bind));
        spaces[node.meshes.start as usize].corners().map(move |it| to_world.transform_point3(it))
    }))
}

/// Gives an offset to the far meshes that came as `f32`. They gain nothing, but rays to them do.
fn offset_meshes(document: &mut Document, spaces: &[Bounds], placement: &Placement<'_>) {
    let mut is_pinned = vec![false; spaces.len()];
    for (index, node) in document.nodes.iter().enumerate() {
        if !node.meshes.is_empty() && (node.skin.is_some() || placement.is_animated(index)) {
            is_pinned[node.meshes.start as usize] = true;
        }
    }
    let mut first = 0;
    for space in document.meshes.chunk_by_mut(|a, b| a.space == b.space) {
        let is_free = !is_pinned[first] && space[0].offset == DVec3::ZERO;
        if let Some(center) = spaces[first].far_center().filter(|_| is_free) {
            let offset = |it: &[f32; 3]| (Vec3::from(*it).as_dvec3() - center).as_vec3().into();
            for mesh in &mut *space {
                mesh.positions.iter_mut().for_each(|position| *position = offset(position));
                mesh.offset = center;
            }
        }
        first += space.len();
    }
}

/// Returns the shift of each node's parent, which for a root is `above_roots`.
fn shift_frames(
    document: &mut Document,
    placement: &Placement<'_>,
    shifts: &[DVec3],
    above_roots: DVec3,
) -> Vec<DVec3> {
    let Document { nodes, skins, .. } = document;
    let of_parent = |node: &Node| node.parent.map_or(above_roots, |it| shifts[it as usize]);
    let above = Vec::from_iter(nodes.iter().map(of_parent));
    for (node, (&own, &above)) in shifts.iter().zip(&above).enumerate() {
        if (own, above) != (DVec3::ZERO, DVec3::ZERO) {
            let translation = placement.local(nodes, node).transform_point3(own) - above;
            nodes[node].transform.translation = translation.as_vec3();
        }
    }
    for joint in skins.iter_mut().flatten() {
        let translation = &mut joint.inverse_bind.translation;
        *translation = (translation.as_dvec3() - shifts[joint.node as usize]).as_vec3();
    }
    above
}

/// The point that a transform takes to `point`, if there is just one.
fn preimage(transform: DAffine3, point: DVec3) -> Option<DVec3> {
    transform.matrix3.determinant().is_normal().then_some(())?;
    Some(transform.inverse().transform_point3(point)).filter(|it| it.abs().max_element() < 1e18)
}

fn widen(Affine3 { matrix3, translation }: Affine3) -> DAffine3 {
    let matrix3 = DMat3::from_cols_array(&matrix3.to_cols_array().map(f64::from));
    DAffine3 { matrix3, translation: translation.as_dvec3() }
}
