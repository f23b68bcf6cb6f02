//! The one check of baked bytes: linear in their size, with no scratch memory.
//!
//! The checksum catches accidents. The rest makes sure that bytes with a good checksum, whoever
//! wrote them, are safe to query.

use glam::Affine3;

use super::deformation::{self, FIRST_SPHERE};
use super::format::{self, File, MAGIC, NONE, Section, VERSION};
use super::format::{entry, header, joint, mesh, node, node_state, part, part_state, pose};
use super::mesh::Mesh;
use super::posed::transform_in;
use super::{Node, Posed};
use crate::bvh::validate::{Contents, is_mesh_tree, is_tree};
use crate::bvh::{Boxes, ChildSlot, Layout, Link, wide};
use crate::bytes::{Encoded, all_finite};
use crate::error::{Error, Result, ensure};
use crate::geometry::Transform;

/// What a model with an unknown layout or required section needs.
const LATER: &str = "a later raypick";

pub(super) fn validate(bytes: &[u8]) -> Result<()> {
    let file = check_header(bytes)?;
    ensure(sections_fit(file), Error::Damaged("the table of sections is wrong"))?;
    let weights = count_weights(file).ok_or(Error::Damaged("a node is wrong"))?;
    check_meshes(file)?;
    ensure(joints_are_valid(file), Error::Damaged("a joint is wrong"))?;
    ensure(parts_are_valid(file), Error::Damaged("a part is wrong"))?;
    ensure(pose_is_valid(file, weights), Error::Damaged("the rest pose is wrong"))?;
    Posed::at_rest(file, Transform::IDENTITY).require_support()
}

/// The file, without whatever follows it.
pub(super) fn trim(bytes: &[u8]) -> Option<&[u8]> {
    bytes.get(..(header::LENGTH.get(bytes) as usize).checked_mul(4)?)
}

fn check_header(bytes: &[u8]) -> Result<File<'_>> {
    const TRUNCATED: Error = Error::Damaged("it is truncated");
    ensure(bytes.first_chunk() == Some(&MAGIC), Error::NotBaked)?;
    ensure(bytes.len() >= header::LEN, TRUNCATED)?;
    let version = header::VERSION.get(bytes);
    ensure(version == VERSION, Error::UnsupportedVersion(version))?;
    let bytes = trim(bytes).filter(|file| file.len() >= header::LEN).ok_or(TRUNCATED)?;
    let stated = (header::SUM.get(bytes), header::SUM_OF_SUMS.get(bytes));
    ensure(format::checksum(bytes) == stated, Error::Damaged("its checksum does not match"))?;

    let entries = bytes.get(header::TABLE..).unwrap_or_default().as_chunks::<{ entry::LEN }>().0;
    let unknown = entries.get(Section::ALL.len()..header::SECTIONS.get(bytes) as usize);
    let unknown = unknown.ok_or(Error::Damaged("the table of sections is wrong"))?;
    let skippable = unknown.iter().all(|entry| entry::REQUIRED.get(entry) == 0);
    ensure(skippable, Error::Unsupported(LATER))?;
    Ok(File(bytes))
}

/// Whether `count` things from `first` on are among `total`.
fn within(first: u32, count: u32, total: usize) -> bool {
    first.checked_add(count).is_some_and(|end| end as usize <= total)
}

fn sections_fit(file: File<'_>) -> bool {
    let record_words = [node::LEN / 4, part::LEN / 4, mesh::LEN / 4, joint::LEN / 4, 1, 1, 1];
    Section::ALL.into_iter().zip(record_words).all(|(section, record_words)| {
        let span = file.span(section);
        u32::read(file.0, section.entry()) == section.tag()
            && within(span.start, span.len, file.0.len() / 4)
            && (span.len as usize).checked_rem(record_words) == Some(0)
    })
}

/// The number of morph weights of all the nodes, if the nodes are a sound forest.
fn count_weights(file: File<'_>) -> Option<u32> {
    let records = file.records::<{ node::LEN }>(Section::Nodes);
    Node::all(file).zip(records).try_fold(0_u32, |weights, (view, record)| {
        let (parent, rank) = (node::PARENT.get(record), node::RANK.get(record));
        let sound = node::RANKED.get(records.get(rank as usize)?) == view.id().0
            && (parent == NONE || node::RANK.get(records.get(parent as usize)?) < rank)
            && node::FIRST_WEIGHT.get(record) == weights
            && view.name_bytes().is_some();
        weights.checked_add(node::WEIGHTS.get(record)).filter(|_| sound)
    })
}

fn check_meshes(file: File<'_>) -> Result<()> {
    let data = file.span(Section::Data);
    let mut free = data.start;
    for mesh in Mesh::all(file) {
        check_features(mesh)?;
        // Meshes may not share bytes, or checking them would not be linear.
        for span in mesh::SPANS.map(|field| mesh.get(field)) {
            let in_turn = span.start >= free
                && within(span.start, span.len, (data.start + data.len) as usize);
            ensure(in_turn, Error::Damaged("a mesh is out of place"))?;
            free = span.start + span.len;
        }
        let numbers = mesh.record.get(mesh::MAGNITUDE.start()..).unwrap_or_default();
        let finite = all_finite(numbers) && all_finite(mesh.get(mesh::SPHERES).of(file.0));
        ensure(finite, Error::Damaged("the bounds of a mesh are not finite"))?;

        let (nodes, triangles) = (mesh.get(mesh::NODES), mesh.get(mesh::TRIANGLES));
        let sound = mesh.tree().map_or(nodes == 0, |tree| is_mesh_tree(tree, nodes, triangles));
        ensure(sound, Error::Damaged("the tree of a mesh is wrong"))?;
        if mesh.deforms() {
            let regions = FIRST_SPHERE + mesh.spheres().len() + 8 * nodes as usize;
            let (joints, targets) = (mesh.get(mesh::JOINTS), mesh.get(mesh::MORPH_TARGETS));
            let sound = deformation::is_valid(
                mesh.get(mesh::DEFORMATION).of(file.0),
                regions,
                joints,
                targets,
            );
            ensure(sound, Error::Damaged("a skin or a morph target is wrong"))?;
        }
    }
    Ok(())
}

fn check_features(mesh: Mesh<'_>) -> Result<()> {
    let (enabled, feature) = match mesh.get(mesh::LAYOUT) {
        mesh::FAST => (Layout::Fast.is_enabled(), "the `fast` feature"),
        mesh::COMPACT => (Layout::Compact.is_enabled(), "the `compact` feature"),
        mesh::SPHERES_ONLY => (cfg!(feature = "spheres"), "the `spheres` feature"),
        _ => (false, LATER),
    };
    ensure(enabled, Error::Unsupported(feature))?;
    let rigid = mesh.get(mesh::DEFORMATION).len == 0;
    ensure(rigid || cfg!(feature = "deform"), Error::Unsupported("the `deform` feature"))
}

fn joints_are_valid(file: File<'_>) -> bool {
    file.records::<{ joint::LEN }>(Section::Joints).iter().all(|record| {
        let matrix = record.get(joint::INVERSE_BIND.start()..).unwrap_or_default();
        file.node(joint::NODE.get(record)).is_some() && all_finite(matrix)
    })
}

fn parts_are_valid(file: File<'_>) -> bool {
    let all_joints = file.records::<{ joint::LEN }>(Section::Joints).len();
    let mut previous = None;
    file.records::<{ part::LEN }>(Section::Parts).iter().all(|record| {
        let (index, joints) = (part::NODE.get(record), part::JOINTS.get(record));
        let key = Some((index, part::PRIMITIVE.get(record)));
        let (Some(node), Some(mesh)) = (file.node(index), Mesh::new(file, part::MESH.get(record)))
        else {
            return false;
        };
        core::mem::replace(&mut previous, key) < key
            && within(part::FIRST_JOINT.get(record), joints, all_joints)
            && (joints == 0 || (1..=joints).contains(&mesh.get(mesh::JOINTS)))
            && mesh.get(mesh::MORPH_TARGETS) <= node::WEIGHTS.get(node)
    })
}

fn pose_is_valid(file: File<'_>, weights: u32) -> bool {
    let model = Posed::at_rest(file, Transform::IDENTITY);
    let parts = model.part_count();
    let nodes = file.records::<{ node::LEN }>(Section::Nodes).len() as u32;
    let joints = file.records::<{ joint::LEN }>(Section::Joints).len() as u32;
    let follows =
        |start: u32, count: u32, len: usize| count.checked_mul(len as u32)?.checked_add(start);
    let [nodes_at, palette_at, weights_at, tree_at] =
        [pose::NODES_AT, pose::PALETTE_AT, pose::WEIGHTS_AT, pose::TREE_AT]
            .map(|field| model.get(field));
    let laid_out = follows(pose::LEN as u32, parts, part_state::LEN) == Some(nodes_at)
        && follows(nodes_at, nodes, node_state::LEN) == Some(palette_at)
        && follows(palette_at, joints, Affine3::LEN) == Some(weights_at)
        && follows(weights_at, weights, f32::LEN).is_some_and(|end| end <= tree_at);
    let Some((numbers, tree)) = model.pose.split_at_checked(tree_at as usize) else { return false };
    // The integers among these are too small to look like an infinity.
    if !laid_out || !all_finite(numbers) {
        return false;
    }
    let states = numbers.get(pose::LEN..nodes_at as usize).unwrap_or_default().as_chunks().0;
    let mut contents = PartTree { tree: wide::Tree(tree), states, seated: 0 };
    let tree_nodes = (tree.len() / wide::NODE_LEN) as u32;
    states.iter().all(|state| transform_in(state).is_valid())
        && (parts < 2
            || (is_tree(&mut contents, tree_nodes, wide::NODE_STEP) && contents.seated == parts))
}

struct PartTree<'a> {
    tree: wide::Tree<'a>,
    states: &'a [[u8; part_state::LEN]],
    seated: u32,
}

impl Contents for PartTree<'_> {
    fn link(&self, at: ChildSlot) -> Link {
        self.tree.link(at)
    }

    fn node_is_valid(&self, address: u32) -> bool {
        self.tree.node(address).is_some_and(wide::Node::is_finite)
    }

    /// A part names its seat, so it cannot have two.
    fn leaf_is_valid(&mut self, at: ChildSlot, part: u32) -> bool {
        self.seated += 1;
        self.states.get(part as usize).is_some_and(|state| part_state::SLOT.get(state) == at.pack())
    }
}
